import type {Tile} from '../../../index.ts';

export type Statistics = Tile['statistics'];

/** Work adds up over the tiles. The rest describes the scene, or what is resident at the end. */
export function addStatistics(earlier: Statistics | undefined, tile: Statistics): Statistics {
  if (!earlier) return tile;
  const stageMilliseconds = {...earlier.stageMilliseconds};
  for (const [stage, time] of Object.entries(tile.stageMilliseconds)) {
    stageMilliseconds[stage] = (stageMilliseconds[stage] ?? 0) + time;
  }
  return {
    ...tile,
    drawCount: earlier.drawCount + tile.drawCount,
    drawnTriangleCount: earlier.drawnTriangleCount + tile.drawnTriangleCount,
    drawnClusterCount: earlier.drawnClusterCount + tile.drawnClusterCount,
    hardwareTriangleCount: earlier.hardwareTriangleCount + tile.hardwareTriangleCount,
    pixelError: Math.max(earlier.pixelError, tile.pixelError),
    gpuMilliseconds: tile.gpuMilliseconds && tile.gpuMilliseconds + (earlier.gpuMilliseconds ?? 0),
    stageMilliseconds
  };
}

/** Adds up the seconds that the steps of a run take. */
export class Stopwatch {
  /** `start` is what came before this stopwatch: starting Node, and loading the code. */
  readonly #seconds: Record<string, number> = {start: performance.now() / 1000};

  /** Steps may overlap, so they need not add up to `total`. */
  get seconds(): Record<string, number> {
    return {...this.#seconds, total: performance.now() / 1000};
  }

  async time<Result>(step: string, work: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const result = await work();
    this.#seconds[step] = (this.#seconds[step] ?? 0) + (performance.now() - start) / 1000;
    return result;
  }
}
