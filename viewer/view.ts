import type {CanvasContext} from '@luma.gl/core';
import type {ANARICamera, ANARIDevice, ANARIFrame, ANARIWorld, FrameStatistics} from 'lumanari';
import {ownSettings, type Settings} from './settings.ts';

/** One canvas, and the renderer that draws into it. */
export class View {
  readonly frame: ANARIFrame;
  readonly canvas: HTMLCanvasElement;
  subtype: string;
  /** Of the last drawing. Unset from any change until the next. */
  statistics: FrameStatistics | undefined;
  readonly #anari: ANARIDevice;
  /** Each renderer keeps its own while another is shown. */
  readonly #settings = new Map<string, Settings>();
  #presets: Settings = {};
  #appliedSettings = '';
  #drawnSize = '';
  #drawnSubtype = '';
  #preparing: AbortController | undefined;

  constructor(anari: ANARIDevice, canvasContext: CanvasContext, subtype: string) {
    this.#anari = anari;
    this.canvas = canvasContext.canvas as HTMLCanvasElement;
    this.subtype = subtype;
    this.frame = anari.newFrame({
      world: anari.newWorld(),
      camera: anari.newCamera('perspective'),
      renderer: anari.newRenderer(subtype),
      canvasContext
    });
  }

  /** Those of the present renderer, to be edited in place before `configure`. */
  get settings(): Settings {
    const {subtype} = this;
    const settings =
      this.#settings.get(subtype) ?? ownSettings(this.#anari, subtype, this.#presets);
    this.#settings.set(subtype, settings);
    return settings;
  }

  get needsDrawing(): boolean {
    const {statistics, frame} = this;
    return (
      !statistics || (statistics.refinementProgress ?? 1) < 1 || this.#drawnSize !== `${frame.size}`
    );
  }

  get hasNewRenderer(): boolean {
    return this.#drawnSubtype !== this.frame.state.renderer.subtype;
  }

  get isPreparing(): boolean {
    return this.#preparing !== undefined;
  }

  /** Starts every renderer afresh, from those of these settings that it has. */
  preset(settings: Settings): void {
    this.#presets = settings;
    this.#settings.clear();
  }

  /** Takes up `subtype` and `settings`. A bad value throws, and leaves the last good ones in force. */
  configure(picture: Settings): void {
    const {frame, subtype} = this;
    const parameters = {...picture, ...this.settings};
    const key = JSON.stringify([subtype, parameters]);
    if (key === this.#appliedSettings) return;
    this.#appliedSettings = key;
    this.invalidate();
    if (frame.state.renderer.subtype !== subtype)
      frame.setParameter('renderer', this.#anari.newRenderer(subtype)).commitParameters();
    const {renderer} = frame.state;
    for (const name of this.#anari.getObjectInfo('renderer', subtype).parameters ?? [])
      renderer.setParameter(name, parameters[name]);
    renderer.commitParameters();
  }

  show(world: ANARIWorld, camera: ANARICamera): void {
    const {state} = this.frame;
    if (state.world === world && state.camera === camera) return;
    if (state.world !== world) this.#preparing?.abort();
    this.frame.setParameters({world, camera}).commitParameters();
    this.invalidate();
  }

  /** The same canvas on a new graphics device, which has compiled nothing yet. */
  presentTo(canvasContext: CanvasContext): void {
    this.frame.setParameter('canvasContext', canvasContext).commitParameters();
    this.#drawnSubtype = '';
    this.invalidate();
  }

  invalidate(): void {
    this.statistics = undefined;
  }

  /** Compiles the renderer's shaders in the background. A first `draw` would stall the browser. */
  async prepare(): Promise<void> {
    this.#preparing = new AbortController();
    const {signal} = this.#preparing;
    try {
      await this.frame.settle({signal});
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#preparing = undefined;
      this.#drawnSubtype = this.frame.state.renderer.subtype;
    }
  }

  destroy(): void {
    this.#preparing?.abort();
    this.frame.destroy();
  }

  /** A renderer that throws is left alone until something changes. */
  draw(): void {
    this.#drawnSize = `${this.frame.size}`;
    this.#drawnSubtype = this.frame.state.renderer.subtype;
    this.statistics = {surfaceCount: 0, instanceCount: 0, triangleCount: 0, drawCount: 0};
    this.statistics = this.frame.render();
  }
}
