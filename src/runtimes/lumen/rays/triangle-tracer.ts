import {liftedRayWgsl} from '../../../wgsl/lumen/rays/lifted-ray.ts';
import {traceTrianglesWgsl} from '../../../wgsl/lumen/rays/trace-triangles.ts';
import {bind, type Gpu, Layout, Uniform} from '../../gpu/index.ts';
import {tracingSource, worldBindings} from '../../raytrace/index.ts';
import type {CoarseCut} from './coarse-cut.ts';
import {type Tracer, worldRaySource} from './layouts.ts';

const CUT = new Layout('Cut', {pixelError: 'f32'});

/** Traces the triangles of a coarse cut, as `raytrace` does. */
export class TriangleTracer implements Tracer {
  readonly name = 'triangles';
  readonly bindings = {...worldBindings, cut: bind.uniform(CUT)};
  readonly source = [worldRaySource, tracingSource, liftedRayWgsl, traceTrianglesWgsl];
  readonly resources;
  /** The trees count as geometry. */
  readonly bytes = 0;
  readonly #cut: CoarseCut;
  readonly #settings;

  constructor(gpu: Gpu, cut: CoarseCut) {
    this.#cut = cut;
    this.#settings = new Uniform(gpu, CUT);
    this.resources = {cut: this.#settings.buffer};
  }

  prepare(): void {}

  update(): void {
    this.#settings.write({pixelError: this.#cut.pixelError});
  }

  destroy(): void {
    this.#settings.destroy();
  }
}
