// The fields on the GPU: one buffer for those of the meshes, and one for the global field.

import {cellsWgsl} from '../../../wgsl/lumen/fields/cells.ts';
import {clipmapsWgsl} from '../../../wgsl/lumen/fields/clipmaps.ts';
import {placedFieldWgsl} from '../../../wgsl/lumen/fields/placed-field.ts';
import {
  bind,
  constantsWgsl,
  Layout,
  loaderWgsl,
  type Source,
  unpackerWgsl
} from '../../gpu/index.ts';
import {fieldFormat} from '../../shared/index.ts';
import {illuminationSource} from '../job.ts';

/** Where a frame's fields are. */
export const FIELDS = new Layout('Fields', {
  /** The box around the world, relative to the view. */
  worldLow: 'vec3f',
  levelCount: 'u32',
  worldHigh: 'vec3f',
  /** In cells of the clipmap that a ray starts in: how far it keeps to mesh fields. */
  stretch: 'f32',
  /** The address of a `SurfaceField` a slot, among the mesh fields. */
  surfaces: 'u32',
  /** Addresses in the global field: of each brick's words, each cell's word, and each cell's record. */
  bricks: 'u32',
  cells: 'u32',
  records: 'u32',
  /** As in `FieldQuality`. Rays start this far off their surfaces. */
  tolerance: 'f32',
  /** Of the cut that points on emitters are taken from. */
  emitterPixelError: 'f32'
});

/** A `MeshField`, as one surface uses it. Its size is 0 while it has none. */
export const SURFACE_FIELD = new Layout('SurfaceField', {
  low: 'vec3f',
  size: 'f32',
  extent: 'vec3f',
  root: 'u32',
  firstRow: 'u32',
  /** In faces of its root cell. */
  shadow: 'f32',
  /** Whether it lets some light through. */
  isVeil: 1,
  isEmissive: 1,
  /** Whether it is that of an earlier pose. */
  isLagging: 1,
  /** Four bytes: the colour that passes where it is covered, and how much of it is. */
  veil: 'u32'
});

/** One level of the global field. They begin its buffer. */
export const CLIPMAP = new Layout('Clipmap', {
  /** Of its window, as the sum of two floats. */
  cornerHigh: 'vec3f',
  cellSize: 'f32',
  cornerLow: 'vec3f',
  firstBrick: 'u32',
  brickCounts: 'vec3u',
  /** The names of the corners of the box around the bricks that are being updated. */
  firstStale: 'u32',
  /** Where the window's first brick is kept. */
  wrap: 'vec3u',
  lastStale: 'u32'
});

const {BOX_BITS, BRICK_CELLS, BRICK_SHIFT, BRICK_SIDE, DISTANCE_BITS, ERROR_BIAS} = fieldFormat;
const {MOST_SLABS, MOST_TIERS, SLAB_WORDS} = fieldFormat;

/** A cell lists this many placements. Any others are its crowd. */
export const CELL_PLACEMENTS = 10;
/** Its contour, its list, and the area and box of its crowd. */
export const CELL_RECORD_WORDS = MOST_SLABS * SLAB_WORDS + CELL_PLACEMENTS + 2;
export const BRICK_RECORD_WORDS = 2;
/** A distance in the global field may reach so many bricks away. */
export const DISTANCE_BRICKS = 2 ** DISTANCE_BITS / BRICK_SIDE;

export const meshFieldBindings = {
  fields: bind.uniform(FIELDS),
  meshFields: bind.read('array<vec4u>')
};

/** Reads mesh fields, and finds the cells of the global field. */
export const fieldSource: Source = [
  illuminationSource,
  constantsWgsl('', {BOX_BITS, BRICK_CELLS, BRICK_SHIFT, BRICK_SIDE, DISTANCE_BITS, ERROR_BIAS}),
  constantsWgsl('', {MOST_SLABS, MOST_TIERS, SLAB_WORDS}),
  constantsWgsl('', {CELL_PLACEMENTS, CELL_RECORD_WORDS, BRICK_RECORD_WORDS}),
  constantsWgsl('CELL', fieldFormat.CELL_SHIFTS),
  loaderWgsl(SURFACE_FIELD, 'meshFields'),
  cellsWgsl,
  placedFieldWgsl,
  clipmapsWgsl
];

export const clipmapUnpacker = unpackerWgsl(CLIPMAP);
