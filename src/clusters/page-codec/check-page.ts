// A page's clusters are sound because the decoder packs them itself. This checks what is left:
// where its records lead, and their floats.

import {PAGE_WORDS, RECORD, ROOT_PAGE} from '../format.ts';
import type {Words} from '../layout.ts';
import {malformed} from './channels.ts';
import {getField} from './records.ts';

/** Which page of a mesh one is. */
export interface PagePlace {
  page: number;
  pageCount: number;
}

const AT = RECORD.offsets;
const LENGTH_WORDS = [AT.lodSphere + 3, AT.error, AT.step];

function checkBounds({i32, f32}: Words, record: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const isOrdered = i32[record + AT.boxMin + axis] <= i32[record + AT.boxMax + axis];
    if (!isOrdered || !Number.isFinite(f32[record + AT.lodSphere + axis])) malformed('bad bounds');
  }
  for (const word of LENGTH_WORDS) {
    const length = f32[record + word];
    if (!(length >= 0 && length < Infinity)) malformed(`a length of ${length}`);
  }
}

/** Whether `count` records lie one after another, from `first` to `last`. */
function isRun(records: readonly number[], first: number, last: number, count: number): boolean {
  const index = records.indexOf(first);
  return index >= 0 && records[index + count - 1] === last;
}

/** @param records Where the page's records are. */
export function checkPage(
  words: Words,
  records: readonly number[],
  dependencies: readonly number[],
  {page, pageCount}: PagePlace
): void {
  const {u32} = words;
  if (!dependencies.every(other => other >= 0 && other < page)) {
    malformed('a dependency that is not on an earlier page');
  }
  const isCluster = (record: number) => getField(u32, record, 'vertexCount') > 0;
  const isRoot = records.length === 2 && records[1] === RECORD.words && isCluster(0);
  if (page === ROOT_PAGE && (!isRoot || isCluster(RECORD.words))) malformed('no root');

  for (const record of records) {
    checkBounds(words, record);
    const target = u32[record + AT.page];
    const count = getField(u32, record, 'count');
    const isEnd = isCluster(record) ? getField(u32, record, 'level') === 0 : count === 0;
    if (target >= pageCount || (target < page && !isEnd)) malformed(`a link to page ${target}`);
    if (isEnd || isCluster(record)) continue;

    const first = u32[record + AT.offset];
    const last = first + (count - 1) * RECORD.words;
    const areRecords =
      target === page
        ? first > record && isRun(records, first, last, count)
        : first % 4 === 0 && last + RECORD.words <= PAGE_WORDS;
    if (!areRecords) malformed('a branch whose children are not records');
  }
}
