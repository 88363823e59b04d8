import type {Buffer} from '@luma.gl/core';
import {aimProbesWgsl} from '../../../wgsl/lumen/gather/aim-probes.ts';
import {collectProbesWgsl} from '../../../wgsl/lumen/gather/collect-probes.ts';
import {filterProbesWgsl} from '../../../wgsl/lumen/gather/filter-probes.ts';
import {contactOpennessWgsl, placeProbesWgsl} from '../../../wgsl/lumen/gather/place-probes.ts';
import {
  bind,
  combine,
  type Gpu,
  kernel,
  nativeBuffer,
  type Passes,
  type Resources,
  type Source,
  WORD_BYTES
} from '../../gpu/index.ts';
import {
  movedSource,
  occlusionBindings,
  occlusionSource,
  reprojectionSource
} from '../../shared/index.ts';
import {bufferBytes} from '../memory.ts';
import type {Ladder} from '../rays/ladder.ts';
import {queueBindings, queueSource} from '../rays/layouts.ts';
import {
  type GatherJob,
  type GatherPlan,
  PROBE_TEXELS,
  probeBindings,
  probeSource,
  probeWriteSource,
  SCREEN_PROBE
} from './layouts.ts';
import {RadianceCache, radianceCacheBindings, radianceCacheSource} from './radiance-cache.ts';

const HARMONIC_WORDS = 16;
const FINDING_WORDS = 2;
/** Of even and odd frames: how many extra probes were wanted, and how many were given. */
const DEMAND = {wgsl: 'struct Demand { wanted: atomic<u32>, claimed: atomic<u32> }', bytes: 8};

/** What the probes have found, for pixels and debug views. */
export const probeLightBindings = {
  ...probeBindings,
  extraProbes: bind.read('array<u32>'),
  probeLight: bind.read('array<u32>'),
  harmonics: bind.read('array<vec4u>')
};

export const contactOpennessSource: Source = [occlusionSource, contactOpennessWgsl];

function kernelsOf(gpu: Gpu) {
  const probes = bind.write('array<vec4u>');
  const findings = bind.write('array<vec2u>');
  const {probeLight} = probeLightBindings;
  return {
    place: kernel(gpu, 'place probes', {
      bindings: {
        ...probeBindings,
        ...occlusionBindings,
        probes,
        extraProbes: bind.write('array<u32>'),
        demand: bind.write('array<Demand, 2>', DEMAND.wgsl)
      },
      source: [probeWriteSource, contactOpennessSource, placeProbesWgsl]
    }),
    aim: kernel(gpu, 'aim probes', {
      bindings: {
        ...probeBindings,
        ...queueBindings,
        ...radianceCacheBindings,
        probeLight,
        findings
      },
      source: [radianceCacheSource, queueSource, reprojectionSource, aimProbesWgsl]
    }),
    collect: kernel(gpu, 'collect probes', {
      bindings: {...probeBindings, ...queueBindings, probes, findings},
      source: [probeWriteSource, queueSource, movedSource, collectProbesWgsl]
    }),
    filter: kernel(gpu, 'filter probes', {
      bindings: {
        ...probeBindings,
        findings: bind.read('array<vec2u>'),
        probeLight: bind.write('array<u32>'),
        harmonics: bind.write('array<vec4u>')
      },
      source: [probeSource, filterProbesWgsl]
    })
  };
}

/** The probes of one grid of tiles. */
export class ScreenProbes {
  readonly resources;
  readonly #gpu: Gpu;
  readonly #plan: GatherPlan;
  readonly #kernels;
  readonly #buffers;
  readonly #radianceCache: RadianceCache;

  static prepare(gpu: Gpu): void {
    kernelsOf(gpu);
    RadianceCache.prepare(gpu);
  }

  constructor(gpu: Gpu, plan: GatherPlan) {
    const tileCount = plan.tiles[0] * plan.tiles[1];
    const perProbe = (name: string, words: number) =>
      gpu.createBuffer(name, (tileCount + plan.extraProbeCount) * words * WORD_BYTES);
    this.#gpu = gpu;
    this.#plan = plan;
    this.#kernels = kernelsOf(gpu);
    this.#radianceCache = new RadianceCache(gpu, plan.worldProbeCount);
    this.#buffers = {
      probes: perProbe('screen probes', SCREEN_PROBE.words),
      findings: perProbe('probe findings', PROBE_TEXELS * FINDING_WORDS),
      probeLight: perProbe('probe light', PROBE_TEXELS),
      harmonics: perProbe('probe harmonics', HARMONIC_WORDS),
      extraProbes: gpu.createBuffer('extra probes', 4 * tileCount * WORD_BYTES),
      demand: gpu.createBuffer('probe demand', 2 * DEMAND.bytes)
    };
    this.resources = combine(this.#buffers, this.#radianceCache.resources);
  }

  get bytes(): number {
    return bufferBytes(Object.values<Buffer>(this.#buffers)) + this.#radianceCache.bytes;
  }

  suits({tiles}: GatherPlan): boolean {
    return tiles.every((count, axis) => count === this.#plan.tiles[axis]);
  }

  update(
    passes: Passes,
    job: GatherJob,
    occlusion: Resources<typeof occlusionBindings>,
    ladder: Ladder
  ): void {
    const {tiles, extraProbeCount} = job.plan;
    const {place, aim, collect, filter} = this.#kernels;
    const {probes, demand} = this.#buffers;
    const {encoder} = this.#gpu;
    const inputs = combine(job.resources, occlusion, this.resources);
    encoder.clearBuffer(nativeBuffer(probes));
    encoder.clearBuffer(nativeBuffer(demand), (job.frameIndex % 2) * DEMAND.bytes, DEMAND.bytes);
    passes.compute('screenProbes', pass =>
      place.dispatchPixels(pass, inputs, [2 * tiles[0], 2 * tiles[1]])
    );
    this.#radianceCache.update(passes, job, probes, ladder);

    const [across, down] = [tiles[0], tiles[1] + extraProbeCount / tiles[0]];
    const {rays, trace} = ladder.batchOf(across * down * PROBE_TEXELS);
    const resources = combine(inputs, {rays});
    passes.compute('screenProbes', pass => aim.dispatch(pass, resources, across, down));
    passes.compute('probeRays', trace);
    passes.compute('screenProbes', pass => {
      collect.dispatch(pass, resources, across, down);
      filter.dispatch(pass, resources, across, down);
    });
  }

  destroy(): void {
    for (const part of [...Object.values(this.#buffers), this.#radianceCache]) part.destroy();
  }
}
