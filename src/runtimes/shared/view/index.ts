export {type View, viewOf} from './view.ts';
export {ViewBuffer, viewBindings, viewSource} from './view-buffer.ts';
