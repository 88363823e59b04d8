export {
  LISTS_ARE_FULL,
  type LitOptions,
  LitPainter,
  litParameters,
  litTileMargin
} from './lit-painter.ts';
export * from './parts.ts';
export {RasterFrame} from './raster-frame.ts';
