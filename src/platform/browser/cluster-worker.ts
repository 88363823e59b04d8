import {serve} from '../../building/serve.ts';

const handle = serve((reply, transfer) => self.postMessage(reply, {transfer}));
self.onmessage = ({data}) => handle(data);
