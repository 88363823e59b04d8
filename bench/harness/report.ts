import {mkdir, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import type {Result} from './case.ts';
import type {Options} from './options.ts';
import {COLUMNS, type Column, resultRow, tableHead} from './table.ts';

export interface Machine {
  adapter: string;
  processor: string;
  cores: number;
}

const ALL_COLUMNS = Object.keys(COLUMNS) as Column[];

/** Prints and saves each result as it comes, so that a run that is cut short loses nothing. */
export class Report {
  readonly byCase: Record<string, Result[]> = {};
  readonly #machine: Machine;
  readonly #options: Options;
  readonly #lines: string[] = [];

  constructor(machine: Machine, options: Options) {
    this.#machine = machine;
    this.#options = options;
    this.#print(`Adapter: ${machine.adapter}`);
    this.#print(`Processor: ${machine.processor}, ${machine.cores} cores`);
    this.#print(`${options.size.join('×')}, medians of ${options.frames} frames\n`);
    for (const line of tableHead(ALL_COLUMNS)) this.#print(line);
  }

  async add(
    name: string,
    {work, value, unit, bar, times, checks, picture, details}: Result
  ): Promise<void> {
    const result = {work, value, unit, bar, times, checks, picture, details};
    this.byCase[name] = [...(this.byCase[name] ?? []), result];
    this.#print(resultRow(ALL_COLUMNS, result));

    const {out} = this.#options;
    const all = {...this.#machine, options: this.#options, results: this.byCase};
    await mkdir(out, {recursive: true});
    await writeFile(join(out, 'results.json'), `${JSON.stringify(all, null, 2)}\n`);
    await writeFile(join(out, 'results.md'), `${this.#lines.join('\n')}\n`);
  }

  #print(line: string): void {
    this.#lines.push(line);
    console.log(line);
  }
}
