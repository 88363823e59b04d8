import type {ANARIArray, ANARIDevice} from 'lumanari';
import {isDescribedScene, type LoadOptions, loadEnvironment, loadScene} from 'lumanari/scene';
import {Opened} from './opened.ts';
import {only, type Settings} from './settings.ts';
import {type Source, titleOf} from './sources.ts';
import {type Progress, showError} from './ui/page.ts';
import {mebibytes} from './ui/readouts.ts';

const READING_OPTIONS = ['smoothNormals', 'allowOutsideFolder', 'allowNetwork'];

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
