import {mkdir, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import type {Check, Result} from './case.ts';
import type {Options} from './options.ts';

export interface Machine {
  adapter: string;
  processor: string;
  cores: number;
}

const significant = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const whole = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

function figure(value: number | undefined): string {
  if (value === undefined) return '';
  return (value < 1000 ? significant : whole).format(value);
}

function describeCheck({passed, description}: Check): string {
  return passed ? description : `**FAILED: ${description}**`;
}

const COLUMNS: Record<string, (result: Result) => string | undefined> = {
  Work: ({work}) => work,
  Result: ({value, unit}) => `${figure(value)} ${unit}`,
  Bar: ({bar}) => bar,
  'Wall ms': ({times}) => figure(times?.wallMilliseconds),
  'Queued ms': ({times}) => figure(times?.queuedMilliseconds),
  'CPU ms': ({times}) => figure(times?.cpuMilliseconds),
  'GPU ms': ({times}) => figure(times?.gpuMilliseconds),
  'Drawn triangles': ({times}) => figure(times?.drawnTriangleCount),
  'Stages, GPU ms': ({times}) =>
    Object.entries(times?.stageMilliseconds ?? {})
      .map(([stage, milliseconds]) => `${stage} ${milliseconds.toFixed(2)}`)
      .join(', '),
  Checks: ({checks}) => checks.map(describeCheck).join('; ')
};

function tableRow(cells: (string | undefined)[]): string {
  return `| ${cells.map(cell => cell?.replaceAll(/[|\n]/g, ' ')).join(' | ')} |`;
}

/** Prints and saves each result as it comes, so that a run that is cut short loses nothing. */
export class Report {
  readonly #machine: Machine;
  readonly #options: Options;
  readonly #results: Result[] = [];
  readonly #lines: string[] = [];

  constructor(machine: Machine, options: Options) {
    this.#machine = machine;
    this.#options = options;
    const names = Object.keys(COLUMNS);
    this.#print(`Adapter: ${machine.adapter}`);
    this.#print(`Processor: ${machine.processor}, ${machine.cores} cores`);
    this.#print(`${options.size.join('×')}, medians of ${options.frames} frames\n`);
    this.#print(tableRow(names));
    this.#print(tableRow(names.map(() => '---')));
  }

  async add({work, value, unit, bar, times, checks, picture, details}: Result): Promise<void> {
    const result = {work, value, unit, bar, times, checks, picture, details};
    this.#results.push(result);
    this.#print(tableRow(Object.values(COLUMNS).map(cell => cell(result))));

    const {out} = this.#options;
    const all = {...this.#machine, options: this.#options, results: this.#results};
    await mkdir(out, {recursive: true});
    await writeFile(join(out, 'results.json'), `${JSON.stringify(all, null, 2)}\n`);
    await writeFile(join(out, 'results.md'), `${this.#lines.join('\n')}\n`);
  }

  #print(line: string): void {
    this.#lines.push(line);
    console.log(line);
  }
}
