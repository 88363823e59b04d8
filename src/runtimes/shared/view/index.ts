export {fogWgsl} from '../../../wgsl/post/fog.ts';
export {fogOf, type View, viewOf} from './view.ts';
export {lowParts, ViewBuffer, viewBindings, viewSource} from './view-buffer.ts';
