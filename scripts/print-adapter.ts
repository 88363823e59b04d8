import {createHeadlessDevice} from 'lumanari/node';
import {adapterName} from '../examples/adapter-name.ts';

const graphics = await createHeadlessDevice();
console.log(adapterName(graphics));
graphics.destroy();
