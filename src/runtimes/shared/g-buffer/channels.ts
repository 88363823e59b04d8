import {
  CHANNEL_COMPONENTS,
  type Channel,
  locatePlacement,
  type MappedChannel,
  NO_ID,
  type PickResult,
  type WorldLayout
} from '../../../device/index.ts';
import {channelsWgsl} from '../../../wgsl/common/channels.ts';
import {
  bind,
  constantsWgsl,
  type Gpu,
  kernel,
  Layout,
  readBuffer,
  Uniform,
  WORD_BYTES
} from '../../gpu/index.ts';
import {
  type Presenter,
  presentationBindings,
  presentationSource
} from '../presentation/presenter.ts';
import {pointAt, type View} from '../view/view.ts';
import {type GBuffer, gBufferReadBindings, gBufferReadSource} from './g-buffer.ts';

/** The channels, then a pixel's ids together with its placement. */
const READABLE = [...Object.keys(CHANNEL_COMPONENTS), 'ids'];
const REGION = new Layout('Region', {origin: 'vec2u', size: 'vec2u', channel: 'u32', words: 'u32'});

/** A frame as it was last rendered. */
export interface RenderedFrame {
  gBuffer: GBuffer;
  presenter: Presenter;
  view: View;
  layout: WorldLayout;
}

function wordsOf(channel: Channel | 'ids'): number {
  return channel === 'color' ? 1 : channel === 'ids' ? 4 : CHANNEL_COMPONENTS[channel];
}

function readRegion(
  gpu: Gpu,
  {gBuffer, presenter}: RenderedFrame,
  channel: Channel | 'ids',
  origin: number[],
  size: number[]
): Promise<ArrayBuffer> {
  const copyChannel = kernel(gpu, 'copy channel', {
    bindings: {
      ...gBufferReadBindings,
      ...presentationBindings,
      region: bind.uniform(REGION),
      output: bind.write('array<u32>')
    },
    source: [
      constantsWgsl('CHANNEL', READABLE),
      gBufferReadSource,
      presentationSource,
      channelsWgsl
    ]
  });
  const words = wordsOf(channel);
  const output = gpu.createBuffer('channel', size[0] * size[1] * words * WORD_BYTES);
  const region = new Uniform(gpu, REGION);
  region.write({origin, size, channel: READABLE.indexOf(channel), words});

  const pass = gpu.encoder.beginComputePass({label: 'copy channel'});
  const resources = {
    ...gBuffer.textures,
    ...presenter.resources,
    region: region.buffer,
    output
  };
  copyChannel.dispatchPixels(pass, resources, size);
  pass.end();
  gpu.retire(output, region);
  return readBuffer(gpu, output);
}

export async function mapChannel(
  gpu: Gpu,
  frame: RenderedFrame,
  channel: Channel
): Promise<MappedChannel> {
  const [width, height] = frame.gBuffer.size;
  const rowBytes = width * wordsOf(channel) * WORD_BYTES;
  const bandRows = Math.floor(gpu.largestBinding / rowBytes);
  const bands = await Promise.all(
    Array.from({length: Math.ceil(height / bandRows)}, (_, band) => {
      const top = band * bandRows;
      return readRegion(gpu, frame, channel, [0, top], [width, Math.min(bandRows, height - top)]);
    })
  );
  const bytes = bands.length === 1 ? bands[0] : await new Blob(bands).arrayBuffer();
  const Data =
    channel === 'color' ? Uint8Array : channel.endsWith('Id') ? Uint32Array : Float32Array;
  return {data: new Data(bytes), width, height};
}

export async function pickPixel(
  gpu: Gpu,
  frame: RenderedFrame,
  x: number,
  y: number
): Promise<PickResult | null> {
  const [width, height] = frame.gBuffer.size;
  if (!(x >= 0 && x < width && y >= 0 && y < height)) return null;
  const [ids, depth, normal] = await Promise.all(
    (['ids', 'depth', 'normal'] as const).map(channel =>
      readRegion(gpu, frame, channel, [x, y], [1, 1])
    )
  );
  const [primitiveId, objectId, instanceId, placement] = new Uint32Array(ids);
  if (placement === NO_ID) return null;
  const [distance] = new Float32Array(depth);
  const [normalX, normalY, normalZ] = new Float32Array(normal);
  return {
    ...locatePlacement(frame.layout, placement),
    primitiveId,
    objectId,
    instanceId,
    position: pointAt(frame.view, x, y, distance),
    normal: [normalX, normalY, normalZ],
    distance
  };
}
