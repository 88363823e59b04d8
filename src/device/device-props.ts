import type {DeviceProps} from '@luma.gl/core';

/**
 * Asks luma.gl for all that makes lumanari faster: 64-bit atomics, timestamps and large buffers.
 * None of it is needed.
 *
 * @example
 * await luma.createDevice({...RECOMMENDED_DEVICE_PROPS, adapters: [webgpuAdapter]});
 */
export const RECOMMENDED_DEVICE_PROPS = {
  featureLevel: 'max',
  powerPreference: 'high-performance'
} as const satisfies DeviceProps;
