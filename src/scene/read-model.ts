import type {Status} from 'lumanari';
import {isClusterFile, openClusters} from 'lumanari/clusters';
import {clusterSourceOf, modelOfFile} from './cluster-model.ts';
import {asSentence, messageOf} from './errors.ts';
import {type Input, withInput} from './input/byte-reader.ts';
import {
  type AccessOptions,
  type FileSource,
  type ModelFile,
  modelFile
} from './input/model-file.ts';
import {memoize} from './memoize.ts';
import {addSmoothNormals} from './meshes/normals.ts';
import type {AnyModel, Model, Warn} from './model.ts';
import {readObj} from './obj/index.ts';
import {readPly} from './ply/index.ts';

export interface ReadOptions extends AccessOptions {
  /** Gives meshes that have no normals smooth ones, as suits scans. Default false: they are flat. */
  smoothNormals?: boolean;
  /** Gets a warning for each thing that is missing or skipped. Unset, the console does. */
  onStatus?: (status: Status) => void;
}

type Reader = (input: Input, file: ModelFile, warn: Warn) => Promise<Model>;

const HEAD_BYTES = 4096;

/** Contents decide, since Blobs and many URLs have no extension. */
async function chooseReader(head: string, name: string): Promise<Reader> {
  if (head === '') throw new Error('the file is empty');
  if (/^\s*ply\s/i.test(head)) return readPly;
  if (/^(glTF|\s*\{)/.test(head)) return (await import('./gltf/index.ts')).readGltf;
  if (head.startsWith('version https://git-lfs')) {
    throw new Error('it is a Git LFS pointer; fetch the model with "git lfs pull"');
  }
  if (/^\s*<(!doctype )?html/i.test(head)) throw new Error('it is a web page, not a model');
  const isObj = /\.obj(\.gz)?$/i.test(name) || /^(v|mtllib)[ \t]/m.test(head);
  const isUtf16 = head.slice(0, 4).includes('\0');
  if (isObj && !isUtf16) return readObj;
  throw new Error('it is not a PLY, OBJ or glTF file, or its text is not ASCII or UTF-8');
}

/** Passes each distinct phrase on once, as a sentence about the file. */
function warningsAbout({name}: ModelFile, {onStatus = logStatus}: ReadOptions): Warn {
  return memoize((phrase: string) =>
    onStatus({severity: 'warning', message: `${name}: ${asSentence(phrase)}`})
  );
}

function logStatus({message}: Status): void {
  console.warn(`lumanari: ${message}`);
}

/** Undefined for a `.clusters` file, which is not read from start to end. */
export async function readUnlessStreamed(file: ModelFile, options: ReadOptions) {
  const {signal} = options;
  if (/\.clusters$/i.test(file.name)) return undefined;
  try {
    const model = await withInput(await file.open(), options, async input => {
      const head = await input.reader.peek(HEAD_BYTES);
      if (isClusterFile(head)) return undefined;
      const read = await chooseReader(new TextDecoder().decode(head), file.name);
      return read(input, file, warningsAbout(file, options));
    });
    signal?.throwIfAborted();
    if (model && options.smoothNormals) addSmoothNormals(model);
    return model;
  } catch (error) {
    signal?.throwIfAborted();
    throw new Error(`Cannot read ${file.name}: ${asSentence(messageOf(error))}`, {cause: error});
  }
}

/**
 * Reads a PLY, OBJ, glTF or GLB file, gzipped or not, into plain data. It needs no device.
 *
 * @example
 * const {parts} = await readModel('dragon.ply.gz');
 * const {positions, indices} = parts[0].surfaces[0].mesh;
 */
export async function readModel(source: FileSource, options: ReadOptions = {}): Promise<Model> {
  const file = modelFile(source, options);
  const model = await readUnlessStreamed(file, options);
  if (model) return model;
  throw new Error(`Cannot read ${file.name} as plain meshes: it is already built into clusters.`);
}

/** `readModel` that also takes `.clusters` files, whose meshes and images stay in the file. */
export async function openModel(source: FileSource, options: ReadOptions = {}): Promise<AnyModel> {
  const file = modelFile(source, options);
  const model = await readUnlessStreamed(file, options);
  const {signal} = options;
  return model ?? modelOfFile(await openClusters(clusterSourceOf(file, options), {signal}));
}
