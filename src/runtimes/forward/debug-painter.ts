import type {Bounds} from '../../device/index.ts';
import {debugWgsl} from '../../wgsl/forward/debug.ts';
import {bind, combine, type Gpu, kernel, Layout, type Passes, Uniform} from '../gpu/index.ts';
import {
  gBufferReadBindings,
  gBufferReadSource,
  type Painter,
  type PaintJob,
  radianceWriteBindings,
  type SceneOptions,
  UNPROCESSED,
  type View
} from '../shared/index.ts';

const DEBUG = new Layout('Debug', {
  background: 'vec4f',
  nearest: 'f32',
  farthest: 'f32',
  showsDepth: 'u32'
});

/** The distances between which the sphere around the scene lies. */
function depthRangeOf({origin, forward, perspective}: View, {min, max}: Bounds) {
  if (min[0] > max[0]) return {nearest: 0, farthest: 1};
  const center = origin.map((from, axis) => (min[axis] + max[axis]) / 2 - from);
  const along = center.reduce((sum, part, axis) => sum + part * forward[axis], 0);
  const distance = perspective ? Math.hypot(...center) : along;
  const radius = Math.hypot(...max.map((end, axis) => end - min[axis])) / 2;
  return {nearest: Math.max(distance - radius, 0), farthest: distance + radius};
}

/** Shows each pixel's normal or depth in place of its light. */
export class DebugPainter implements Painter<SceneOptions> {
  readonly surfaces = 'all';
  readonly overrides = {...UNPROCESSED, outputColorSpace: 'linear'};
  readonly #passes: Passes;
  readonly #shows: 'normals' | 'depth';
  readonly #settings;
  readonly #kernel;

  constructor(gpu: Gpu, passes: Passes, shows: 'normals' | 'depth') {
    this.#passes = passes;
    this.#shows = shows;
    this.#settings = new Uniform(gpu, DEBUG);
    this.#kernel = kernel(gpu, 'show normals or depth', {
      bindings: {...gBufferReadBindings, ...radianceWriteBindings, debug: bind.uniform(DEBUG)},
      source: [gBufferReadSource, debugWgsl]
    });
  }

  paint({scene, views, gBuffer, options}: PaintJob<SceneOptions>): number {
    this.#settings.write({
      background: options.background,
      showsDepth: Number(this.#shows === 'depth'),
      ...depthRangeOf(views.views[0], scene.world.around(views.views[0].origin).bounds)
    });
    const resources = combine(gBuffer.textures, {debug: this.#settings.buffer});
    this.#passes.compute('debugView', pass =>
      this.#kernel.dispatchPixels(pass, resources, gBuffer.size)
    );
    return 0;
  }

  destroy(): void {
    this.#settings.destroy();
  }
}
