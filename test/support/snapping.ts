// WebGPU leaves open how finely vertices are snapped. GPUs and lavapipe take 1/256 of a pixel, as the
// software rasteriser does, and SwiftShader 1/16.

/** In a target of one pixel, a triangle that begins 1/256 of it to the right of the centre. */
const PROBE = /* wgsl */ `
@vertex
fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  const LEFT = 2.0 / 256.0;
  return vec4f(array(vec2f(LEFT, -1.0), vec2f(LEFT, 1.0), vec2f(1.0, 0.0))[index], 0.0, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
  return vec4f(1.0);
}`;

async function probe(device: GPUDevice): Promise<boolean> {
  const format = 'rgba8unorm';
  const module = device.createShaderModule({code: PROBE});
  const stages = {vertex: {module}, fragment: {module, targets: [{format}]}};
  const {RENDER_ATTACHMENT, COPY_SRC} = GPUTextureUsage;
  const {MAP_READ, COPY_DST} = GPUBufferUsage;
  const texture = device.createTexture({size: [1], format, usage: RENDER_ATTACHMENT | COPY_SRC});
  const buffer = device.createBuffer({size: 4, usage: MAP_READ | COPY_DST});
  const encoder = device.createCommandEncoder();
  const attachment = {view: texture.createView(), loadOp: 'clear', storeOp: 'store'};
  const pass = encoder.beginRenderPass({colorAttachments: [attachment]});
  pass.setPipeline(device.createRenderPipeline({layout: 'auto', ...stages}));
  pass.draw(3);
  pass.end();
  encoder.copyTextureToBuffer({texture}, {buffer}, [1]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const [red] = new Uint8Array(buffer.getMappedRange());
  for (const resource of [texture, buffer]) resource.destroy();
  return red > 0;
}

let answer: Promise<boolean> | undefined;

/** Whether the driver snaps vertices more coarsely than to 1/256 of a pixel. */
export function snapsCoarsely({handle}): Promise<boolean> {
  answer ??= probe(handle);
  return answer;
}

/** The factor on the errors that are allowed where hardware draws: 1, unless it snaps 16 times as coarsely. */
export async function snappingSlackOf(frame): Promise<number> {
  return (await snapsCoarsely(frame.device.device)) ? 8 : 1;
}
