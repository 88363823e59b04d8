export {
  LISTS_ARE_FULL,
  LitPainter,
  litTileMargin
} from './lit-painter.ts';
export {type LitOptions, litParameters} from './parameters.ts';
export * from './parts.ts';
export {RasterFrame} from './raster-frame.ts';
export {combineStatistics} from './statistics.ts';
