import type {ANARIArray, ANARIDevice, ANARIObject} from 'lumanari';
import {
  type DescribedScene,
  formatScene,
  isDescribedScene,
  type LoadOptions,
  loadEnvironment,
  loadScene,
  type Scene
} from 'lumanari/scene';
import {only, type Settings} from './settings.ts';
import {type Source, sceneAround, stemOf, titleOf} from './sources.ts';
import {type Progress, showError} from './ui/page.ts';
import {mebibytes} from './ui/readouts.ts';

const READING_OPTIONS = ['smoothNormals', 'allowOutsideFolder', 'allowNetwork'];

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

/** Reads one scene and one environment at a time. It reports its own failures. */
export class Loader {
  readonly #anari: ANARIDevice;
  readonly #options: LoadOptions;
  readonly #running = new Map<string, {controller: AbortController; progress: Progress}>();

  constructor(anari: ANARIDevice, settings: Settings) {
    this.#anari = anari;
    this.#options = only(settings, READING_OPTIONS);
  }

  get progress(): Progress | undefined {
    return [...this.#running.values()][0]?.progress;
  }

  open(source: Source, files?: File[]): Promise<Opened | undefined> {
    const options = {...this.#options, files};
    return this.#read('scene', source, async control => {
      const scene = await loadScene(this.#anari, source, {...options, ...control});
      if (!scene.bounds && !isDescribedScene(scene))
        throw new Error(`${titleOf(source)} has no triangles to draw.`);
      return new Opened(this.#anari, source, scene, options);
    });
  }

  openEnvironment(source: Source): Promise<ANARIArray | undefined> {
    return this.#read('environment', source, control =>
      loadEnvironment(this.#anari, source, control)
    );
  }

  /** Undefined if it fails, or another of its kind takes over. */
  async #read<Result>(
    kind: string,
    source: Source,
    read: (control: LoadOptions) => Promise<Result>
  ) {
    const label = `Loading ${titleOf(source)}`;
    const running = {controller: new AbortController(), progress: {label} as Progress};
    const {signal} = running.controller;
    this.#running.get(kind)?.controller.abort();
    this.#running.set(kind, running);
    const onProgress = (bytes: number, size: number | undefined) => {
      running.progress = {label: `${label} · ${mebibytes(bytes)}`, share: size && bytes / size};
    };
    const result = await read({signal, onProgress}).catch(error => {
      if (!signal.aborted) showError(error);
      return undefined;
    });
    if (signal.aborted) return undefined;
    this.#running.delete(kind);
    return result;
  }
}
