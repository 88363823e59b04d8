export {
  createDepthRuntime,
  createForwardRuntime,
  createNormalsRuntime
} from '../../runtimes/forward/index.ts';
export {createLumenRuntime} from '../../runtimes/lumen/index.ts';
export {createNaniteRuntime} from '../../runtimes/nanite/index.ts';
export {createRaytraceRuntime} from '../../runtimes/raytrace/index.ts';
