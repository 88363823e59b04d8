import {ANARIObject} from 'lumanari';
import type {Clip} from '../animation/clip.ts';
import type {Scene, Variant} from '../create-scene.ts';

function objectsUnder(roots: readonly ANARIObject[]): Set<ANARIObject> {
  const found = new Set(roots);
  for (const object of found) {
    for (const value of Object.values(object.getParameters())) {
      const items = Array.isArray(value) && value[0] instanceof ANARIObject ? value : [value];
      for (const item of items) if (item instanceof ANARIObject) found.add(item);
    }
  }
  return found;
}

/** A model of a scene. It tells the scene's own commits to it from the application's. */
export class PosedModel {
  readonly scene: Scene;
  readonly #objects: ANARIObject[];
  #expectedVersions: number;
  #variant: Variant | undefined;
  #clip: Clip | undefined;

  constructor(scene: Scene) {
    this.scene = scene;
    const named = Array.from(scene.objects, ({object}) => object);
    this.#objects = [...objectsUnder([scene.world, ...scene.cameras, ...named])];
    this.#expectedVersions = this.#versions;
  }

  /** Whether it has come to differ from its file. */
  get isEdited(): boolean {
    return this.#versions !== this.#expectedVersions;
  }

  /** With no clip, it is at rest. */
  pose(variant: Variant | undefined, clip: Clip | undefined, seconds: number): void {
    if (!clip && !this.#clip && variant === this.#variant) return;
    const before = this.#versions;
    if (!variant) this.#variant?.reset();
    else if (variant !== this.#variant) variant.apply();
    if (clip !== this.#clip) this.#clip?.reset();
    clip?.setTime(seconds);
    this.#variant = variant;
    this.#clip = clip;
    this.#expectedVersions += this.#versions - before;
  }

  get #versions(): number {
    return this.#objects.reduce((sum, {version}) => sum + version, 0);
  }
}
