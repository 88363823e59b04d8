import {vec3} from '@math.gl/core';
import {areAlike} from '../gpu/index.ts';
import type {FrameJob, SceneTables} from '../shared/index.ts';
import type {Focus} from './job.ts';
import type {LumenState} from './parameters.ts';

/** In frames: what a running mean may span just after light has changed, while things move, and at rest. */
const MEMORY = {relit: 3, moving: 10, resting: 48};
/** Memory grows by this much a frame, so old light fades with a high power of its age. */
const GROWTH = 0.2;
/** In frames: how long the caches go on changing quickly after their cause. */
const AFTERMATH = 6;
/** In radii of the focus: a longer step of it is a cut. */
const LONGEST_STEP = 0.5;

/** Tells how long ago a world's light last changed, and so how much history may be kept. */
export class Unrest {
  /** Drawings since a light, the sky, a material or the set of objects changed. */
  lightAge = 0;
  isCut = true;
  /** Whether anything has moved, come or gone since the last drawing. */
  hasMoved = false;
  #motionAge = 0;
  #focus: Focus | undefined;
  #seen = {
    scene: undefined as SceneTables | undefined,
    version: 0,
    shapes: 0,
    settings: [] as unknown[]
  };

  get memory(): number {
    const {relit, moving, resting} = MEMORY;
    const afterMotion = Math.max(moving, GROWTH * this.#motionAge);
    return Math.min(Math.max(relit, GROWTH * this.lightAge), afterMotion, resting);
  }

  get isChanging(): boolean {
    return Math.min(this.lightAge, this.#motionAge) < AFTERMATH;
  }

  /** @param arrivalCount As a tracer's. */
  advance({scene, options}: FrameJob<LumenState>, focus: Focus, arrivalCount = 0): void {
    const {world} = scene;
    const seen = this.#seen;
    const changes = world.changesSince(seen.scene === scene ? seen.version : 0);
    const sky = scene.lights.skyWith(options);
    const settings = [
      sky,
      options.shadows,
      options.tracing,
      scene.surfaces.meshVersion,
      arrivalCount
    ];
    const isRelit =
      changes.lights || changes.materials || changes.topology || !areAlike(settings, seen.settings);
    this.lightAge = isRelit ? 0 : this.lightAge + 1;
    const shapes = scene.surfaces.shapeVersion;
    this.hasMoved = changes.transforms || changes.topology || shapes !== seen.shapes;
    this.#motionAge = this.hasMoved ? 0 : this.#motionAge + 1;
    const step = vec3.distance(focus.center, (this.#focus ?? focus).center);
    this.isCut = seen.scene !== scene || step > LONGEST_STEP * focus.radius;
    this.#focus = focus;
    this.#seen = {scene, version: world.version, shapes, settings};
  }
}
