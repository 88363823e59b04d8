// The stages that runtimes compose.

export * from './clusters/index.ts';
export * from './fields/index.ts';
export * from './g-buffer/index.ts';
export * from './geometry/index.ts';
export * from './lighting/index.ts';
export * from './materials/index.ts';
export * from './post/index.ts';
export * from './presentation/index.ts';
export * from './raster/index.ts';
export * from './rays/index.ts';
export * from './runtime/index.ts';
export * from './scene/index.ts';
export * from './shadows/index.ts';
export * from './textures/index.ts';
export * from './translucency/index.ts';
export * from './view/index.ts';
