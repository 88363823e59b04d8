export {type TextureStore, textureBindings} from './texture-store.ts';
export {TileRequests, tileRequestBindings} from './tile-requests.ts';
