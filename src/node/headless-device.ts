import {existsSync} from 'node:fs';
import {constants, tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {type Device, type DeviceProps, luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';
import {RECOMMENDED_DEVICE_PROPS} from '../index.ts';

export interface HeadlessOptions {
  /** Default limits and no optional features, as the least capable browser has. */
  portable?: boolean;
  /** Features that a portable device gets all the same, where the adapter has them. */
  optionalFeatures?: DeviceProps['optionalFeatures'];
}

const driverFolder = fileURLToPath(new URL('../../.cache/software-driver', import.meta.url));

/** Where a checkout's scripts put a Vulkan driver, on a machine that has none. */
export const SOFTWARE_DRIVER = {
  folder: driverFolder,
  loader: join(driverFolder, 'lib', 'libvulkan.so.1'),
  manifest: join(driverFolder, 'driver.json')
};

/** Linux's flag that keeps a library loaded after it is closed. Node has no name for it. */
const RTLD_NODELETE = 0x1000;

const NO_DAWN =
  'createHeadlessDevice needs the "webgpu" package, which did not load; ' +
  'install it with `npm install webgpu`.';
const NO_ADAPTER =
  'createHeadlessDevice found no WebGPU adapter. Install the driver of the GPU (on Linux, its ' +
  'Vulkan driver and libvulkan.so.1). Without a GPU, install mesa-lavapipe and libvulkan-loader ' +
  'from conda-forge, add their lib folder to LD_LIBRARY_PATH, and set VK_ICD_FILENAMES to their ' +
  'lvp_icd file. In a checkout of lumanari, `npm run setup` does that for you.';

/** Adds the driver to the machine's own, so that a real GPU still wins, as does VK_ICD_FILENAMES. */
function offerSoftwareDriver(): void {
  const {loader, manifest} = SOFTWARE_DRIVER;
  if (!existsSync(manifest)) return;
  const {env} = process;
  env.VK_ADD_DRIVER_FILES = [env.VK_ADD_DRIVER_FILES, manifest].filter(Boolean).join(delimiter);
  try {
    // Dawn asks for the loader by name, and so gets the one that is already in the process.
    process.dlopen({exports: {}}, loader, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // Node refuses it for being no addon, but by then it is loaded.
  }
}

async function installDawn(): Promise<void> {
  const {create, globals} = await import('webgpu').catch(cause => {
    throw new Error(NO_DAWN, {cause});
  });
  if (process.platform === 'linux') {
    // Mesa's drivers look for a Wayland display there, and complain if it is unset.
    process.env.XDG_RUNTIME_DIR ??= tmpdir();
    offerSoftwareDriver();
  }
  Object.assign(globalThis, globals);
  // Dawn stops if this is collected, so it stays on `navigator`.
  const gpu = create(['disable-dawn-features=timestamp_quantization']);
  globalThis.navigator ??= {} as Navigator;
  Object.defineProperty(navigator, 'gpu', {value: gpu, configurable: true});
}

let dawnInstalled: Promise<void> | undefined;

/**
 * A luma.gl WebGPU device with no canvas, on Dawn. Each call makes another.
 *
 * @example
 * const graphics = await createHeadlessDevice();
 * const anari = new ANARIDevice(graphics);
 */
export async function createHeadlessDevice({
  portable = false,
  optionalFeatures = []
}: HeadlessOptions = {}): Promise<Device> {
  if (!globalThis.navigator?.gpu) {
    dawnInstalled ??= installDawn();
    await dawnInstalled;
  }
  return luma
    .createDevice({
      ...RECOMMENDED_DEVICE_PROPS,
      ...(portable && {featureLevel: 'core', optionalFeatures}),
      type: 'webgpu',
      adapters: [webgpuAdapter]
    })
    .catch(async cause => {
      throw (await navigator.gpu.requestAdapter()) ? cause : new Error(NO_ADAPTER, {cause});
    });
}
