// What the scene's tables are made from, besides the layout itself.

export type {Move, RangeState, WorldWatch} from './world-watch.ts';
