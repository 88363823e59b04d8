import {directLightWgsl} from '../../wgsl/raytrace/direct-light.ts';
import {emittersWgsl} from '../../wgsl/raytrace/emitters.ts';
import {lightReuseWgsl} from '../../wgsl/raytrace/light-reuse.ts';
import {pathWgsl} from '../../wgsl/raytrace/path.ts';
import {scatterWgsl} from '../../wgsl/raytrace/scatter.ts';
import {tracePathsWgsl} from '../../wgsl/raytrace/trace-paths.ts';
import {
  bind,
  type Features,
  type Gpu,
  keyOfFeatures,
  Layout,
  type Passes,
  packerWgsl,
  type Resources,
  specializedKernel,
  Uniform,
  unpackerWgsl
} from '../gpu/index.ts';
import {
  lightBindings,
  lightSource,
  materialSource,
  type SceneTables,
  TextureHistory,
  tileRequestBindings
} from '../shared/index.ts';
import {EMITTER_PATCH} from './emitter-patches.ts';
import {EMITTER, type Emitters} from './emitters.ts';
import {tracingSource, type WorldResources, worldBindings} from './layouts.ts';
import type {RaytraceState} from './parameters.ts';
import {filmBindings, filmSource, type Trace} from './reconstruction/index.ts';

const TRANSPORT = new Layout('Transport', {
  background: 'vec4f',
  sky: 'vec3f',
  maxBounces: 'u32',
  /** How many lights are weighed for one shadow ray: at the first surface, and at the others. */
  nearCandidates: 'vec2u',
  farCandidates: 'vec2u',
  firstEmitter: 'u32',
  emitterCount: 'u32',
  perEmittedPower: 'f32',
  reusesLights: 'u32',
  hasShadows: 'u32'
});

/** The light that a pixel chose, with enough of its surface to tell whom it suits. */
const KEPT_RESERVOIR = new Layout('KeptReservoir', {
  source: 'u32',
  random: 'u32',
  perProbability: 'f32',
  normal: 16,
  distanceStep: 11,
  count: 5
});

const RESERVOIR_FORMAT = 'rgba32uint';
const MOST_CANDIDATES = [6, 2];
/** Emitters are picked by power alone, wherever they are, so they count as several lights. */
const LIGHTS_PER_EMITTER = 3;

export interface PathFrame {
  scene: SceneTables;
  options: RaytraceState;
  world: WorldResources & Resources<typeof tileRequestBindings>;
  emitters: Emitters;
  size: readonly [number, number];
  /** Whether the frame before showed something else, so that a little bias is worth less noise. */
  isInMotion: boolean;
}

function lightCountsOf({lights}: SceneTables) {
  const far = lights.rows.filter(({kind}) => kind === 'directional' || kind === 'hdri').length;
  return {far, near: lights.rows.length - far};
}

function candidatesAmong(count: number): number[] {
  return MOST_CANDIDATES.map(most => Math.min(Math.max(count, 1), most));
}

/** Traces whole paths, for the pixels that reconstruction asks for. */
export class PathTracer {
  readonly #gpu: Gpu;
  readonly #kernel;
  readonly #transport;
  #reservoirs: TextureHistory | undefined;
  #variant = {inputs: [] as unknown[], features: {} as Features, lights: {far: 0, near: 0}};

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#transport = new Uniform(gpu, TRANSPORT);
    this.#kernel = specializedKernel(gpu, 'paths', {
      bindings: {
        ...worldBindings,
        ...tileRequestBindings,
        ...lightBindings,
        ...filmBindings,
        transport: bind.uniform(TRANSPORT),
        emitters: bind.read('array<vec4u>'),
        previousReservoirs: bind.texture('u32'),
        reservoirs: bind.storageTexture(RESERVOIR_FORMAT)
      },
      source: [
        tracingSource,
        materialSource,
        lightSource,
        filmSource,
        [EMITTER, EMITTER_PATCH, KEPT_RESERVOIR].map(unpackerWgsl),
        packerWgsl(KEPT_RESERVOIR),
        emittersWgsl,
        directLightWgsl,
        lightReuseWgsl,
        pathWgsl,
        scatterWgsl,
        tracePathsWgsl
      ]
    });
  }

  /** The kernel for a world, made now so that it can be compiled ahead. */
  prepare(scene: SceneTables) {
    const inputs = [scene.features, scene.lights.rows];
    if (inputs.some((input, index) => input !== this.#variant.inputs[index])) {
      const lights = lightCountsOf(scene);
      const hasManyLights = lights.far > 1 || lights.near > 1 || scene.features.HAS_EMISSION;
      const features = {...scene.features, HAS_MANY_LIGHTS: hasManyLights};
      const isSame = keyOfFeatures(features) === keyOfFeatures(this.#variant.features);
      this.#variant = {
        inputs,
        lights,
        features: isSame && this.#variant.inputs.length > 0 ? this.#variant.features : features
      };
    }
    return this.#kernel(this.#variant.features);
  }

  /** Starts a frame, between passes. What it returns may be called any number of times. */
  begin(passes: Passes, {scene, options, world, emitters, size, isInMotion}: PathFrame): Trace {
    const kernel = this.prepare(scene);
    const {lights, features} = this.#variant;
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
      ...emitters.summary,
      reusesLights: Number(reusesLights),
      hasShadows: Number(options.shadows)
    });
    const own = {
      transport: this.#transport.buffer,
      emitters: emitters.buffer,
      previousReservoirs: reservoirs.latest,
      reservoirs: reservoirs.next
    };
    const resources = Object.assign(own, world, scene.lights.resources);
    return (gridSize, film) =>
      passes.compute('paths', pass =>
        kernel.dispatchPixels(pass, Object.assign(resources, film), gridSize)
      );
  }

  destroy(): void {
    this.#transport.destroy();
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
