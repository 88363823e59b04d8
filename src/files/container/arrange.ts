// Decides where blocks go in the body, and cuts the body into parts.

import {checkLimit} from '../limits.ts';
import {type Block, type Extent, encodeSeal, fileIdOf, lengthOf} from './block.ts';
import {directoryBytes, encodeDirectory} from './directory.ts';
import {encodeHeader, FORMAT_VERSION, HEADER_BYTES, type Header, partCountOf} from './header.ts';

/** The pages of a mesh, the tiles of an image, or the manifest's later chunks. */
export interface Asset {
  /** In the order of their directory entries. */
  blocks: readonly Block[];
  /** Indices into `blocks`, coarsest first and with neighbours together. Unset, they are so. */
  order?: readonly number[];
}

export interface ArrangedPart {
  header: Header;
  /** The part's bytes, its header first. */
  pieces: Uint8Array[];
}

const FIRST_TIER_BYTES = 16_384;
const TIER_GROWTH = 4;

/**
 * Assets take turns, with a few times more bytes each turn. So a download from the start sharpens
 * the whole model evenly, and still most of an asset lies in long runs.
 */
function interleave(assets: readonly Asset[]): Block[] {
  const tiers: Block[][] = [[]];
  for (const {blocks, order} of assets) {
    let tier = 0;
    let bytes = 0;
    for (const index of order ?? blocks.keys()) {
      bytes += lengthOf(blocks[index]);
      while (bytes > FIRST_TIER_BYTES * TIER_GROWTH ** tier) tiers[++tier] ??= [];
      tiers[tier].push(blocks[index]);
    }
  }
  return tiers.flat();
}

function cutIntoParts(body: readonly Uint8Array[], first: Header): ArrangedPart[] {
  const parts = Array.from({length: partCountOf(first)}, (_, part) => {
    const header = {...first, part};
    return {header, pieces: [encodeHeader(header)]};
  });
  let address = 0;
  for (let rest of body) {
    while (rest.length > 0) {
      const piece = rest.subarray(0, first.bytesPerPart - (address % first.bytesPerPart));
      parts[Math.floor(address / first.bytesPerPart)].pieces.push(piece);
      address += piece.length;
      rest = rest.subarray(piece.length);
    }
  }
  return parts;
}

export function arrange(
  manifest: Block,
  assets: readonly Asset[],
  maxPartBytes: number
): ArrangedPart[] {
  const content = interleave(assets);
  checkLimit('pages and tiles', content.length);
  const manifestBytes = lengthOf(manifest);
  const extents = new Map<Block, Extent>();
  let bodyBytes = manifestBytes + directoryBytes(content.length);
  for (const block of content) {
    extents.set(block, {address: bodyBytes, length: lengthOf(block)});
    bodyBytes += lengthOf(block);
  }
  const entries = assets.flatMap(({blocks}) => blocks.map(block => extents.get(block) as Extent));
  const blocks = [manifest, ...encodeDirectory(entries), ...content];

  const bytesPerPart = Math.min(bodyBytes, Math.floor(maxPartBytes) - HEADER_BYTES);
  const fileId = fileIdOf(blocks, bytesPerPart);
  const entryCount = entries.length;
  const version = FORMAT_VERSION;
  const header = {version, fileId, bodyBytes, bytesPerPart, part: 0, manifestBytes, entryCount};
  checkLimit('parts', partCountOf(header));

  let address = 0;
  const body = blocks.flatMap(block => {
    const seal = encodeSeal(block, address, fileId);
    address += lengthOf(block);
    return [block.payload, seal];
  });
  return cutIntoParts(body, header);
}
