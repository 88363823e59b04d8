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
  /** Of a far light, its share of the irradiance of them all; 0 for an environment's sun. */
  share: 'f32',
  /** Of a quad's `IntensityDistribution`, and the address of its values; 0 without one. */
  distributionSize: 'vec2u',
  distribution: 'u32'
});

export const INTENSITY_ROW = new Layout('IntensityRow', {values: 'vec4f'});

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
  light: 30,
  /** Whether they all shine the same way, so that one's profile is that of them all. */
  isAlike: 1,
  /** Whether a ray can hit any of them. */
  hasSurface: 1,
  /** The box, from the centre. */
  low: 'vec3f',
  /** Of a sphere about the centre that holds them. */
  radius: 'f32',
  high: 'vec3f',
  /** Their mean intensity within the cone, as a share of `intensity`. */
  meanProfile: 'f32',
  /** A cone that holds every direction in which they shine. */
  axis: 'vec3f',
  coneCosine: 'f32',
  /** The sum of their peak intensities. */
  intensity: 'vec3f',
  /** The share by which their light may be wrong because their profiles have edges or differ. */
  unevenness: 'f32',
  /** Of their positions, by intensity: xx, yy and zz, then yz, zx and xy. */
  variances: 'vec3f',
  covariances: 'vec3f'
});

/** Addresses are in the texture `environments`. */
export const ENVIRONMENT = new Layout('Environment', {
  size: 'vec2u',
  /** Of the grid over which it is sampled. */
  cells: 'vec2u',
  texels: 'u32',
  distribution: 'u32',
  /** These leave its sun out. */
  prefiltered: 'u32',
  leastAlpha: 'f32',
  /** As in `Sun`. Without one, the cosine is above 1. */
  toSun: 'vec3f',
  reachCosine: 'f32',
  ceiling: 'vec3f'
});

/** What a raster frame adds to its world's lights. */
export const LIGHTING = new Layout('Lighting', {
  background: 'vec4f',
  sky: 'vec3f',
  /** Of ambient occlusion, in scene units; 0 follows the distance. */
  occlusionRadius: 'f32',
  hasOcclusion: 'u32',
  averagesFrames: 'u32'
});

/** Each square of this many pixels has two clusters: its nearer points and its farther ones. */
export const CLUSTER_SIDE = 16;
export const CLUSTERS_PER_TILE = 2;
/** With its header, a cluster then takes 256 bytes, and a frame of 8192² fits one binding. */
export const CLUSTER_NODES = 56;
export const CLUSTER_BYTES = 256;
