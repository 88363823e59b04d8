import type {Buffer} from '@luma.gl/core';
import {measureVeilsWgsl} from '../../../wgsl/lumen/fields/veils.ts';
import {
  bind,
  combine,
  constantsWgsl,
  type Gpu,
  MOST_WORKGROUPS,
  type Passes,
  SizedBuffer,
  specializedKernel,
  structWgsl
} from '../../gpu/index.ts';
import {
  materialSourceWithoutRequests,
  poolBindings,
  type SceneTables,
  textureBindings
} from '../../shared/index.ts';
import {type IlluminationJob, illuminationBindings, illuminationSource} from '../job.ts';
import {FIELDS, SURFACE_FIELD} from './layouts.ts';
import type {SurfaceFields} from './surface-fields.ts';

/** Measures how much light each masked, blended or transmissive surface lets through. */
export class Veils {
  readonly #gpu: Gpu;
  readonly #kernels;
  readonly #list: SizedBuffer;
  #measured = '';

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#list = new SizedBuffer(gpu, 'veiled placements');
    this.#kernels = specializedKernel(gpu, 'measure veils', {
      bindings: {
        ...illuminationBindings,
        ...poolBindings,
        ...textureBindings,
        fields: bind.uniform(FIELDS),
        meshFields: bind.write('array<u32>'),
        veiledPlacements: bind.read('array<u32>')
      },
      source: [
        illuminationSource,
        materialSourceWithoutRequests,
        structWgsl(SURFACE_FIELD),
        constantsWgsl('', {VEIL_OFFSET: SURFACE_FIELD.offsets.veil}),
        measureVeilsWgsl
      ]
    });
  }

  prepare({features}: SceneTables): void {
    if (features.HAS_MASKS || features.HAS_BLENDING || features.HAS_TRANSMISSION) {
      this.#kernels(features);
    }
  }

  /** @param textureVersion Rises when other tiles are resident. */
  update(
    passes: Passes,
    {scene, resources}: IlluminationJob,
    own: {fields: Buffer; meshFields: Buffer},
    {veiled, veilVersion}: SurfaceFields,
    textureVersion: number
  ): void {
    const version = `${veilVersion} ${textureVersion}`;
    if (veiled.size === 0 || version === this.#measured) return;
    this.#measured = version;
    const {surfaces} = scene.world.layout;
    const placements = Uint32Array.from(
      veiled,
      slot => surfaces[slot].ranges.find(({count}) => count > 0)?.first ?? 0
    );
    for (let first = 0; first < placements.length; first += MOST_WORKGROUPS) {
      const some = placements.subarray(first, first + MOST_WORKGROUPS);
      const veiledPlacements = this.#list.reserve(some.byteLength);
      this.#gpu.uploads.write(veiledPlacements, 0, some);
      const all = combine(resources, own, {veiledPlacements});
      passes.compute('veils', pass =>
        this.#kernels(scene.features).dispatch(pass, all, some.length)
      );
    }
  }

  destroy(): void {
    this.#list.destroy();
  }
}
