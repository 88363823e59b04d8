// Each part of a file begins with a header. The bytes after the headers, joined, are the body.

import CRC32 from 'crc-32';
import {ClusterFileError} from '../errors.ts';
import {checkLimit} from '../limits.ts';
import {viewOf} from '../sources/byte-source.ts';

export const FORMAT_VERSION = 2;
export const HEADER_BYTES = 48;

/** As in PNG, a transfer that strips bits or changes line ends breaks it. */
const MAGIC = Uint8Array.of(0x89, 0x43, 0x4c, 0x55, 0x53, 0x0d, 0x0a, 0x1a);

const AT = {
  version: 8,
  fileId: 12,
  bodyBytes: 16,
  bytesPerPart: 24,
  part: 32,
  manifestBytes: 36,
  entryCount: 40,
  checksum: 44
};

export interface Header {
  version: number;
  /** A digest of the content, which tells the parts and blocks of two files apart. */
  fileId: number;
  bodyBytes: number;
  /** Of the body, in each part but the last. */
  bytesPerPart: number;
  part: number;
  /** The length of the body's first block. */
  manifestBytes: number;
  /** Blocks that the directory lists. */
  entryCount: number;
}

export function partCountOf({bodyBytes, bytesPerPart}: Header): number {
  return Math.ceil(bodyBytes / bytesPerPart);
}

export function encodeHeader(header: Header): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = viewOf(bytes);
  bytes.set(MAGIC);
  view.setUint32(AT.version, header.version, true);
  view.setUint32(AT.fileId, header.fileId, true);
  view.setBigUint64(AT.bodyBytes, BigInt(header.bodyBytes), true);
  view.setBigUint64(AT.bytesPerPart, BigInt(header.bytesPerPart), true);
  view.setUint32(AT.part, header.part, true);
  view.setUint32(AT.manifestBytes, header.manifestBytes, true);
  view.setUint32(AT.entryCount, header.entryCount, true);
  view.setInt32(AT.checksum, CRC32.buf(bytes.subarray(0, AT.checksum)), true);
  return bytes;
}

/** Whether some bytes, eight or more, are the start of a `.clusters` file. */
export function isClusterFile(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, index) => bytes[index] === byte);
}

/** What hosts most often send in a file's place. */
function describeImpostor(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes).trimStart();
  if (bytes.length === 0) return ': it is empty';
  if (text.startsWith('<')) return ': it looks like a web page, so check the address';
  if (text.startsWith('version https://git-lfs')) return ': it is a Git LFS pointer to one';
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return ': it is gzipped, so store it as it is';
  return '';
}

export function decodeHeader(bytes: Uint8Array, name: string): Header {
  if (!isClusterFile(bytes)) {
    const message = `${name} is not a .clusters file${describeImpostor(bytes)}.`;
    throw new ClusterFileError('format', message);
  }
  if (bytes.length < HEADER_BYTES) {
    throw new ClusterFileError('truncated', `${name} is truncated: it ends within its header.`);
  }
  const view = viewOf(bytes);
  // Read before the checksum, which another version may keep elsewhere.
  const version = view.getUint32(AT.version, true);
  if (version > FORMAT_VERSION) {
    throw new ClusterFileError(
      'version',
      `${name} has version ${version} of the .clusters format, and this lumanari reads up to ` +
        `version ${FORMAT_VERSION}. Update lumanari.`
    );
  }
  const header = {
    version,
    fileId: view.getUint32(AT.fileId, true),
    bodyBytes: Number(view.getBigUint64(AT.bodyBytes, true)),
    bytesPerPart: Number(view.getBigUint64(AT.bytesPerPart, true)),
    part: view.getUint32(AT.part, true),
    manifestBytes: view.getUint32(AT.manifestBytes, true),
    entryCount: view.getUint32(AT.entryCount, true)
  };
  const isIntact = view.getInt32(AT.checksum, true) === CRC32.buf(bytes.subarray(0, AT.checksum));
  if (!isIntact || version === 0 || !(header.part < partCountOf(header))) {
    throw new ClusterFileError('corrupt', `${name} is corrupt: its header is damaged.`);
  }
  checkLimit('parts', partCountOf(header));
  checkLimit('bytes of manifest', header.manifestBytes);
  checkLimit('pages and tiles', header.entryCount);
  return header;
}
