import {type Device, luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {RECOMMENDED_DEVICE_PROPS} from '../index.ts';

export interface HeadlessOptions {
  /** Default limits and no optional features, as the least capable browser has. */
  portable?: boolean;
}

/** Dawn stops if this is collected, so it stays on `navigator`. */
async function installDawn(): Promise<void> {
  const {create, globals} = await import('webgpu');
  Object.assign(globalThis, globals);
  const gpu = create(['disable-dawn-features=timestamp_quantization']);
  globalThis.navigator ??= {} as Navigator;
  Object.defineProperty(navigator, 'gpu', {value: gpu, configurable: true});
}

export async function createHeadlessDevice({
  portable = false
}: HeadlessOptions = {}): Promise<Device> {
  if (!globalThis.navigator?.gpu) await installDawn();
  return luma.createDevice({
    ...RECOMMENDED_DEVICE_PROPS,
    ...(portable && {featureLevel: 'core'}),
    type: 'webgpu',
    adapters: [webgpuAdapter]
  });
}
