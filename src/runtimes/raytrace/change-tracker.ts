import type {SceneTables, View} from '../shared/index.ts';
import type {RaytraceState} from './parameters.ts';
import type {FrameChanges} from './reconstruction/index.ts';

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
  #rays = '';
  #shading = '';

  /** `isRestyled` is whether the world's surfaces or materials have changed. */
  take(
    scene: SceneTables,
    view: View,
    options: RaytraceState,
    textureVersion: number
  ): Omit<FrameChanges, 'placements'> & {isRestyled: boolean} {
    const world = scene.world.changesSince(scene === this.#scene ? this.#worldVersion : 0);
    const {background, ambientColor, ambientRadiance, maxBounces, shadows} = options;
    const rays = raysOf(view).join();
    const shading = [
      background,
      ambientColor,
      ambientRadiance,
      maxBounces,
      shadows,
      textureVersion
    ].join();
    const isRestyled = world.topology || world.materials || world.dirtySurfaces.length > 0;
    const changes = {
      view: rays !== this.#rays,
      shading: shading !== this.#shading || world.materials || world.lights,
      isRestyled
    };
    this.#scene = scene;
    this.#worldVersion = scene.world.version;
    this.#rays = rays;
    this.#shading = shading;
    return changes;
  }
}
