import type {SceneDescription} from '../format/description.ts';

const INDENT = '  ';

function format(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value) && value.every(Number.isFinite)) return `[${value.join(', ')}]`;
  const inner = indent + INDENT;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const lines = Array.isArray(value)
    ? Array.from(value, item => format(item, inner))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => `${JSON.stringify(key)}: ${format(item, inner)}`);
  if (lines.length === 0) return open + close;
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** A description as indented JSON, with each list of numbers on one line. */
export function formatScene(description: SceneDescription): string {
  return `${format(description, '')}\n`;
}
