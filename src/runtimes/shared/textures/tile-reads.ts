import type {Texels} from '../../../clusters/image-filter.ts';
import type {Gpu} from '../../gpu/index.ts';
import type {PooledImage, Tile} from './pooled-image.ts';

const MAX_READS = 32;
/** Tiles that are read or being read, and not yet uploaded. */
const MAX_WAITING = 256;
/** After this many failures in a row, an image's other tiles wait for the retry too. */
const MAX_STREAK = 64;
const FIRST_RETRY_MILLISECONDS = 1000;
const LAST_RETRY_MILLISECONDS = 30_000;

interface Failures {
  tiles: Set<Tile>;
  streak: number;
  retryTime: number;
  delay: number;
}

/** Reads missing tiles in order, a few at a time, and holds them until they are uploaded. */
export class TileReads {
  readonly #gpu: Gpu;
  readonly #reading = new Map<Tile, AbortController>();
  readonly #arrived = new Map<Tile, Texels>();
  readonly #failures = new WeakMap<PooledImage, Failures>();
  #missing = new Set<Tile>();
  #listeners: (() => void)[] = [];

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  /** Replaces the tiles to read, and gives up those that are no longer among them. */
  want(tiles: readonly Tile[]): void {
    this.#missing = new Set(tiles);
    for (const [tile, controller] of this.#reading) {
      if (this.#missing.has(tile)) continue;
      this.#reading.delete(tile);
      controller.abort();
    }
    for (const tile of this.#arrived.keys()) {
      if (!this.#missing.has(tile)) this.#arrived.delete(tile);
    }
    this.#advance();
  }

  /** Hands over the most urgent of the tiles that have arrived. */
  take(count: number): [Tile, Texels][] {
    const taken: [Tile, Texels][] = [];
    for (const tile of this.#missing) {
      if (taken.length === count || this.#arrived.size === 0) break;
      const texels = this.#arrived.get(tile);
      if (!texels) continue;
      taken.push([tile, texels]);
      this.#arrived.delete(tile);
      this.#missing.delete(tile);
    }
    this.#advance();
    return taken;
  }

  /** Gives the tiles that have failed another try at once, and returns all that are missing. */
  retry(): Tile[] {
    for (const {image} of this.#missing) {
      const failures = this.#failures.get(image);
      if (failures) failures.retryTime = 0;
    }
    this.#advance();
    return [...this.#missing];
  }

  /** Whether a tile is still to come: it is wanted, and has neither been taken nor failed. */
  isPending(tile: Tile): boolean {
    return this.#missing.has(tile) && (this.#isStarted(tile) || !this.#isHeldBack(tile));
  }

  /** Resolves when there is something to take, or anything else has changed. */
  async progress(): Promise<void> {
    if (this.#arrived.size > 0 || this.#reading.size === 0) return;
    await new Promise<void>(resolve => this.#listeners.push(resolve));
  }

  #isStarted(tile: Tile): boolean {
    return this.#reading.has(tile) || this.#arrived.has(tile);
  }

  #isHeldBack(tile: Tile): boolean {
    const failures = this.#failures.get(tile.image);
    return failures !== undefined && (failures.tiles.has(tile) || failures.streak >= MAX_STREAK);
  }

  #advance(): void {
    const now = performance.now();
    for (const tile of this.#missing) {
      const readCount = this.#reading.size;
      if (readCount === MAX_READS || readCount + this.#arrived.size === MAX_WAITING) break;
      const failures = this.#failures.get(tile.image);
      if (failures && failures.retryTime <= now) {
        const delay = Math.min(2 * failures.delay, LAST_RETRY_MILLISECONDS);
        Object.assign(failures, {tiles: new Set(), streak: 0, retryTime: Infinity, delay});
      }
      if (!this.#isStarted(tile) && !this.#isHeldBack(tile)) this.#read(tile);
    }
    for (const listener of this.#listeners.splice(0)) listener();
  }

  async #read(tile: Tile): Promise<void> {
    const controller = new AbortController();
    const {image} = tile;
    this.#reading.set(tile, controller);
    try {
      const texels = await image.source.readTile(tile.index, controller.signal);
      if (controller.signal.aborted) return;
      this.#arrived.set(tile, texels);
      const failures = this.#failures.get(image);
      if (failures) Object.assign(failures, {streak: 0, delay: FIRST_RETRY_MILLISECONDS});
    } catch (error) {
      if (controller.signal.aborted) return;
      this.#noteFailure(tile, error);
    }
    this.#reading.delete(tile);
    this.#advance();
  }

  #noteFailure(tile: Tile, error: unknown): void {
    const {image} = tile;
    let failures = this.#failures.get(image);
    if (!failures) {
      failures = {
        tiles: new Set(),
        streak: 0,
        retryTime: Infinity,
        delay: FIRST_RETRY_MILLISECONDS
      };
      this.#failures.set(image, failures);
      const cause = error instanceof Error ? error.message : String(error);
      const message = `${image.sampler} is drawn coarser, as tiles of its image cannot be read: ${cause}`;
      this.#gpu.report({severity: 'warning', message, object: image.sampler});
    }
    failures.tiles.add(tile);
    failures.streak++;
    failures.retryTime = performance.now() + failures.delay;
  }
}
