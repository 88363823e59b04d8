import type {Buffer} from '@luma.gl/core';
import {
  aimWorldProbesWgsl,
  collectWorldProbesWgsl,
  requestWorldProbesWgsl,
  scheduleWorldProbesWgsl,
  worldDirectoryWgsl,
  worldProbesWgsl
} from '../../../wgsl/lumen/gather/radiance-cache.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  loaderWgsl,
  nativeBuffer,
  type Passes,
  ROW_WORDS,
  type Source,
  storerWgsl,
  WORD_BYTES
} from '../../gpu/index.ts';
import {bufferBytes} from '../memory.ts';
import type {Ladder} from '../rays/ladder.ts';
import {queueBindings, queueSource, RAY_GROUP} from '../rays/layouts.ts';
import {type GatherJob, gatherBindings, probeSource, probeWriteSource} from './layouts.ts';

const WORLD_PROBE_SIDE = 16;
const WORLD_PROBE_TEXELS = WORLD_PROBE_SIDE ** 2;
/** Of a `WorldCounts`, and of a `WorldEntry`. */
const COUNTS_BYTES = 2 * WORD_BYTES;
const ENTRY_BYTES = 3 * WORD_BYTES;

const WORLD_PROBE = new Layout('WorldProbe', {
  /** Relative to the view. */
  position: 'vec3f',
  cellWidth: 'f32',
  /** A frame index. */
  updatedAt: 'u32',
  sampleCount: 'u32'
});

export const radianceCacheBindings = {worldProbes: bind.read('array<vec4u>')};

/** Defines `lightBeyond`. */
export const radianceCacheSource: Source = [
  probeSource,
  constantsWgsl('', {WORLD_PROBE_SIDE}),
  loaderWgsl(WORLD_PROBE, 'worldProbes'),
  worldProbesWgsl
];

function kernelsOf(gpu: Gpu) {
  const bindings = {
    ...gatherBindings,
    ...queueBindings,
    probes: bind.write('array<vec4u>'),
    worldProbes: bind.write('array<vec4u>'),
    directory: bind.write('WorldDirectory', worldDirectoryWgsl)
  };
  const common = [
    radianceCacheSource,
    queueSource,
    storerWgsl(WORLD_PROBE, 'worldProbes'),
    probeWriteSource
  ];
  const of = (name: string, source: Source) =>
    kernel(gpu, `${name} world probes`, {bindings, source: [common, source]});
  return {
    schedule: of('schedule', scheduleWorldProbesWgsl),
    request: of('request', requestWorldProbesWgsl),
    aim: of('aim', aimWorldProbesWgsl),
    collect: of('collect', collectWorldProbesWgsl)
  };
}

/** Sparse probes in the world, which give screen probes the far part of their rays. */
export class RadianceCache {
  readonly resources: {worldProbes: Buffer; directory: Buffer};
  readonly count: number;
  readonly #gpu: Gpu;
  readonly #kernels;

  static prepare(gpu: Gpu): void {
    kernelsOf(gpu);
  }

  constructor(gpu: Gpu, count: number) {
    const slotWords = WORLD_PROBE.words + WORLD_PROBE_TEXELS * ROW_WORDS;
    this.#gpu = gpu;
    this.#kernels = kernelsOf(gpu);
    this.count = count;
    this.resources = {
      worldProbes: gpu.createBuffer('world probes', count * slotWords * WORD_BYTES),
      directory: gpu.createBuffer('world probe directory', 2 * COUNTS_BYTES + count * ENTRY_BYTES)
    };
  }

  get bytes(): number {
    return bufferBytes(Object.values(this.resources));
  }

  /** Links the screen's probes to world probes, and traces those whose turn it is. */
  update(passes: Passes, job: GatherJob, probes: Buffer, ladder: Ladder): void {
    const {tiles, extraProbeCount, worldUpdateCount} = job.plan;
    const {schedule, request, aim, collect} = this.#kernels;
    const rayCount = worldUpdateCount * WORLD_PROBE_TEXELS;
    const {rays, trace} = ladder.batchOf(rayCount);
    const resources = combine(job.resources, this.resources, {probes, rays});
    const counts = (job.frameIndex % 2) * COUNTS_BYTES;
    this.#gpu.encoder.clearBuffer(nativeBuffer(this.resources.directory), counts, COUNTS_BYTES);
    passes.compute('radianceCache', pass => {
      schedule.dispatch(pass, resources, this.count / RAY_GROUP);
      request.dispatchPixels(pass, resources, [tiles[0], tiles[1] + extraProbeCount / tiles[0]]);
      aim.dispatch(pass, resources, rayCount / RAY_GROUP);
      trace(pass);
      collect.dispatch(pass, resources, rayCount / RAY_GROUP);
    });
  }

  destroy(): void {
    for (const buffer of Object.values(this.resources)) buffer.destroy();
  }
}
