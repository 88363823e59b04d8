import {Layout} from '../../gpu/index.ts';

export const LIGHT_KINDS = ['directional', 'point', 'spot', 'quad', 'hdri'];

/** As `LightState`. The table has the suns, then the environments, then the local lights. */
export const LIGHT = new Layout('Light', {
  positionHigh: 'vec3f',
  kind: 'u32',
  positionLow: 'vec3f',
  radius: 'f32',
  direction: 'vec3f',
  outerCosine: 'f32',
  emission: 'vec3f',
  innerCosine: 'f32',
  edge1: 'vec3f',
  isVisible: 1,
  /** Of a local light, its leaf in the tree; of an hdri, the address of its `Environment`. */
  link: 31,
  edge2: 'vec3f',
  /** Of a far light, its share of the irradiance of them all. */
  share: 'f32'
});

export const LIGHT_SUMMARY = new Layout('LightSummary', {
  sunCount: 'u32',
  /** Suns and environments. */
  farCount: 'u32',
  farIrradiance: 'f32',
  nodes: 'u32'
});

/** Local lights in a box. A node's first child follows it, and its second follows the first's end. */
export const LIGHT_NODE = new Layout('LightNode', {
  /** The mean of its lights' positions, weighted by their intensities. */
  centerHigh: 'vec3f',
  /** The index after its last descendant. */
  end: 'u32',
  centerLow: 'vec3f',
  /** The light of a leaf; otherwise the one that best stands for them all. */
  light: 31,
  /** Whether a ray can hit any of them. */
  hasSurface: 1,
  /** The box, from the centre. */
  low: 'vec3f',
  /** Of a sphere about the centre that holds them. */
  radius: 'f32',
  high: 'vec3f',
  /** The root mean square of their distances from the centre. */
  spread: 'f32',
  /** A cone that holds every direction in which they shine. */
  axis: 'vec3f',
  coneCosine: 'f32',
  /** The sum of their peak intensities. */
  intensity: 'vec3f'
});

/** Addresses are in the texture `environments`. */
export const ENVIRONMENT = new Layout('Environment', {
  size: 'vec2u',
  /** Of the grid over which it is sampled. */
  cells: 'vec2u',
  texels: 'u32',
  distribution: 'u32',
  prefiltered: 'u32'
});
