// `lumanari/runtime`: all that the built-in runtimes are made of.

export * from './device/index.ts';
export * from './runtimes/gpu/index.ts';
export * from './runtimes/shared/index.ts';
