import type {Status} from 'lumanari';
import {openClusters} from 'lumanari/clusters';
import {printable} from '../common/messages.ts';
import {modelOfFile, openClusterFile} from './cluster-model.ts';
import {asSentence, whileReading} from './errors.ts';
import {type Format, formatOf, HEAD_BYTES, isGltf} from './formats.ts';
import {type Input, readRest} from './input/byte-reader.ts';
import {withInput} from './input/gzip.ts';
import {JSON_TEXT} from './input/limits.ts';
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
import {readBinaryStl, readTextStl} from './stl/index.ts';

export interface ReadOptions extends AccessOptions {
  /** Gives meshes that have no normals smooth ones, as suits scans. Default false: they are flat. */
  smoothNormals?: boolean;
  /** Gets a warning for each thing that is missing or skipped. Unset, the console does. */
  onStatus?: (status: Status) => void;
}

/** Neither is set for a `.clusters` file, which is not read from start to end. */
interface Contents {
  model?: Model;
  /** The text of a JSON scene. */
  description?: string;
}

type Reader = (input: Input, file: ModelFile, warn: Warn) => Promise<Model>;

const importGltf = () => import('./gltf/index.ts');
const readGltf: Reader = async (...inputs) => (await importGltf()).readGltf(...inputs);

const READERS: Record<Exclude<Format, 'clusters'>, Reader> = {
  ply: readPly,
  obj: readObj,
  textStl: readTextStl,
  binaryStl: readBinaryStl,
  glb: readGltf,
  json: readGltf
};

/** Passes each distinct phrase on once, as a sentence about the file. */
function warningsAbout({name}: ModelFile, {onStatus = logStatus}: ReadOptions): Warn {
  return memoize((phrase: string) =>
    onStatus({severity: 'warning', message: `${name}: ${asSentence(phrase)}`})
  );
}

function logStatus({message}: Status): void {
  console.warn(`lumanari: ${printable(message)}`);
}

/** Where `takesScenes` is false, any JSON is read as glTF, whose reader says what is amiss. */
export async function readContents(
  file: ModelFile,
  options: ReadOptions,
  takesScenes = false
): Promise<Contents> {
  const {name} = file;
  if (/\.clusters$/i.test(name)) return {};
  // In a page, this saves a round trip. Any failure shows when the reader is needed.
  if (/\.(glb|gltf)(\.gz)?$/i.test(name)) importGltf().catch(() => {});
  const read = async (input: Input): Promise<Contents> => {
    const format = formatOf(await input.reader.peek(HEAD_BYTES), name, input.size);
    if (format === 'clusters') return {};
    const json = format === 'json' && (await readRest(input, JSON_TEXT));
    if (json && takesScenes && !/\.gltf(\.gz)?$/i.test(name)) {
      const text = new TextDecoder().decode(json);
      if (!isGltf(text)) return {description: text};
    }
    const model = await READERS[format](input, file, warningsAbout(file, options));
    if (options.smoothNormals) addSmoothNormals(model);
    return {model};
  };
  return whileReading(name, options.signal, async () => withInput(await file.open(), read));
}

/**
 * Reads a PLY, OBJ, STL, glTF or GLB file, gzipped or not, into plain data. It needs no device.
 *
 * @example
 * const {parts} = await readModel('dragon.ply.gz');
 * const {positions, indices} = parts[0].surfaces[0].mesh;
 */
export async function readModel(source: FileSource, options: ReadOptions = {}): Promise<Model> {
  const file = modelFile(source, options);
  const {model} = await readContents(file, options);
  if (model) return model;
  throw new Error(`Cannot read ${file.name} as plain meshes: it is already built into clusters.`);
}

/** `readModel` that also takes `.clusters` files, whose meshes and images stay in the file. */
export async function openModel(source: FileSource, options: ReadOptions = {}): Promise<AnyModel> {
  const file = modelFile(source, options);
  const {model} = await readContents(file, options);
  return model ?? modelOfFile(await openClusterFile(file, options, openClusters));
}
