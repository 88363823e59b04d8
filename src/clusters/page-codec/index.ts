// Turns pages into channels of bytes that compress well, and back. docs/clusters-file.md has the
// layout. A page is a run of blocks: records, then the data of the clusters among them.

import {PAGE_WORDS, RECORD} from '../format.ts';
import {roundUp, Words} from '../layout.ts';
import type {LoadedPage} from '../streamed.ts';
import {type Channel, type Channels, malformed, readChannels, writeChannels} from './channels.ts';
import {checkPage, type PagePlace} from './check-page.ts';
import {ClusterCoder} from './cluster-coder.ts';
import {getField, RecordCoder} from './records.ts';
import {PackedCluster} from './unpack.ts';

export type {PagePlace};

/** Far more than the parents of a page's groups can be spread over. */
const MAX_DEPENDENCIES = PAGE_WORDS;

/** Made on first use. The page has room for a cluster that overruns it, which is then refused. */
let scratch: {page: Words; source: Words; clusters: ClusterCoder} | undefined;

function codeDependencies(channel: Channel, given: readonly number[]): number[] {
  const count = channel.unsigned(given.length);
  if (count > MAX_DEPENDENCIES) malformed(`${count} dependencies`);
  let last = 0;
  return Array.from({length: count}, (_, index) => {
    last = channel.near(given[index], last);
    return last;
  });
}

/** A branch stands alone. A cluster's data follows the last record of its block. */
function recordCountAt(words: Uint32Array, at: number): number {
  if (at >= words.length) return 0;
  if (getField(words, at, 'vertexCount') === 0) return 1;
  return Math.ceil(words[at + RECORD.offsets.offset] / RECORD.words);
}

/** Builds the page as a reader will, whether the channels are read or written from `given`. */
function codePage(channels: Channels, place: PagePlace, given?: LoadedPage): LoadedPage {
  scratch ??= {
    page: new Words(2 * PAGE_WORDS),
    source: new Words(2 * PAGE_WORDS),
    clusters: new ClusterCoder()
  };
  const {page, source, clusters} = scratch;
  const {structure} = channels;
  const dependencies = codeDependencies(structure, given?.dependencies ?? []);
  const recordCoder = new RecordCoder(structure, page);
  const records: number[] = [];
  clusters.beginPage();
  if (given) source.u32.set(given.words);

  let end = 0;
  for (;;) {
    const first = end;
    const recordsEnd =
      first + RECORD.words * structure.unsigned(given ? recordCountAt(given.words, first) : 0);
    if (recordsEnd === first) break;
    if (recordsEnd > PAGE_WORDS) malformed('too many records');
    if (given) page.u32.set(source.u32.subarray(first, recordsEnd), first);
    else page.u32.fill(0, first, recordsEnd);

    end = recordsEnd;
    for (let record = first; record < recordsEnd; record += RECORD.words) {
      records.push(record);
      recordCoder.codeField(record, 'count');
      if (recordCoder.codeField(record, 'vertexCount') === 0) recordCoder.codeBranch(record);
      else {
        end = clusters.code(
          channels,
          page,
          record,
          end,
          given && new PackedCluster(source, record)
        );
        if (end > PAGE_WORDS) malformed('too many words');
        recordCoder.codeCluster(record);
      }
    }
    page.u32.fill(0, end, roundUp(end, 4));
    end = roundUp(end, 4);
  }
  checkPage(page, records, dependencies, place);
  return {words: page.u32.slice(0, end), dependencies};
}

function areEqual(a: Uint32Array, b: Uint32Array): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  return same === a.length && same === b.length;
}

/**
 * Encodes pages together, and throws unless each will come back word for word.
 *
 * @returns Runs of bytes that are best compressed apart. `decodePages` takes them joined.
 */
export function encodePages(pages: readonly (LoadedPage & PagePlace)[]): Uint8Array[] {
  return writeChannels(channels => {
    for (const page of pages) {
      if (page.words.length > PAGE_WORDS) malformed('too many words');
      const {words} = codePage(channels, page, page);
      if (!areEqual(words, page.words)) malformed('a layout that the builder does not make');
    }
  });
}

/** Throws unless the bytes are exactly these pages, and shaders can safely read them. */
export function decodePages(bytes: Uint8Array, places: readonly PagePlace[]): LoadedPage[] {
  return readChannels(bytes, channels => places.map(place => codePage(channels, place)));
}
