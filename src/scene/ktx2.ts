// KTX2 images in Basis Universal's formats, ETC1S and UASTC, by Binomial's own transcoder.

import {basisUrls} from '#platform/basis';
import type {Texels} from '#platform/images';
import {nextTask} from '#platform/workers';
import {modelFile, readWhole} from './input/model-file.ts';

interface Ktx2File {
  isValid(): boolean;
  getWidth(): number;
  getHeight(): number;
  startTranscoding(): number;
  transcodeImage(target: Uint8Array, ...settings: number[]): number;
  close(): void;
  delete(): void;
}

interface Transcoder {
  initializeBasis(): void;
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

const RGBA32 = 13;
/** Level, layer and face 0, no alpha for opaque formats, and the default channels. */
const FULL_IMAGE = [0, 0, 0, RGBA32, 0, -1, -1];
const WIDTH_OFFSET = 20;
const HEIGHT_OFFSET = 24;

async function createTranscoder(): Promise<Transcoder> {
  const [script, wasmBinary] = await Promise.all(
    basisUrls().map(url => readWhole(modelFile(url, {})))
  );
  // It is a classic script, which no `import` can load. Without `process` it asks nothing of Node.
  const run = new Function('process', `${new TextDecoder().decode(script)}\nreturn BASIS;`);
  const transcoder: Transcoder = await run()({wasmBinary});
  transcoder.initializeBasis();
  return transcoder;
}

let loading: Promise<Transcoder> | undefined;

function sharedTranscoder(): Promise<Transcoder> {
  loading ??= createTranscoder().catch(error => {
    loading = undefined;
    throw new Error(`the KTX2 transcoder did not load: ${error.message}`, {cause: error});
  });
  return loading;
}

export function measureKtx2(bytes: Uint8Array): Omit<Texels, 'data'> {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return {
    width: header.getUint32(WIDTH_OFFSET, true),
    height: header.getUint32(HEIGHT_OFFSET, true)
  };
}

/** The largest level, since textures make their own smaller ones. */
export async function decodeKtx2(bytes: Uint8Array): Promise<Texels> {
  const {KTX2File} = await sharedTranscoder();
  // Transcoding blocks the thread, so each image takes a turn of its own.
  await nextTask();
  const file = new KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding()) {
      throw new Error('it is damaged, or a KTX2 file in neither ETC1S nor UASTC');
    }
    const [width, height] = [file.getWidth(), file.getHeight()];
    const data = new Uint8Array(width * height * 4);
    if (!file.transcodeImage(data, ...FULL_IMAGE)) throw new Error('its KTX2 data is damaged');
    return {width, height, data};
  } finally {
    file.close();
    file.delete();
  }
}
