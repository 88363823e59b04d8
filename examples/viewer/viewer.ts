import type {ANARICamera, ANARIDevice, ANARIFrame, PickResult, RendererParameters} from 'lumanari';
import {FOVY, type Scene} from '../scenes/field.ts';
import {Orbit} from './orbit.ts';
import {showBuilding, showFailure, showStatistics} from './page.ts';

export interface RestingFrames {
  traced: number;
  jittered: number;
}

/** While meshes are built, a frame is followed by this many times its length of rest. */
const REST_WHILE_BUILDING = 4;
const LONGEST_REST_MILLISECONDS = 1000;

/** Draws a scene while anything changes, lets it sharpen, and then leaves the GPU idle. */
export class Viewer {
  readonly #anari: ANARIDevice;
  readonly #canvas: HTMLCanvasElement;
  readonly #orbit: Orbit;
  readonly #camera: ANARICamera;
  readonly #restingFrames: RestingFrames;
  readonly #frame: ANARIFrame;
  #lastView = '';
  #needsFrame = true;
  #needsSettling = true;
  #isSettling = false;
  #isBuilding = false;
  #isResting = false;
  #isReadingStatistics = false;
  #areStatisticsStale = false;

  constructor(anari: ANARIDevice, canvas: HTMLCanvasElement, restingFrames: RestingFrames) {
    this.#restingFrames = restingFrames;
    this.#anari = anari;
    this.#canvas = canvas;
    this.#orbit = new Orbit(canvas);
    this.#camera = anari.newCamera('perspective', {fovy: FOVY});
    this.#frame = anari.newFrame({
      world: anari.newWorld(),
      camera: this.#camera,
      renderer: anari.newRenderer('nanite')
    });
    this.#schedule();
  }

  show({world, viewpoint}: Scene): void {
    this.#frame.setParameter('world', world).commitParameters();
    this.#orbit.viewpoint = viewpoint;
    this.#invalidate();
  }

  configure(subtype: string, parameters: RendererParameters): void {
    const {renderer} = this.#frame.state;
    if (renderer.subtype === subtype) renderer.setParameters(parameters).commitParameters();
    else
      this.#frame
        .setParameter('renderer', this.#anari.newRenderer(subtype, parameters))
        .commitParameters();
    this.#invalidate();
  }

  /** At fractions of the canvas from its top left. */
  pick(x: number, y: number): Promise<PickResult | null> {
    const [width, height] = this.#frame.size;
    return this.#frame.pick(x * width, y * height);
  }

  #invalidate(): void {
    this.#needsFrame = true;
    this.#needsSettling = true;
    this.#canvas.ariaBusy = 'true';
  }

  #schedule(): void {
    requestAnimationFrame(() => {
      try {
        this.#update();
        this.#schedule();
      } catch (error) {
        showFailure(error);
      }
    });
  }

  #update(): void {
    const {viewpoint} = this.#orbit;
    const view = JSON.stringify([viewpoint, this.#frame.size]);
    if (view !== this.#lastView) {
      this.#lastView = view;
      this.#camera.setParameters(viewpoint).commitParameters();
      this.#invalidate();
    }
    if (this.#needsFrame) this.#draw();
    else if (this.#needsSettling && !this.#isSettling && !this.#isBuilding)
      this.#settle().catch(showFailure);
    if (this.#areStatisticsStale && !this.#isReadingStatistics)
      this.#readStatistics().catch(showFailure);
  }

  #draw(): void {
    const {pendingGeometryCount = 0} = this.#frame.render();
    this.#anari.device.submit();
    this.#needsFrame = false;
    this.#isBuilding = pendingGeometryCount > 0;
    if (this.#isBuilding && !this.#isResting) this.#redrawAfterRest();
    showBuilding(pendingGeometryCount);
    this.#areStatisticsStale = true;
  }

  #finished(): Promise<unknown> {
    return (this.#anari.device.handle as GPUDevice).queue.onSubmittedWorkDone();
  }

  /** Shows meshes as they are built, and leaves the build the cores that a software GPU would take. */
  async #redrawAfterRest(): Promise<void> {
    this.#isResting = true;
    const start = performance.now();
    await this.#finished();
    const rest = Math.min(
      REST_WHILE_BUILDING * (performance.now() - start),
      LONGEST_REST_MILLISECONDS
    );
    await new Promise(resolve => setTimeout(resolve, rest));
    this.#isResting = false;
    this.#needsFrame = true;
  }

  async #settle(): Promise<void> {
    this.#needsSettling = false;
    this.#isSettling = true;
    await this.#frame.settle();
    await this.#readStatistics();
    for (let left = this.#framesToAccumulate(); left > 0; left--) {
      await new Promise(requestAnimationFrame);
      if (this.#needsSettling) break;
      this.#draw();
      // Frames that queued up would delay the answer to the next drag.
      await this.#finished();
    }
    this.#isSettling = false;
    this.#canvas.ariaBusy = `${this.#needsSettling}`;
  }

  #framesToAccumulate(): number {
    const state: Record<string, unknown> = this.#frame.state.renderer.state;
    if (state.samplesPerPixel) return this.#restingFrames.traced;
    return state.temporalAntialiasing ? this.#restingFrames.jittered : 0;
  }

  async #readStatistics(): Promise<void> {
    this.#isReadingStatistics = true;
    this.#areStatisticsStale = false;
    showStatistics(await this.#frame.readStatistics());
    this.#isReadingStatistics = false;
  }
}
