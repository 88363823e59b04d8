// What others need of a loaded JSON scene, without the code that loads one.

import type {ANARIObject, ANARIWorld} from 'lumanari';
import type {Clip} from '../animation/clip.ts';
import type {Scene} from '../create-scene.ts';
import type {ModelFile} from '../input/model-file.ts';
import type {LoadOptions} from '../load-scene.ts';
import type {Player} from './animation/player.ts';
import type {Build} from './build/builder.ts';
import type {SceneDescription} from './format/description.ts';
import type {ResourceLoader} from './resources.ts';

/** A scene that was loaded from a description. Its `world` stays, and the rest follows `apply`. */
export interface DescribedScene extends Scene {
  /** A copy of the last good one. */
  readonly description: SceneDescription;
  /** What a player should start with. The clips keep to their own speed and way of looping. */
  readonly playback: {clip: Clip | undefined; time: number; playing: boolean};
  /**
   * Makes the scene what a description says, committing only the objects that differ from it.
   * Resolves to those and the new ones. A fault rejects with a `SceneError`, and changes nothing.
   * A later call aborts this one.
   *
   * @example
   * editor.onchange = () => scene.apply(editor.value).catch(showError);
   */
  apply(description: string | object, options?: {signal?: AbortSignal}): Promise<ANARIObject[]>;
}

/** What saving needs to know. */
export interface Loaded {
  build: Build;
  player: Player;
  loader: ResourceLoader;
  file: ModelFile;
  options: LoadOptions;
}

export const loadedScenes = new WeakMap<ANARIWorld, Loaded>();

export function isDescribedScene(scene: Scene): scene is DescribedScene {
  return 'apply' in scene;
}
