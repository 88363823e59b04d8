import {
  type ChangeSet,
  type ClusterBuilds,
  type CommittedWorld,
  mergeSpans,
  type Span
} from '../../../device/index.ts';
import {
  combine,
  type Features,
  type Gpu,
  type Heap,
  type Resources,
  Uniform
} from '../../gpu/index.ts';
import type {Deformer} from '../deformation/deformer.ts';
import type {poolBindings} from '../geometry/cluster-source.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import {LightTable} from '../lighting/light-table.ts';
import {MaterialTable} from '../materials/material-table.ts';
import type {TextureStore, textureBindings} from '../textures/texture-store.ts';
import {AttributeTable} from './attribute-table.ts';
import type {FrameMotion} from './frame-motion.ts';
import {PLACEMENT, SCENE, type sceneBindings} from './layouts.ts';
import {type PlacementSources, packPlacements} from './pack-placements.ts';
import type {Scatter} from './scatter.ts';
import {SurfaceTable} from './surface-table.ts';
import {Table} from './table.ts';

/** Where more spans of placements than this have changed, those shorter than it are uploaded together. */
const SCATTERED_SPANS = 32;

/** What the worlds of one runtime share. */
export interface SceneStorage {
  gpu: Gpu;
  heap: Heap;
  builds: ClusterBuilds;
  streamer: PageStreamer;
  deformer: Deformer;
  scatter: Scatter;
  textures: TextureStore;
}

type SceneResources = Resources<
  typeof sceneBindings & typeof poolBindings & typeof textureBindings
>;

/** One committed world on the GPU. */
export class SceneTables {
  readonly world: CommittedWorld;
  readonly surfaces: SurfaceTable;
  readonly materials: MaterialTable;
  readonly lights: LightTable;
  /** What shaders may leave out for this world. Replaced when that changes. */
  features: Features = {};
  readonly #storage: SceneStorage;
  readonly #attributes: AttributeTable;
  readonly #placements: Table;
  readonly #addresses;
  #version = 0;

  constructor(storage: SceneStorage, world: CommittedWorld) {
    const {gpu, heap, textures} = storage;
    this.world = world;
    this.#storage = storage;
    this.#attributes = new AttributeTable(heap);
    this.surfaces = new SurfaceTable(storage, this.#attributes);
    this.#placements = new Table(heap, PLACEMENT);
    this.materials = new MaterialTable(gpu, heap, textures);
    this.lights = new LightTable(storage);
    this.#addresses = new Uniform(gpu, SCENE);
  }

  /** For this frame: the buffers move as they grow. */
  get resources(): SceneResources {
    const {heap, streamer, textures} = this.#storage;
    const own = {
      scene: this.#addresses.buffer,
      tables: heap.buffer,
      pool: streamer.pool.heap.buffer
    };
    return combine(own, textures.resources);
  }

  /** Writes what has changed since the last call into the heap. */
  update(): void {
    const {world} = this;
    if (world.version === this.#version && !this.surfaces.isStale) return;
    const changes = world.changesSince(this.#version);

    const hasMoved = this.#placements.reserve(world.layout.placementCount);
    const isRestyled =
      !changes.topology &&
      !this.surfaces.isStale &&
      this.surfaces.restyle(world.layout, changes.dirtySurfaces);
    const shifted = isRestyled ? [] : this.surfaces.update(world.layout, changes.dirtySurfaces);
    const all = [{first: 0, count: world.layout.placementCount}];
    this.#writePlacements(hasMoved ? all : shifted, changes);
    if (changes.materials) this.materials.update(world.layout.materials, changes.dirtyMaterials);
    if (changes.lights) this.lights.update(world.lights);

    const features = {
      ...this.surfaces.features,
      HAS_ATTRIBUTES: !this.#attributes.isEmpty,
      ...this.materials.features,
      ...this.lights.features
    };
    const isChanged = Object.entries(features).some(([flag, isOn]) => this.features[flag] !== isOn);
    if (isChanged) this.features = features;
    this.#version = world.version;
  }

  /** Drops what is still to be written, and has the next update start afresh, as after an error. */
  invalidate(): void {
    this.#version = 0;
    this.#storage.scatter.clear();
  }

  /** Says where the tables are, with those of the frame that is about to read them. */
  publish(motion: FrameMotion): void {
    this.#addresses.write({
      placements: this.#placements.address,
      placementCount: this.world.layout.placementCount,
      surfaces: this.surfaces.address,
      materials: this.materials.address,
      ...this.lights.addresses,
      ...motion.addresses
    });
  }

  free(): void {
    for (const table of [
      this.surfaces,
      this.#attributes,
      this.#placements,
      this.materials,
      this.lights
    ])
      table.free();
    this.#storage.gpu.retire(this.#addresses);
  }

  #writePlacements(more: Span[], {dirtyPlacements}: ChangeSet): void {
    const {layout} = this.world;
    const sources: PlacementSources = {
      originOf: surface => this.surfaces.originOf(surface),
      attributesOf: owner => this.#attributes.addressOf(owner)
    };
    const spans =
      more.length > 0
        ? mergeSpans(dirtyPlacements.concat(more), layout.placementCount)
        : dirtyPlacements;
    const isScattered = ({count}: Span) =>
      spans.length > SCATTERED_SPANS && count < SCATTERED_SPANS;
    for (const span of spans) {
      if (!isScattered(span))
        this.#placements.write(span.first, packPlacements(layout, [span], sources));
    }
    const short = spans.filter(isScattered);
    if (short.length === 0) return;
    const words = this.#storage.scatter.begin(this.#placements.address, PLACEMENT.words, short);
    packPlacements(layout, short, sources, words);
  }
}
