import {readFile, writeFile} from 'node:fs/promises';
import type {Result} from './case.ts';
import {COLUMNS, type Column, resultRow, tableHead} from './table.ts';

const PAGE = new URL('../../docs/performance.md', import.meta.url);
/** A table of the page, between comments that name its cases. */
const TABLE = /(<!-- cases: (.+) -->\n)[^<]*(<!-- end -->)/g;
const SHOWN: Column[] = ['Work', 'Result', 'Bar', 'GPU ms', 'CPU ms', 'Checks'];

function tableOf(results: Result[]): string {
  const columns = SHOWN.filter(column => results.some(result => COLUMNS[column](result)));
  return [...tableHead(columns), ...results.map(result => resultRow(columns, result))].join('\n');
}

/** Rewrites each table of the docs whose cases are all among these. */
export async function recordInDocs(byCase: Record<string, Result[]>): Promise<void> {
  const page = (await readFile(PAGE, 'utf8')).replaceAll(TABLE, (old, start, list, end) => {
    const names: string[] = list.split(' ');
    if (!names.every(name => name in byCase)) return old;
    return `${start}\n${tableOf(names.flatMap(name => byCase[name]))}\n\n${end}`;
  });
  await writeFile(PAGE, page);
}
