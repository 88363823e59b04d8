import {EMPTY_LINK} from '../../../clusters/trees/format.ts';
import type {AccelerationWork, WorldLayout} from '../../../device/index.ts';
import {combine, type Gpu, merge, type Passes, type Resources} from '../../gpu/index.ts';
import type {PageStreamer} from '../geometry/page-streamer.ts';
import type {SceneTables} from '../scene/scene-tables.ts';
import type {ClusterTrees} from './cluster-trees.ts';
import {CLUSTER_FIT, type ClusterFit, TREELET, TreeFitter, type Treelet} from './fitting.ts';
import {JobList} from './job-list.ts';
import {type rayBindings, SPHERE_LINK} from './layouts.ts';
import {type CutRequest, MeshCuts} from './mesh-cuts.ts';
import {partBitsOf} from './placement-parts.ts';
import {PlacementTree} from './placement-tree.ts';

export type TraceRequest = Omit<CutRequest, 'moved'>;

/** A world as one frame's rays see it: placements over cuts over clusters over triangles. */
export class TracedScene {
  readonly cuts: MeshCuts;
  readonly #trees: ClusterTrees;
  readonly #fitter: TreeFitter;
  readonly #placements: PlacementTree;
  readonly #clusterFits;
  readonly #meshFits;
  /** What the trees were last brought up to. */
  #seen = {scene: undefined as SceneTables | undefined, world: 0, meshes: 0, shapes: 0, cuts: 0};

  constructor(gpu: Gpu, trees: ClusterTrees, streamer: PageStreamer) {
    this.#trees = trees;
    this.cuts = new MeshCuts(gpu, trees, streamer);
    this.#fitter = new TreeFitter(gpu);
    this.#placements = new PlacementTree(gpu, trees.heap, this.#fitter);
    this.#clusterFits = new JobList(gpu, CLUSTER_FIT);
    this.#meshFits = new JobList(gpu, TREELET);
  }

  /** With the scene's own, those of `rayBindings`. They are for this frame only. */
  get resources(): Pick<Resources<typeof rayBindings>, 'trees' | 'topTree'> {
    return {trees: this.#trees.heap.buffer, topTree: this.#placements.resources.topTree};
  }

  /** Records what has to be built or fitted. `isChanged` is whether rays may now hit otherwise. */
  update(passes: Passes, request: TraceRequest): {work: AccelerationWork; isChanged: boolean} {
    const {scene} = request;
    const {world, surfaces} = scene;
    const {layout} = world;
    const placements = this.#placements;
    const seen = this.#seen;
    const changes = world.changesSince(seen.scene === scene ? seen.world : 0);
    const isRestructured = changes.topology || surfaces.meshVersion !== seen.meshes;
    const rebuilds = isRestructured || placements.hasDecayed;
    // If anything below throws, the next call starts afresh.
    this.#seen = merge(seen, {scene: undefined});

    if (rebuilds) this.#layOutPlacements(request);
    const hasMoved = isRestructured || changes.transforms;
    const moved = isRestructured ? ('all' as const) : changes.dirtyPlacements;
    this.cuts.update(merge(request, {moved}));
    const isRecut = this.cuts.version !== seen.cuts;
    if (rebuilds || isRecut) placements.writeRoots(this.#rootsOf(scene, layout));
    this.#trees.heap.flush();

    const work: AccelerationWork = {clusterTreeCount: 0, meshTreeCount: 0, placementTree: 'kept'};
    if (isRecut || surfaces.shapeVersion !== seen.shapes) this.#fitMeshes(passes, scene, work);
    const isChanged = hasMoved || isRecut || work.meshTreeCount > 0;
    if (rebuilds || (isRecut && placements.isParted)) {
      placements.build(passes, this.#buildResources(scene));
      work.placementTree = 'rebuilt';
    } else if (isChanged) {
      placements.refit(passes, this.#buildResources(scene));
      work.placementTree = 'refitted';
    }
    this.#seen = {
      scene,
      world: world.version,
      meshes: surfaces.meshVersion,
      shapes: surfaces.shapeVersion,
      cuts: this.cuts.version
    };
    return {work, isChanged};
  }

  /** Gives its room in the shared buffer back. */
  free(): void {
    this.cuts.free();
    this.#placements.free();
  }

  destroy(): void {
    for (const each of [this.#placements, this.#clusterFits, this.#meshFits]) each.destroy();
  }

  /** Placements need one block, and cannot be coarsened, so the cuts make way and take what is left. */
  #layOutPlacements({scene: {world}, view}: TraceRequest): void {
    // Centred between the view and a stray object, the tree's floats would tell nothing near apart.
    const {bounds} = world.around(view.origin);
    const partBits = partBitsOf(world.layout, world.bounds);
    const layOut = () => this.#placements.layOut(world.layout, partBits, bounds);
    if (layOut()) return;
    this.cuts.vacate();
    if (layOut()) return;
    throw new Error(
      `Tracing the world's ${world.layout.placementCount} placements needs more than is left of one buffer on ` +
        'this device; create it with RECOMMENDED_DEVICE_PROPS.'
    );
  }

  #buildResources(scene: SceneTables) {
    return combine(scene.resources, this.#placements.resources, this.resources);
  }

  #rootsOf({surfaces: {meshes}}: SceneTables, {surfaces}: WorldLayout): Uint32Array {
    return Uint32Array.from(surfaces, ({geometry}, slot) =>
      geometry.sphereList ? SPHERE_LINK : (this.cuts.treeOf(meshes[slot])?.root ?? EMPTY_LINK)
    );
  }

  #fitMeshes(passes: Passes, scene: SceneTables, work: AccelerationWork): void {
    const clusters: ClusterFit[] = [];
    const treelets: Treelet[] = [];
    work.meshTreeCount = this.cuts.trees.filter(tree =>
      tree.collectFits(clusters, treelets)
    ).length;
    work.clusterTreeCount = clusters.length;
    if (work.meshTreeCount === 0) return;
    this.#clusterFits.write(clusters);
    this.#meshFits.write(treelets);
    const resources = this.#buildResources(scene);
    passes.compute('fitMeshes', pass => {
      this.#fitter.fitClusters(pass, resources, this.#clusterFits);
      this.#fitter.fitTreelets(pass, resources, this.#meshFits);
    });
  }
}
