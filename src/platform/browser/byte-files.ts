import type {ByteSource} from '../../files/sources/byte-source.ts';
import type {PartSink} from '../../files/write.ts';

export function locate(address: string | URL): URL {
  return new URL(address, globalThis.document?.baseURI ?? globalThis.location.href);
}

export function fileSource(_url: URL): ByteSource {
  throw new Error('A browser cannot read a path. Open a URL on a server, or a File.');
}

export async function replaceFiles<Result>(
  _path: string | URL,
  _write: (sink: PartSink) => Promise<Result>
): Promise<{result: Result; paths: string[]}> {
  throw new Error('A browser cannot write to a path. Use "writeClusters" or "encodeClusters".');
}
