import type {Status} from 'lumanari';
import {messageOf} from './errors.ts';
import {type Input, withInput} from './input/byte-reader.ts';
import {
  type AccessOptions,
  type ModelFile,
  type ModelSource,
  modelFile
} from './input/model-file.ts';
import {memoize} from './memoize.ts';
import type {Model, Warn} from './model.ts';
import {readObj} from './obj/index.ts';
import {readPly} from './ply/index.ts';

export interface ReadOptions extends AccessOptions {
  /** Gets a warning for each thing that is missing or skipped. Unset, the console does. */
  onStatus?: (status: Status) => void;
}

type Reader = (input: Input, file: ModelFile, warn: Warn) => Promise<Model>;

const HEAD_BYTES = 4096;

/** Contents decide, since Blobs and many URLs have no extension. */
async function chooseReader({reader}: Input, name: string): Promise<Reader> {
  const head = new TextDecoder().decode(await reader.peek(HEAD_BYTES));
  if (head === '') throw new Error('the file is empty');
  if (/^\s*ply\s/i.test(head)) return readPly;
  if (/^(glTF|\s*\{)/.test(head)) return (await import('./gltf/index.ts')).readGltf;
  if (head.startsWith('version https://git-lfs')) {
    throw new Error('it is a Git LFS pointer; fetch the model with "git lfs pull"');
  }
  if (/^\s*<(!doctype )?html/i.test(head)) throw new Error('it is a web page, not a model');
  if (/\.obj(\.gz)?$/i.test(name) || /^(v|mtllib)[ \t]/m.test(head)) return readObj;
  throw new Error('it is not a PLY, OBJ or glTF file, or its text is not ASCII or UTF-8');
}

/** Passes each distinct phrase on once, as a sentence that names the file. */
export function warningsAbout(
  {name}: Pick<ModelFile, 'name'>,
  onStatus: (status: Status) => void = ({message}) => console.warn(message)
): Warn {
  return memoize((phrase: string) =>
    onStatus({severity: 'warning', message: `${name}: ${phrase.replace(/\.?$/, '.')}`})
  );
}

/**
 * Reads a PLY, OBJ, glTF or GLB file, gzipped or not, into plain data. It needs no device.
 *
 * @example
 * const {parts} = await readModel('dragon.ply.gz');
 * const {positions, indices} = parts[0].surfaces[0].mesh;
 */
export async function readModel(source: ModelSource, options: ReadOptions = {}): Promise<Model> {
  const {signal, onStatus} = options;
  const file = modelFile(source, options);
  try {
    const model = await withInput(await file.open(), signal, async input => {
      const read = await chooseReader(input, file.name);
      return read(input, file, warningsAbout(file, onStatus));
    });
    signal?.throwIfAborted();
    return model;
  } catch (error) {
    signal?.throwIfAborted();
    const message = `Cannot read ${file.name}: ${messageOf(error).replace(/\.?$/, '.')}`;
    throw new Error(message, {cause: error});
  }
}
