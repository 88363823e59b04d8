// A runtime that draws nothing. It keeps a tracer up to date, and traces the rays that a test gives it.

import * as lib from 'lumanari/runtime';
import {DistanceFields} from '../../src/runtimes/lumen/fields/index.ts';
import {ILLUMINATION, illuminationBindings} from '../../src/runtimes/lumen/job.ts';
import {lumenOptions} from '../../src/runtimes/lumen/parameters.ts';
import {RAY_KINDS, RAY_STAGES} from '../../src/runtimes/lumen/rays/layouts.ts';
import {frameDrawnBy} from '../support/scenes.ts';

const GIVEN = new lib.Layout('Given', {
  origin: 'vec3f',
  reach: 'f32',
  direction: 'vec3f',
  kind: 'u32',
  normal: 'vec3f',
  alone: 'u32'
});

const FOUND = new lib.Layout('Found', {
  normal: 'vec3f',
  distance: 'f32',
  tint: 'vec3f',
  error: 'f32',
  placement: 'u32',
  stage: 'u32'
});

const probeWgsl = /* wgsl */ `
@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < arrayLength(&given) {
    let own = given[thread.x];
    let ray = WorldRay(own.origin, own.direction, own.reach, own.normal, 0.0, own.kind, false);
    var hit: WorldHit;
    if own.alone == STAGE_NONE {
      hit = traceWorld(views[0], ray, hash(thread.x));
    } else {
      hit = sightWorld(views[0], ray, own.alone);
    }
    found[thread.x] = Found(hit.normal, hit.distance, hit.tint, hit.error, hit.placement, hit.stage);
  }
}`;

class Probe {
  radius = 1;
  /** How many bricks of the global field the last drawing made anew. */
  madeBrickCount = 0;
  #frameIndex = 0;

  constructor({gpu}, tracer) {
    Object.assign(this, {gpu, tracer, pageViews: tracer.pageViews});
    this.passes = new lib.Passes(gpu);
    this.views = new lib.ViewBuffer(gpu);
    this.settings = new lib.Uniform(gpu, ILLUMINATION);
    this.kernels = lib.specializedKernel(gpu, `probe of ${tracer.name}`, {
      bindings: {
        ...illuminationBindings,
        ...tracer.bindings,
        given: lib.bind.read('array<Given>', lib.structWgsl(GIVEN)),
        found: lib.bind.write('array<Found>', lib.structWgsl(FOUND))
      },
      source: [tracer.source, probeWgsl]
    });
  }

  prepare({scene, options}) {
    this.tracer.prepare(scene, options);
  }

  render(asked) {
    const {frame, scene} = asked;
    const {views, settings, radius} = this;
    const view = lib.viewOf(frame.state.camera.state, frame.size, scene.world.bounds);
    views.update([view]);
    const zeros = ILLUMINATION.read(new lib.Words(ILLUMINATION.words), 0);
    settings.write({...zeros, focusRadius: radius});
    const resources = {...scene.resources, views: views.buffer, illumination: settings.buffer};
    const focus = {center: view.origin, radius};
    this.job = {...asked, views, resources, focus, frameIndex: ++this.#frameIndex};
    const groupCounts = [];
    const compute = (stage, record) =>
      this.passes.compute(stage, pass => {
        const dispatch = pass.dispatchWorkgroups.bind(pass);
        pass.dispatchWorkgroups = (...counts) => {
          if (stage === 'globalField') groupCounts.push(counts[0]);
          dispatch(...counts);
        };
        record(pass);
      });
    this.tracer.update({compute}, this.job);
    // The first kernel empties them, a workgroup each.
    this.madeBrickCount = groupCounts[0] ?? 0;
    return {drawCount: 0};
  }

  /** Rays are in world space, and gather unless they have another kind. All use one stage, if it is given. */
  async trace(rays, alone = 'none') {
    const {gpu} = this;
    const {scene, resources, focus} = this.job;
    const given = gpu.createBuffer('given', rays.length * GIVEN.words * lib.WORD_BYTES);
    const found = gpu.createBuffer('found', rays.length * FOUND.words * lib.WORD_BYTES);
    const queued = rays.map(({origin, direction, reach = 1e30, normal = [0, 0, 0], kind}) => ({
      origin: origin.map((value, axis) => value - focus.center[axis]),
      kind: RAY_KINDS.indexOf(kind ?? 'gather'),
      alone: RAY_STAGES.indexOf(alone),
      ...{direction, reach, normal}
    }));
    gpu.uploads.write(given, 0, GIVEN.pack(queued));
    const bound = {...resources, ...this.tracer.resources, given, found};
    this.passes.compute('rays', pass =>
      this.kernels(scene.features).dispatch(pass, bound, Math.ceil(rays.length / 64))
    );
    const words = new lib.Words(new Uint32Array(await lib.readBuffer(gpu, found)));
    gpu.retire(given, found);
    return rays.map((_, index) => {
      const hit = FOUND.read(words, index * FOUND.words);
      return {...hit, isMiss: hit.placement === lib.NO_ID, stage: RAY_STAGES[hit.stage]};
    });
  }

  refine = () => this.tracer.refine();
  settleTextures = async () => {};
  readStatistics = async () => ({illuminationBytes: this.tracer.bytes});
  release = () => this.tracer.release();

  destroy() {
    for (const part of [this.tracer, this.passes, this.views, this.settings]) part.destroy();
  }
}

const made = new WeakMap();

/** Settles the fields of a world about a focus. Returns the probe, with its frame. */
export async function probeOf(anari, world, {center = [0, 0, 0], radius = 4, ...renderer} = {}) {
  if (!made.has(anari)) {
    const createRuntime = lib.stagedRuntime(context => {
      context.scenes.streamer.pool.keepsWords = true;
      const newFrame = () => {
        const probe = new Probe(context, new DistanceFields(context, {pixelError: 0}));
        probe.radius = made.get(anari).radius;
        made.set(anari, probe);
        return probe;
      };
      return {newFrame};
    });
    anari.registerRenderer('fieldProbe', createRuntime, lumenOptions);
  }
  made.set(anari, {radius});
  const camera = {position: center, direction: [0, 0, -1]};
  const frame = frameDrawnBy(anari, 'fieldProbe', {world, camera, renderer, size: [8, 8]});
  await frame.settle();
  return Object.assign(made.get(anari), {frame});
}
