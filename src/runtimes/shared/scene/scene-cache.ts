import type {ANARIFrame, ClusterBuilds, CommittedWorld} from '../../../device/index.ts';
import {type Gpu, Heap, SharedCache} from '../../gpu/index.ts';
import {Deformer} from '../deformation/deformer.ts';
import {PageStreamer} from '../geometry/page-streamer.ts';
import {TextureStore} from '../textures/texture-store.ts';
import {FrameMotion} from './frame-motion.ts';
import {Scatter} from './scatter.ts';
import {type SceneStorage, SceneTables} from './scene-tables.ts';
import {type Budgets, SharedBudgets} from './shared-budgets.ts';

/** Pages keep this share of the geometry's budget, however much deformation takes. */
const LEAST_PAGE_SHARE = 1 / 4;

/** The worlds that a runtime's frames show, on the GPU. They share their meshes and images. */
export class SceneCache implements SceneStorage {
  readonly gpu: Gpu;
  readonly heap: Heap;
  readonly builds: ClusterBuilds;
  readonly streamer: PageStreamer;
  readonly deformer: Deformer;
  readonly scatter: Scatter;
  readonly textures: TextureStore;
  readonly #budgets = new SharedBudgets();
  readonly #byFrame = new Map<ANARIFrame, FrameMotion>();
  readonly #byWorld = new SharedCache(
    (world: CommittedWorld) => new SceneTables(this, world),
    tables => tables.free()
  );

  constructor(gpu: Gpu, builds: ClusterBuilds) {
    this.gpu = gpu;
    this.builds = builds;
    this.heap = new Heap(gpu, 'scene tables');
    this.streamer = new PageStreamer(gpu);
    this.deformer = new Deformer(gpu, this.heap, this.streamer);
    this.scatter = new Scatter(gpu, this.heap);
    this.textures = new TextureStore(gpu, this.heap);
  }

  /** Of pages, and of what deforms them. */
  get geometryBytes(): number {
    return this.streamer.pool.heap.usedBytes + this.deformer.usedBytes;
  }

  /** Brings a frame's world up to date, and records the uploads. Call it between passes. */
  update(frame: ANARIFrame, budgets: Budgets): SceneTables {
    return this.#update(frame, budgets, false);
  }

  /** As `update`, for a render: motion is measured from one of a frame's calls to its next. */
  beginFrame(frame: ANARIFrame, budgets: Budgets): SceneTables {
    return this.#update(frame, budgets, true);
  }

  /**
   * Until the returned function is called, a frame is waited for.
   *
   * @param view What asks the streamer for the frame's pages.
   */
  beginSettling(frame: ANARIFrame, view: object): () => void {
    const releaseBudgets = this.#budgets.beginSettling(frame);
    const releasePages = this.streamer.beginSettling(view);
    return () => {
      releaseBudgets();
      releasePages();
    };
  }

  release(frame: ANARIFrame): void {
    const motion = this.#byFrame.get(frame);
    if (!motion) return;
    this.#byFrame.delete(frame);
    this.#letGo(motion);
    this.#budgets.forget(frame);
    if (this.#byFrame.size > 0) return;
    // No frame is left whose next render would shrink the buffers.
    this.textures.setBudget(0);
    this.textures.update();
    this.heap.flush();
    this.streamer.update();
  }

  destroy(): void {
    for (const frame of this.#byFrame.keys()) this.release(frame);
    this.gpu.retire(this.heap, this.streamer, this.deformer, this.scatter, this.textures);
  }

  #update(frame: ANARIFrame, budgets: Budgets, isRendered: boolean): SceneTables {
    const world = frame.committedWorld;
    const before = this.#byFrame.get(frame);
    const motion =
      before?.scene.world === world
        ? before
        : new FrameMotion(this.heap, this.#byWorld.acquire(world));
    const {scene} = motion;
    this.#byFrame.set(frame, motion);
    const {geometryBudgetBytes, textureBudgetBytes} = this.#budgets.takeTurn(frame, budgets);
    this.#setPageBudget(geometryBudgetBytes);
    this.textures.setBudget(textureBudgetBytes);
    try {
      scene.update();
      if (isRendered) motion.advance();
    } catch (error) {
      scene.invalidate();
      throw error;
    } finally {
      // Only now, so that the meshes and images which both worlds have stay resident.
      if (before && before !== motion) this.#letGo(before);
    }
    // The update may have added rigs and poses.
    this.#setPageBudget(geometryBudgetBytes);
    scene.publish(motion);
    this.textures.update();
    this.heap.flush();
    this.scatter.flush();
    this.streamer.update();
    this.deformer.update();
    return scene;
  }

  #setPageBudget(geometryBudgetBytes: number): void {
    const left = geometryBudgetBytes - this.deformer.reserveBytes();
    this.streamer.setBudget(Math.max(left, Math.floor(geometryBudgetBytes * LEAST_PAGE_SHARE)));
  }

  #letGo(motion: FrameMotion): void {
    motion.free();
    this.#byWorld.release(motion.scene.world);
  }
}
