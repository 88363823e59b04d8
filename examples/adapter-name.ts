import type {Device} from '@luma.gl/core';

/** Browsers withhold some of these names, and Dawn repeats some. */
export function adapterName(graphics: Device): string {
  const {vendor, architecture, device, description} = (graphics.handle as GPUDevice).adapterInfo;
  const names = device ? [device, description] : [vendor, architecture];
  return names.filter(Boolean).join(', ') || 'unnamed';
}
