// A page downloads only the runtimes that it draws with.

import {lazyRuntime} from '../../device/lazy-runtime.ts';

const forward = () => import('../../runtimes/forward/index.ts');
const lumen = () => import('../../runtimes/lumen/index.ts');
const nanite = () => import('../../runtimes/nanite/index.ts');
const raytrace = () => import('../../runtimes/raytrace/index.ts');

export const createDepthRuntime = lazyRuntime(async () => (await forward()).createDepthRuntime);
export const createForwardRuntime = lazyRuntime(async () => (await forward()).createForwardRuntime);
export const createNormalsRuntime = lazyRuntime(async () => (await forward()).createNormalsRuntime);
export const createLumenRuntime = lazyRuntime(async () => (await lumen()).createLumenRuntime);
export const createNaniteRuntime = lazyRuntime(async () => (await nanite()).createNaniteRuntime);
export const createRaytraceRuntime = lazyRuntime(
  async () => (await raytrace()).createRaytraceRuntime
);
