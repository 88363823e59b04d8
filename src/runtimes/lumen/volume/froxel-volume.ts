import type {Texture, TextureProps} from '@luma.gl/core';
import {vec3} from '@math.gl/core';
import {albedoWgsl} from '../../../wgsl/lumen/albedo.ts';
import {harmonicsWgsl} from '../../../wgsl/lumen/gather/harmonics.ts';
import {radianceWgsl} from '../../../wgsl/lumen/radiance.ts';
import {sphereMapWgsl} from '../../../wgsl/lumen/sphere-map.ts';
import {fogToWgsl, froxelsWgsl, shadeLayerWgsl} from '../../../wgsl/lumen/volume/froxels.ts';
import {
  aimFroxelsWgsl,
  collectFroxelsWgsl,
  froxelRaysWgsl,
  integrateFogWgsl
} from '../../../wgsl/lumen/volume/light-froxels.ts';
import {
  areAlike,
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  Layout,
  lazyKernel,
  type Passes,
  type Resources,
  roundUp,
  type Source,
  specializedKernel,
  Uniform
} from '../../gpu/index.ts';
import {
  gBufferReadBindings,
  gBufferReadSource,
  type LayerShading,
  reprojectionSource,
  type SceneTables,
  skyBindings,
  skySource,
  viewSource
} from '../../shared/index.ts';
import {type IlluminationJob, illuminationBindings, type Structure} from '../job.ts';
import {textureBytes} from '../memory.ts';
import type {LumenState, Quality} from '../parameters.ts';
import type {Ladder} from '../rays/ladder.ts';
import {
  directSampleBindings,
  directSampleSource,
  queueBindings,
  queueSource,
  RAY_GROUP
} from '../rays/layouts.ts';

const SLICES = 32;
const FROXEL_RAYS = 8;
/** Along the frame's longer side, and never of fewer pixels than the least. */
const TILES: Record<Quality, number> = {low: 32, medium: 48, high: 80};
const LEAST_TILE_SIDE = 8;
/** In radii of the focus: the scale of the first slices, and how far before its centre they start. */
const SLICING = {thickness: 1 / 8, lead: 2};
const FROXEL_FORMAT = 'rgba32uint';
const FOG_FORMAT = 'rgba32float';

const VOLUME = new Layout('Volume', {
  size: 'vec3u',
  tileSide: 'u32',
  start: 'f32',
  thickness: 'f32',
  /** In frames; 1 where there is no history. */
  memory: 'f32',
  lightsFog: 'u32'
});

const froxelBindings = {volume: bind.uniform(VOLUME), froxels: bind.layers('u32')};
const froxelSource: Source = [viewSource, radianceWgsl, harmonicsWgsl, froxelsWgsl];

export const volumeBindings = {...froxelBindings, fogLight: bind.layers('f32')};
/** Defines `fogTo` and `lightInVolume`. */
export const volumeSource: Source = [froxelSource, fogToWgsl];

export const litLayers: LayerShading = {
  name: 'froxels',
  bindings: volumeBindings,
  source: [volumeSource, albedoWgsl, shadeLayerWgsl]
};

function lightsFog({fogDensity, fogColor}: LumenState): boolean {
  return fogDensity > 0 && fogColor.slice(0, 3).some(channel => channel > 0);
}

function isNeeded(scene: SceneTables, options: LumenState): boolean {
  return lightsFog(options) || scene.materials.hasTranslucency || options.debugView === 'froxels';
}

function kernelsOf(gpu: Gpu) {
  const rays = [froxelSource, constantsWgsl('', {FROXEL_RAYS}), froxelRaysWgsl];
  const nextFroxels = bind.storageTexture(FROXEL_FORMAT, '2d-array');
  const fogLight = bind.storageTexture(FOG_FORMAT, '2d-array');
  return {
    aim: specializedKernel(gpu, 'aim froxels', {
      bindings: {...directSampleBindings, ...gBufferReadBindings, ...froxelBindings},
      source: [rays, directSampleSource, gBufferReadSource, sphereMapWgsl, aimFroxelsWgsl]
    }),
    collect: lazyKernel(gpu, 'collect froxels', {
      bindings: {...queueBindings, ...froxelBindings, nextFroxels},
      source: [rays, queueSource, reprojectionSource, collectFroxelsWgsl]
    }),
    integrateFog: specializedKernel(gpu, 'integrate fog', {
      bindings: {...illuminationBindings, ...skyBindings, ...froxelBindings, fogLight},
      source: [froxelSource, skySource, integrateFogWgsl]
    })
  };
}

/** The light in the air before the camera, for translucent surfaces and fog. Unused, it is one froxel. */
export class FroxelVolume implements Structure {
  readonly #gpu: Gpu;
  readonly #passes: Passes;
  readonly #kernels;
  readonly #settings;
  #textures: {froxels: Texture; nextFroxels: Texture; fogLight: Texture};
  #last = {slicing: [] as unknown[], frameIndex: 0};

  constructor(gpu: Gpu, passes: Passes) {
    this.#gpu = gpu;
    this.#passes = passes;
    this.#kernels = kernelsOf(gpu);
    this.#settings = new Uniform(gpu, VOLUME);
    this.#textures = this.#createTextures([1, 1, 1]);
  }

  get resources(): Resources<typeof volumeBindings> {
    return combine(this.#textures, {volume: this.#settings.buffer});
  }

  get bytes(): number {
    return textureBytes(Object.values(this.#textures));
  }

  prepare(scene: SceneTables, options: LumenState): void {
    if (!isNeeded(scene, options)) return;
    this.#kernels.aim(scene.features);
    this.#kernels.collect();
    if (lightsFog(options)) this.#kernels.integrateFog(scene.features);
  }

  update(job: IlluminationJob, ladder: Ladder): void {
    const {scene, options} = job;
    const size = this.#begin(job);
    if (!isNeeded(scene, options)) return;
    const {aim, collect, integrateFog} = this.#kernels;
    const groups = roundUp(size[0] * size[1] * size[2], RAY_GROUP) / RAY_GROUP;
    const {rays, trace} = ladder.batchOf(groups * RAY_GROUP * FROXEL_RAYS);
    const before = this.#textures;
    this.#textures = {...before, froxels: before.nextFroxels, nextFroxels: before.froxels};
    const resources = combine(job.resources, this.resources, before, {rays});
    this.#passes.compute('froxels', pass => {
      aim(scene.features).dispatch(pass, resources, groups * FROXEL_RAYS);
      trace(pass);
      collect().dispatch(pass, resources, groups);
      if (!lightsFog(options)) return;
      integrateFog(scene.features).dispatchPixels(pass, combine(resources, this.#textures), size);
    });
  }

  destroy(): void {
    for (const part of [this.#settings, ...Object.values(this.#textures)]) part.destroy();
  }

  /** Returns the volume's size. */
  #begin({scene, options, gBuffer, views, focus, memory, frameIndex}: IlluminationJob): number[] {
    const longest = Math.max(...gBuffer.size);
    const tileSide = Math.max(Math.ceil(longest / TILES[options.quality]), LEAST_TILE_SIDE);
    const tiles = gBuffer.size.map(pixels => Math.ceil(pixels / tileSide));
    const size = isNeeded(scene, options) ? [...tiles, SLICES] : [1, 1, 1];
    const {width, height, depth} = this.#textures.fogLight;
    if (!areAlike([width, height, depth], size)) {
      this.#gpu.retire(...Object.values(this.#textures));
      this.#textures = this.#createTextures(size);
    }
    const radii = Math.round(vec3.distance(focus.center, views.views[0].origin) / focus.radius);
    const start = Math.max(radii - SLICING.lead, 0) * focus.radius;
    const slicing = [size, tileSide, start, focus.radius];
    const hasHistory =
      areAlike(slicing, this.#last.slicing) && frameIndex === this.#last.frameIndex + 1;
    this.#last = {slicing, frameIndex};
    this.#settings.write({
      size,
      tileSide,
      start,
      thickness: SLICING.thickness * focus.radius,
      memory: hasHistory ? memory : 1,
      lightsFog: Number(lightsFog(options))
    });
    return size;
  }

  #createTextures([width, height, slices]: number[]) {
    const create = (id: string, format: TextureProps['format'], depth: number) =>
      this.#gpu.createStorageTexture({id, format, dimension: '2d-array', width, height, depth});
    return {
      froxels: create('froxels', FROXEL_FORMAT, 2 * slices),
      nextFroxels: create('froxels', FROXEL_FORMAT, 2 * slices),
      fogLight: create('fog light', FOG_FORMAT, slices)
    };
  }
}
