import type {ANARIDevice, ANARIObject} from 'lumanari';
import {
  type DescribedScene,
  formatScene,
  isDescribedScene,
  type LoadOptions,
  loadScene,
  type Scene
} from 'lumanari/scene';
import {type Source, stemOf} from './sources.ts';

/** A JSON scene that shows a model, and the options with which that finds it. */
function sceneAround(source: Source, options: LoadOptions) {
  const url = typeof source === 'string' ? new URL(source, location.href) : undefined;
  const isBeside = url?.pathname.startsWith('/');
  const reference = url && (isBeside ? url.pathname.replace(/.*\//, '') + url.search : url.href);
  const {smoothNormals} = options;
  const model = {
    source: reference ?? (source as File).name.split('/').map(encodeURIComponent).join('/'),
    ...(smoothNormals && {smoothNormals})
  };
  return {
    text: formatScene({
      version: 1,
      models: {model},
      instances: [{'@@id': 'model', model: 'model'}]
    }),
    options: {...options, base: isBeside ? url : undefined}
  };
}

/** A scene that the user has opened, with its description as text. */
export class Opened {
  readonly source: Source;
  /** The first good edit of a model replaces it by a JSON scene that names it. */
  scene: Scene;
  readonly #anari: ANARIDevice;
  readonly #options: LoadOptions;
  #around: Promise<Scene> | undefined;

  constructor(anari: ANARIDevice, source: Source, scene: Scene, options: LoadOptions) {
    this.source = source;
    this.scene = scene;
    this.#anari = anari;
    this.#options = options;
  }

  get textName(): string {
    return `${stemOf(this.source)}.json`;
  }

  get text(): string {
    const {scene, source} = this;
    return isDescribedScene(scene)
      ? formatScene(scene.description)
      : sceneAround(source, this.#options).text;
  }

  /** Resolves to the objects that changed. A bad text rejects, and changes nothing. */
  async apply(text: string): Promise<ANARIObject[]> {
    if (isDescribedScene(this.scene)) return this.scene.apply(text);
    this.#around ??= loadScene(
      this.#anari,
      {version: 1},
      sceneAround(this.source, this.#options).options
    );
    const around = (await this.#around) as DescribedScene;
    const changed = await around.apply(text);
    this.scene = around;
    return changed;
  }
}
