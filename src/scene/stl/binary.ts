import {linearFromSrgb} from '../../common/srgb.ts';
import {viewOf} from '../../common/view-of.ts';
import type {Input} from '../input/byte-reader.ts';
import {NumberList} from '../meshes/number-list.ts';
import {pick} from '../meshes/vertices.ts';
import {Welder} from '../meshes/weld.ts';
import type {ModelMesh, Warn} from '../model.ts';

const COUNT_OFFSET = 80;
const HEADER_BYTES = 84;
/** A normal, three corners, and two bytes that some programs use for a colour. */
const FACET_BYTES = 50;
const CORNERS_OFFSET = 12;
const CORNER_BYTES = 12;
const ATTRIBUTE_OFFSET = 48;
const COLOR_FLAG = 0x8000;

/** The format has no signature, but its size follows from its count, and its normals are unit. */
export function isBinaryStl(head: Uint8Array, size: number | undefined): boolean {
  if (head.length < HEADER_BYTES) return false;
  const view = viewOf(head);
  const claimed = HEADER_BYTES + FACET_BYTES * view.getUint32(COUNT_OFFSET, true);
  if (size === claimed) return true;
  const facetCount = Math.floor((head.length - HEADER_BYTES) / FACET_BYTES);
  const lengths = Array.from({length: facetCount}, (_, facet) => {
    const at = HEADER_BYTES + facet * FACET_BYTES;
    return Math.hypot(...[0, 4, 8].map(offset => view.getFloat32(at + offset, true)));
  });
  const hasNormals = lengths.every(length => length === 0 || Math.abs(length - 1) < 0.01);
  return facetCount > 0 && hasNormals && claimed > HEADER_BYTES;
}

/**
 * Five bits a channel, in two conventions. Materialise's has "COLOR=" and the default colour in the
 * header, red lowest, and the flag on facets of the default. VisCAM's flags the coloured facets.
 */
function cornerColors(attributes: Uint16Array, header: Uint8Array): Float32Array | undefined {
  const marker = String.fromCharCode(...header.subarray(0, COUNT_OFFSET - 3)).indexOf('COLOR=');
  const isMaterialise = marker >= 0;
  // Many programs write the marker and leave every attribute 0, which is not meant as black.
  let anyBits = 0;
  for (let facet = 0; facet < attributes.length; facet++) anyBits |= attributes[facet];
  if (!(isMaterialise ? anyBits : anyBits & COLOR_FLAG)) return undefined;
  const fallback = isMaterialise ? header.subarray(marker + 6) : [204, 204, 204];
  const colors = new Float32Array(attributes.length * 12).fill(1);
  for (const [facet, bits] of attributes.entries()) {
    const hasOwn = Boolean(bits & COLOR_FLAG) !== isMaterialise;
    for (let channel = 0; channel < 3; channel++) {
      const own = (bits >> (5 * (isMaterialise ? channel : 2 - channel))) & 31;
      const value = linearFromSrgb(hasOwn ? own / 31 : fallback[channel] / 255);
      for (let corner = 0; corner < 3; corner++) colors[facet * 12 + corner * 4 + channel] = value;
    }
  }
  return colors;
}

function readFacets(
  view: DataView,
  count: number,
  welder: Welder<Float32Array>,
  attributes: NumberList<Uint16Array>
): void {
  const first = attributes.extend(count);
  const {data} = attributes;
  for (let facet = 0; facet < count; facet++) {
    const start = facet * FACET_BYTES;
    for (let at = start + CORNERS_OFFSET; at < start + ATTRIBUTE_OFFSET; at += CORNER_BYTES) {
      welder.add(
        view.getFloat32(at, true),
        view.getFloat32(at + 4, true),
        view.getFloat32(at + 8, true)
      );
    }
    data[first + facet] = view.getUint16(start + ATTRIBUTE_OFFSET, true);
  }
}

/** The file repeats each vertex for all of its facets. Only their colours can keep them apart. */
export async function readBinaryFacets({reader, size}: Input, warn: Warn): Promise<ModelMesh> {
  const header = (await reader.peek(HEADER_BYTES)).slice();
  if (header.length < HEADER_BYTES) throw new Error('the file is cut short, in its header');
  reader.at += HEADER_BYTES;
  const claimed = viewOf(header).getUint32(COUNT_OFFSET, true);
  const cutShort = (count: number) =>
    new Error(`the file is cut short: its header claims ${claimed} facets, but it holds ${count}`);
  const room = size === undefined ? undefined : Math.floor((size - HEADER_BYTES) / FACET_BYTES);
  if (room !== undefined && room < claimed) throw cutShort(room);

  // A program that writes to a pipe cannot go back to fill in the count.
  const most = claimed || Number.POSITIVE_INFINITY;
  const certain = room === undefined ? 0 : claimed;
  const welder = new Welder(Float32Array, 3 * certain);
  const attributes = new NumberList(Uint16Array).reserve(certain);
  do {
    const count = Math.min(
      Math.floor(reader.unread.length / FACET_BYTES),
      most - attributes.length
    );
    readFacets(viewOf(reader.unread), count, welder, attributes);
    reader.at += count * FACET_BYTES;
  } while (attributes.length < most && (await reader.refill()));

  if (attributes.length < claimed) throw cutShort(attributes.length);
  if ((await reader.peek(FACET_BYTES)).length === FACET_BYTES) {
    warn(`what follows the ${claimed} facets that its header claims is skipped`);
  }
  const {positions, indices} = welder.finish();
  const colors = cornerColors(attributes.finish(), header);
  if (!colors) return {positions, indices};
  return {positions: pick(positions, indices, 3), colors, indices: indices.map((_, at) => at)};
}
