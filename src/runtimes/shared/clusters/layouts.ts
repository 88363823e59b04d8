// What the culling and raster kernels pass to each other.

import {visibilityWgsl} from '../../../wgsl/clusters/visibility.ts';
import {
  bind,
  constantsWgsl,
  Layout,
  packerWgsl,
  type Source,
  unpackerWgsl
} from '../../gpu/index.ts';
import {clusterSource, poolBindings} from '../geometry/cluster-source.ts';
import {sceneBindings, sceneSource} from '../scene/layouts.ts';
import {viewBindings} from '../view/view-buffer.ts';

/** Records of one placement in one view: a queued branch's children, or a visible cluster. */
export const ITEM = new Layout('Item', {
  placement: 'u32',
  mesh: 'u32',
  record: 'u32',
  view: 16,
  count: 8,
  isSingleSided: 1,
  /** Whether its opacity must be looked up at each pixel. */
  hasHoles: 1,
  /** Whether some light passes through it in a straight line. */
  isSheer: 1,
  /** Of the error of the next coarser level. */
  coarserOctave: 5
});

/** The finest snapping of vertices, which nearly all graphics hardware has. */
const SUBPIXEL_BITS = 8;
export const FINE_SNAPPING = [2 ** SUBPIXEL_BITS, 2 ** -SUBPIXEL_BITS];

export const SETTINGS = new Layout('Settings', {
  viewportCenter: 'vec2f',
  clipPerPixel: 'vec2f',
  /** How many places a vertex can take along a pixel, and how far apart they are. */
  snapping: 'vec2f',
  targetWidth: 'u32',
  targetHeight: 'u32',
  pixelWords: 'u32',
  softwareLimit: 'f32',
  threadLimit: 'i32',
  pixelError: 'f32',
  coarserPixelError: 'f32',
  level: 'i32',
  cullsOccluded: 'u32',
  hasPreviousDepth: 'u32',
  /** Whether each view shows only the placement that it names. */
  hasPatches: 'u32',
  requestsPages: 'u32',
  /** An index into `SURFACE_SETS`. */
  surfaces: 'u32',
  /** If not 0, where the counters have a flag for each view that lacks a page. */
  firstViewCounter: 'u32',
  /** Of each queue of branches, of the deferred list, and of the main phase's clusters. */
  queueCapacity: 'u32',
  visibleCapacity: 'u32',
  triangleCapacity: 'u32'
});

/** Cleared each frame. Queue lengths follow these, and then the urgency of each page. */
export const COUNTERS = new Layout('Counters', {
  large: 'u32',
  small: 'u32',
  triangles: 'u32',
  queued: 'u32',
  /** The queued triangles that the hardware draws. */
  hardware: 'u32',
  deferred: 'u32',
  /** The first four, as the main phase left them. */
  mainLarge: 'u32',
  mainSmall: 'u32',
  mainTriangles: 'u32',
  mainQueued: 'u32',
  hasOverflowed: 'u32',
  /** The last traversal that started from the placements. */
  traversal: 'u32',
  /** How many views there are, where a kernel makes them. */
  views: 'u32'
});

/** Which surfaces a draw takes. Masked ones are opaque; casters are all of them, from both sides. */
export const SURFACE_SETS = ['all', 'opaque', 'translucent', 'casters'] as const;
export type SurfaceSet = (typeof SURFACE_SETS)[number];

/** Main, then post on what main deferred; the other two run only after an overflow. */
export const Traversal = {main: 0, post: 1, coarser: 2, roots: 3} as const;
export const Phase = {main: 0, post: 1} as const;
export const Command = {
  retryCoarser: 0,
  retryRoots: 1,
  closeMainPhase: 2,
  planMainHardware: 3,
  planPostHardware: 4
} as const;

export const MAX_LEVELS = 16;
export const CULL_THREADS = 128;
/** Added to the phase when rasterising again for payloads. */
export const PAYLOAD_PASS = 2;
/** The arguments of each phase's indirect draw. */
export const DRAW_BYTES = 16;
export const QUEUED_TRIANGLE_BYTES = 80;

const FIRST_QUEUE_COUNTER = COUNTERS.words;
export const FIRST_PAGE_COUNTER = FIRST_QUEUE_COUNTER + Object.keys(Traversal).length * MAX_LEVELS;

export const constantsSource: Source = [
  constantsWgsl('COUNTER', COUNTERS.offsets),
  constantsWgsl('TRAVERSAL', Traversal),
  constantsWgsl('SURFACES', SURFACE_SETS),
  constantsWgsl('PHASE', Phase),
  constantsWgsl('COMMAND', Command),
  constantsWgsl('', {
    MAX_LEVELS,
    CULL_THREADS,
    PAYLOAD_PASS,
    FIRST_QUEUE_COUNTER,
    FIRST_PAGE_COUNTER,
    RASTER_THREADS: 64,
    // Eight clusters of up to 16 vertices fill the workgroup memory that one full cluster needs.
    SMALL_CLUSTER_VERTICES: 16,
    SMALL_CLUSTERS_PER_WORKGROUP: 8
  })
];

/** For every pass that looks at visible clusters. */
export const visibleClusterBindings = {
  ...sceneBindings,
  ...poolBindings,
  ...viewBindings,
  settings: bind.uniform(SETTINGS),
  visible: bind.read('array<vec4u>')
};

export const visibleClusterSource: Source = [
  sceneSource,
  clusterSource,
  unpackerWgsl(ITEM),
  packerWgsl(ITEM),
  constantsWgsl('', {SUBPIXEL_BITS}),
  visibilityWgsl
];
