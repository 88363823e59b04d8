import type {Quality} from '../parameters.ts';

export interface FieldQuality {
  /** Of its remoteness: how far a mesh field may stray from its surface. */
  tolerance: number;
  meshBytes: number;
  /** Along the side of a clipmap. */
  bricksAcross: number;
  globalBytes: number;
  /** In cells of the global field: how far a ray keeps to mesh fields. */
  stretch: number;
}

const FIELD_QUALITIES: Record<Quality, FieldQuality> = {
  low: {tolerance: 1 / 256, meshBytes: 16e6, bricksAcross: 8, globalBytes: 20e6, stretch: 4},
  medium: {tolerance: 1 / 512, meshBytes: 44e6, bricksAcross: 12, globalBytes: 48e6, stretch: 6},
  high: {tolerance: 1 / 1024, meshBytes: 96e6, bricksAcross: 16, globalBytes: 100e6, stretch: 12}
};

/** The quality that is asked for, or the best below it whose pools the GPU has memory for. */
export function fieldQualityOf(asked: Quality, budgetLimitBytes: number): FieldQuality {
  const mostBytes = Math.min(FIELD_QUALITIES[asked].globalBytes, budgetLimitBytes);
  const affordable = Object.values(FIELD_QUALITIES).findLast(each => each.globalBytes <= mostBytes);
  return affordable ?? FIELD_QUALITIES.low;
}
