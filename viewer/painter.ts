import type {ANARIDevice, ANARIWorld, FrameStatistics} from 'lumanari';
import {type Progress, showError} from './ui/page.ts';
import {showStatistics} from './ui/readouts.ts';
import type {View} from './view.ts';

/** More would delay the answer to a drag. */
const FRAMES_IN_FLIGHT = 2;
/** While meshes are built, a frame is followed by this many times its length of rest. */
const REST_WHILE_BUILDING = 4;
const LONGEST_REST_MILLISECONDS = 1000;
const STATISTICS_MILLISECONDS = 250;

function progressOf(statistics: FrameStatistics | undefined): Progress {
  const {pendingGeometryCount, buildProgress, pendingPageCount, refinementProgress} =
    statistics ?? {};
  if (pendingGeometryCount) return {label: 'Building meshes', share: buildProgress};
  if (pendingPageCount) return {label: 'Streaming'};
  return {label: 'Refining', share: refinementProgress ?? 0};
}

/** Draws views until they report that nothing is left to refine, and then leaves the GPU idle. */
export class Painter {
  readonly #anari: ANARIDevice;
  #inFlight = 0;
  #restsUntil = 0;
  #statisticsDue = 0;
  /** Until a world is built and streamed, it is drawn as it comes, and nothing waits for it. */
  #arrived: ANARIWorld | undefined;

  constructor(anari: ANARIDevice) {
    this.#anari = anari;
  }

  /** Call it every animation frame. Returns what is going on, if anything is. */
  paint(views: readonly View[]): Progress | undefined {
    for (const view of views) {
      const hasArrived = view.frame.state.world === this.#arrived;
      if (hasArrived && view.hasNewRenderer && !view.isPreparing) view.prepare().catch(showError);
    }
    const preparing = views.find(view => view.isPreparing);
    const progress = preparing ? {label: `Preparing ${preparing.subtype}`} : this.#refine(views);
    views[0].canvas.ariaBusy = `${progress !== undefined}`;
    return progress;
  }

  #refine(views: readonly View[]): Progress | undefined {
    const unfinished = views.filter(view => view.needsDrawing);
    const isResting = performance.now() < this.#restsUntil && views.every(view => view.statistics);
    if (unfinished.length > 0 && this.#inFlight < FRAMES_IN_FLIGHT && !isResting)
      this.#draw(unfinished, views[0]);

    const isBusy = unfinished.length > 0 || this.#inFlight > 0;
    return isBusy ? progressOf((unfinished[0] ?? views[0]).statistics) : undefined;
  }

  async #draw(views: View[], main: View): Promise<void> {
    const start = performance.now();
    const drawn = views.filter(view => {
      try {
        view.draw();
        return true;
      } catch (error) {
        showError(error);
        return false;
      }
    });
    this.#anari.device.submit();
    this.#inFlight++;
    const isBuilding = views.some(view => view.statistics?.pendingGeometryCount);
    const hasArrived = !isBuilding && views.every(view => view.statistics?.pendingPageCount === 0);
    this.#arrived = hasArrived ? main.frame.state.world : undefined;
    const {queue} = this.#anari.device.handle as GPUDevice;
    const reading = drawn.includes(main) && this.#readStatistics(main);
    await Promise.all([queue.onSubmittedWorkDone(), reading]).catch(showError);
    this.#inFlight--;

    // This leaves the build the cores that a software GPU would take.
    const end = performance.now();
    const rest = Math.min(REST_WHILE_BUILDING * (end - start), LONGEST_REST_MILLISECONDS);
    if (isBuilding) this.#restsUntil = end + rest;
  }

  async #readStatistics(view: View): Promise<void> {
    if (view.needsDrawing && performance.now() < this.#statisticsDue) return;
    this.#statisticsDue = performance.now() + STATISTICS_MILLISECONDS;
    showStatistics(await view.frame.readStatistics());
  }
}
