// All that a worker imports must be an ES module: Vite's development server converts no CommonJS for it.

import {serve} from '../../building/serve.ts';

const handle = serve((reply, transfer) => self.postMessage(reply, {transfer}));
self.onmessage = ({data}) => handle(data);
