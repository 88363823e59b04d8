import {
  combine,
  type Features,
  type Gpu,
  type Passes,
  type Resources,
  Uniform
} from '../gpu/index.ts';
import {type SceneTables, TextureHistory, type tileRequestBindings} from '../shared/index.ts';
import type {Emitters} from './emitters.ts';
import type {WorldResources} from './layouts.ts';
import type {RaytraceState} from './parameters.ts';
import type {Trace} from './reconstruction/index.ts';
import {RESERVOIR_FORMAT, TRANSPORT} from './transport.ts';
import {type CentreResources, Wavefront} from './wavefront.ts';

/** Passing through glass is no bounce, so a path may meet this many more surfaces. */
const MOST_SURFACES_PASSED = 12;
const MOST_CANDIDATES = [6, 2];
/** Emitters are picked by power alone, wherever they are, so they count as several lights. */
const LIGHTS_PER_EMITTER = 3;

export interface PathFrame {
  scene: SceneTables;
  options: RaytraceState;
  world: WorldResources & Resources<typeof tileRequestBindings>;
  centres: CentreResources;
  emitters: Emitters;
  size: readonly [number, number];
  /** Whether the frame before showed something else, so that a little bias is worth less noise. */
  isInMotion: boolean;
}

function candidatesAmong(count: number): number[] {
  return MOST_CANDIDATES.map(most => Math.min(Math.max(count, 1), most));
}

/** Whether all direct light is from one sun or lamp of no size, so that one shadow ray finds it exactly. */
export function hasSharpLight({features, lights}: SceneTables): boolean {
  const {far, near} = lights.sampledCounts;
  const {HAS_SUN_DISCS, HAS_AREA_LIGHTS, HAS_ENVIRONMENT, HAS_EMISSION, HAS_BLENDING} = features;
  const hasSize = HAS_SUN_DISCS || HAS_AREA_LIGHTS || HAS_ENVIRONMENT || HAS_EMISSION;
  return far + near === 1 && !hasSize && !HAS_BLENDING;
}

/** Traces whole paths, for the pixels that reconstruction asks for. */
export class PathTracer {
  readonly #gpu: Gpu;
  readonly #wavefront: Wavefront;
  readonly #transport;
  #reservoirs: TextureHistory | undefined;
  #variant: {ofScene: Features; features: Features} | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#transport = new Uniform(gpu, TRANSPORT);
    this.#wavefront = new Wavefront(gpu);
  }

  /** Makes the kernels for a world, so that they can be compiled ahead, and returns their features. */
  prepare({features: ofScene, lights}: SceneTables): Features {
    const {far, near} = lights.sampledCounts;
    const HAS_MANY_LIGHTS = far > 1 || near > 1 || ofScene.HAS_EMISSION;
    if (
      this.#variant?.ofScene !== ofScene ||
      this.#variant.features.HAS_MANY_LIGHTS !== HAS_MANY_LIGHTS
    ) {
      this.#variant = {ofScene, features: {...ofScene, HAS_MANY_LIGHTS}};
    }
    this.#wavefront.prepare(this.#variant.features);
    return this.#variant.features;
  }

  /** Starts a frame, between passes. What it returns may be called any number of times. */
  begin(passes: Passes, frame: PathFrame): Trace {
    const {scene, options, world, centres, emitters, size, isInMotion} = frame;
    const features = this.prepare(scene);
    const lights = scene.lights.sampledCounts;
    const keepsReservoirs = features.HAS_MANY_LIGHTS && options.denoise;
    const reservoirs = this.#reservoirsOf(keepsReservoirs ? size : [1, 1]);
    const reusesLights = keepsReservoirs && isInMotion;
    if (reusesLights) reservoirs.advance();
    this.#transport.write({
      background: options.background,
      sky: scene.lights.skyWith(options),
      maxBounces: options.maxBounces,
      nearCandidates: candidatesAmong(
        lights.near + LIGHTS_PER_EMITTER * emitters.summary.emitterCount
      ),
      farCandidates: candidatesAmong(lights.far),
      reusesLights: Number(reusesLights),
      hasShadows: Number(options.shadows),
      hasSharpLight: Number(hasSharpLight(scene))
    });
    const own = {
      transport: this.#transport.buffer,
      emitters: emitters.buffer,
      previousReservoirs: reservoirs.latest,
      reservoirs: reservoirs.next
    };
    const resources = combine(own, world, centres, scene.lights.resources);
    // The camera's ray, one a bounce, and one that gathers the light of the last surface.
    const waveCount =
      options.maxBounces + 2 + (features.HAS_TRANSMISSION ? MOST_SURFACES_PASSED : 0);
    return (band, film) =>
      this.#wavefront.trace(passes, {
        ...band,
        features,
        resources: combine(resources, film),
        waveCount
      });
  }

  destroy(): void {
    this.#transport.destroy();
    this.#wavefront.destroy();
    this.#reservoirs?.destroy();
  }

  #reservoirsOf(size: readonly number[]): TextureHistory {
    const old = this.#reservoirs;
    if (old?.latest.width === size[0] && old.latest.height === size[1]) return old;
    this.#gpu.retire(old);
    this.#reservoirs = new TextureHistory(this.#gpu, 'light reservoirs', RESERVOIR_FORMAT, size);
    return this.#reservoirs;
  }
}
