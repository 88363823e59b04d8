import type {Check, Result} from './case.ts';

const significant = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const whole = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

function figure(value: number | undefined): string {
  if (value === undefined) return '';
  return (value < 1000 ? significant : whole).format(value);
}

function describeCheck({passed, description}: Check): string {
  return passed ? description : `**FAILED: ${description}**`;
}

export const COLUMNS = {
  Work: ({work}) => work,
  Result: ({value, unit}) => `${figure(value)} ${unit}`,
  Bar: ({bar}) => bar,
  'GPU ms': ({times}) => figure(times?.gpuMilliseconds),
  'Wall ms': ({times}) => figure(times?.wallMilliseconds),
  'Queued ms': ({times}) => figure(times?.queuedMilliseconds),
  'CPU ms': ({times}) => figure(times?.cpuMilliseconds),
  'Drawn triangles': ({times}) => figure(times?.drawnTriangleCount),
  'Stages, GPU ms': ({times}) =>
    Object.entries(times?.stageMilliseconds ?? {})
      .map(([stage, milliseconds]) => `${stage} ${milliseconds.toFixed(2)}`)
      .join(', '),
  Checks: ({checks}) => checks.map(describeCheck).join('; ')
} satisfies Record<string, (result: Result) => string | undefined>;

export type Column = keyof typeof COLUMNS;

function tableRow(cells: (string | undefined)[]): string {
  return `| ${cells.map(cell => cell?.replaceAll(/[|\n]/g, ' ')).join(' | ')} |`;
}

export function tableHead(columns: Column[]): string[] {
  return [tableRow(columns), tableRow(columns.map(() => '---'))];
}

export function resultRow(columns: Column[], result: Result): string {
  return tableRow(columns.map(column => COLUMNS[column](result)));
}
