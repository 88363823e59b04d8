import type {RuntimeFactory} from '../../device/index.ts';
import {type Passes, SharedCache} from '../gpu/index.ts';
import {
  antialiasingFrames,
  Lighting,
  type LitOptions,
  LitPainter,
  litTileMargin,
  type Painter,
  RasterFrame,
  type RuntimeContext,
  type SceneOptions,
  type SceneTables,
  type SharedStages,
  stagedRuntime
} from '../shared/index.ts';
import {DebugPainter} from './debug-painter.ts';
import {InstancedVisibility} from './instanced-visibility.ts';
import {MeshBuffers} from './mesh-buffers.ts';

/** The vertex and index buffers take about as much memory as the pages that they are copied from. */
const PAGE_SHARE = 0.5;

function forwardStages<Options extends SceneOptions>(
  context: RuntimeContext,
  painterOf: (passes: Passes) => Painter<Options>
): SharedStages<Options> {
  const {gpu, scenes} = context;
  const {pool} = scenes.streamer;
  pool.keepsWords = true;
  const meshCache = new SharedCache(
    (scene: SceneTables) => new MeshBuffers(gpu, pool, scene),
    meshes => gpu.retire(meshes)
  );
  return {
    pageShare: PAGE_SHARE,
    newFrame: () =>
      new RasterFrame<Options>(context, passes => ({
        visibility: new InstancedVisibility(context, passes, meshCache),
        painters: [painterOf(passes)]
      }))
  };
}

function debugRuntime(shows: 'normals' | 'depth'): RuntimeFactory {
  return stagedRuntime(context =>
    forwardStages(context, passes => new DebugPainter(context.gpu, passes, shows))
  );
}

export const createForwardRuntime = stagedRuntime<LitOptions>(context => ({
  ...forwardStages<LitOptions>(
    context,
    passes => new LitPainter(context, passes, new Lighting(context.scenes, passes))
  ),
  restingFrames: antialiasingFrames,
  tileMargin: litTileMargin
}));

export const createNormalsRuntime = debugRuntime('normals');
export const createDepthRuntime = debugRuntime('depth');
