import {randomWgsl} from '../../../wgsl/raytrace/random.ts';
import {
  exposeWgsl,
  latestPathWgsl,
  pathWgsl,
  samplingWgsl,
  taskWgsl
} from '../../../wgsl/raytrace/reconstruction/film.ts';
import {varianceWgsl} from '../../../wgsl/raytrace/reconstruction/means.ts';
import {bind, constantsWgsl, Layout, type Resources, type Source} from '../../gpu/index.ts';
import {filterSource, viewSource} from '../../shared/index.ts';

/** The side of the squares of pixels that adaptive sampling treats alike. */
export const FILM_TILE = 8;

/** Added to an albedo that light is divided by. Paths that only the denoiser sees add it too, or black would tell it nothing. */
export const ADDED_ALBEDO = 0.001;

/** One round of paths: at most one for each cell of a grid. */
export const FILM = new Layout('Film', {
  fog: 'vec4f',
  size: 'vec2u',
  gridSize: 'vec2u',
  /** The band of the grid that is being traced. */
  firstRow: 'u32',
  rowCount: 'u32',
  round: 'u32',
  seed: 'u32',
  /** Whether the means and tallies are void before this round. */
  isBlank: 'u32',
  /** Whether this is the first round since a change, so that histories lie elsewhere. */
  followsChange: 'u32',
  /** Whether the paths are laid out for this frame alone, and the next frame drops them from the means. */
  isFleeting: 'u32',
  /** From the pixels' centres to where such paths start. */
  jitter: 'vec2f',
  keepsGuides: 'u32',
  skipsQuietTiles: 'u32',
  sampleLimit: 'f32',
  exposure: 'f32'
});

const samplingBindings = {
  film: bind.uniform(FILM),
  filmTallies: bind.texture('f32'),
  filmRates: bind.texture('f32')
};

const samplingSource: Source = [
  constantsWgsl('FILM', {tile: FILM_TILE}),
  viewSource,
  samplingWgsl,
  pathWgsl
];

/** `taskAt`. Needs the binding of the views too. */
export const taskSource: Source = [samplingSource, randomWgsl, taskWgsl];

/** For the path tracer: `taskOf` and `storePath`. */
export const filmSource: Source = [taskSource, exposeWgsl];
export const filmBindings = {
  ...samplingBindings,
  filmRadiance: bind.storageTexture('rgba32float'),
  filmGuides: bind.storageTexture('rgba32uint')
};
export type FilmResources = Resources<typeof filmBindings>;

/** For the passes after it. */
export const filmReadSource: Source = [samplingSource, filterSource, latestPathWgsl, varianceWgsl];
export const filmReadBindings = {
  ...samplingBindings,
  filmRadiance: bind.texture('f32'),
  filmGuides: bind.texture('u32'),
  filmMeans: bind.texture('f32')
};
