import {
  type ChangeSet,
  type ClusterBuilds,
  type CommittedWorld,
  mergeSpans,
  type Span
} from '../../../device/index.ts';
import {type Gpu, type Heap, type Resources, Uniform} from '../../gpu/index.ts';
import type {poolBindings} from '../geometry/cluster-source.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import type {TextureStore, textureBindings} from '../textures/texture-store.ts';
import {lowParts} from '../view/view-buffer.ts';
import {LIGHT, LIGHT_KINDS, PLACEMENT, SCENE, type sceneBindings} from './layouts.ts';
import {MaterialTable} from './material-table.ts';
import {packPlacements} from './pack-placements.ts';
import {SurfaceTable} from './surface-table.ts';
import {Table} from './table.ts';

/** What the worlds of one runtime share. */
export interface SceneStorage {
  gpu: Gpu;
  heap: Heap;
  builds: ClusterBuilds;
  streamer: PageStreamer;
  textures: TextureStore;
}

type SceneResources = Resources<
  typeof sceneBindings & typeof poolBindings & typeof textureBindings
>;

/** One committed world on the GPU. */
export class SceneTables {
  readonly world: CommittedWorld;
  readonly surfaces: SurfaceTable;
  /** The radiance of the world's ambient lights. */
  ambient = [0, 0, 0];
  readonly #storage: SceneStorage;
  readonly #placements: Table;
  readonly #materials: MaterialTable;
  readonly #lights: Table;
  readonly #addresses;
  #lightCount = 0;
  #version = 0;

  constructor(storage: SceneStorage, world: CommittedWorld) {
    const {gpu, heap, builds, streamer, textures} = storage;
    this.world = world;
    this.#storage = storage;
    this.surfaces = new SurfaceTable(heap, builds, streamer);
    this.#placements = new Table(heap, PLACEMENT);
    this.#materials = new MaterialTable(gpu, heap, textures);
    this.#lights = new Table(heap, LIGHT);
    this.#addresses = new Uniform(gpu, SCENE);
  }

  /** A new object each time, for this frame: the buffers move as they grow. */
  get resources(): SceneResources {
    const {heap, streamer, textures} = this.#storage;
    return {
      scene: this.#addresses.buffer,
      tables: heap.buffer,
      pool: streamer.pool.heap.buffer,
      ...textures.resources
    };
  }

  /** Writes what has changed since the last call into the heap. */
  update(): void {
    const {world} = this;
    if (world.version === this.#version && !this.surfaces.isStale) return;
    const changes = world.changesSince(this.#version);
    // If anything below throws, the next call starts afresh.
    this.#version = 0;

    const hasMoved = this.#placements.reserve(world.layout.placementCount);
    let shifted: Span[] = [];
    if (changes.topology || this.surfaces.isStale) shifted = this.surfaces.update(world.layout);
    else this.surfaces.restyle(world.layout, changes.dirtySurfaces);
    this.#writePlacements(hasMoved ? [{first: 0, count: Infinity}] : shifted, changes);
    if (changes.materials) this.#materials.update(world.layout.materials, changes.dirtyMaterials);
    if (changes.lights) this.#writeLights();

    this.#addresses.write({
      placements: this.#placements.address,
      placementCount: world.layout.placementCount,
      surfaces: this.surfaces.address,
      materials: this.#materials.address,
      lights: this.#lights.address,
      lightCount: this.#lightCount
    });
    this.#version = world.version;
  }

  free(): void {
    for (const table of [this.surfaces, this.#placements, this.#materials, this.#lights])
      table.free();
    this.#storage.gpu.retire(this.#addresses);
  }

  #writePlacements(more: Span[], {dirtyPlacements}: ChangeSet): void {
    const {layout} = this.world;
    for (const span of mergeSpans([...dirtyPlacements, ...more], layout.placementCount)) {
      const words = packPlacements(layout, span, surface => this.surfaces.originOf(surface));
      this.#placements.write(span.first, words);
    }
  }

  #writeLights(): void {
    const {lights} = this.world;
    const ambient = lights.filter(({kind}) => kind === 'ambient');
    this.ambient = [0, 1, 2].map(channel =>
      ambient.reduce((sum, {emission}) => sum + emission[channel], 0)
    );
    const rows = lights
      .filter(({kind}) => kind !== 'ambient')
      .map(light => ({
        ...light,
        kind: LIGHT_KINDS.indexOf(light.kind),
        positionHigh: light.position,
        positionLow: lowParts(light.position),
        outerCosine: Math.cos(light.outerAngle),
        innerCosine: Math.cos(light.innerAngle)
      }));
    this.#lightCount = rows.length;
    this.#lights.reserve(rows.length);
    this.#lights.write(0, LIGHT.pack(rows));
  }
}
