import {areAlike, merge} from '../gpu/index.ts';
import type {FrameJob, SceneTables, View} from '../shared/index.ts';
import type {RaytraceState} from './parameters.ts';
import type {FrameChanges} from './reconstruction/index.ts';

export interface Changes extends FrameChanges {
  /** It is another world altogether. */
  world: boolean;
  /** Its surfaces, their ids or their materials differ. */
  surfaces: boolean;
  any: boolean;
}

/** All that decides a camera's rays. Its depth range follows the scene, and does not. */
function raysOf(view: View): unknown[] {
  const {origin, size, forward, imageCorner, imagePerX, imagePerY, perspective} = view;
  const lens = [view.near, view.far, view.apertureRadius, view.focusDistance];
  return [origin, size, forward, imageCorner, imagePerX, imagePerY, perspective, lens];
}

/** Tells what makes a frame's paths differ from its last ones. A commit of the same values does not. */
export class ChangeTracker {
  #scene: SceneTables | undefined;
  #worldVersion = 0;
  #rays: unknown[] = [];
  #settings: unknown[] = [];

  /** @param placements Whether rays may hit otherwise than they did. */
  take(
    {scene, options}: FrameJob<RaytraceState>,
    view: View,
    textureVersion: number,
    placements: boolean
  ): Changes {
    const isSameWorld = scene === this.#scene;
    const edits = scene.world.changesSince(isSameWorld ? this.#worldVersion : 0);
    const {background, ambientColor, ambientRadiance, maxBounces, shadows} = options;
    const tiles = scene.features.HAS_IMAGES && textureVersion;
    const rays = raysOf(view);
    const settings = [background, ambientColor, ambientRadiance, maxBounces, shadows, tiles];
    const changes = {
      view: !areAlike(rays, this.#rays),
      placements,
      shading: !areAlike(settings, this.#settings) || edits.materials || edits.lights,
      world: !isSameWorld,
      surfaces: edits.topology || edits.materials || edits.dirtySurfaces.length > 0
    };
    this.#scene = scene;
    this.#worldVersion = scene.world.version;
    this.#rays = rays;
    this.#settings = settings;
    return merge(changes, {any: Object.values(changes).includes(true)});
  }
}
