export {mapChannel, pickPixel, type RenderedFrame} from './channels.ts';
export * from './g-buffer.ts';
export {MaterialPass, visibilityBindings} from './material-pass.ts';
