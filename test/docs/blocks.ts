import {readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';

export const CHECKOUT = join(import.meta.dirname, '../..');
export const PAGES = [
  'README.md',
  ...readdirSync(join(CHECKOUT, 'docs'))
    .filter(name => name.endsWith('.md'))
    .map(name => `docs/${name}`)
];

export function blocksOf(page, languages) {
  const blocks = readFileSync(join(CHECKOUT, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...blocks]
    .filter(([, language]) => languages.includes(language))
    .map(([, , code]) => code);
}

/** Those that GitHub gives to a file's headings. */
export function anchorsOf(path) {
  return [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-')
  );
}

const makesCanvas = code => code.includes('createCanvasContext');

/** Each is a whole program for a page that has a `<canvas id="view">`. */
export const browserBlocksOf = page => blocksOf(page, ['ts', 'js']).filter(makesCanvas);

export const nodeBlocksOf = page => blocksOf(page, ['ts', 'js']).filter(code => !makesCanvas(code));

/** The side of every image that the docs would make large. */
export const IMAGE_SIDE = 64;

/** The same code, with sizes and counts that suit a software driver. */
export function shrunk(code) {
  return code
    .replace(/size: \[\d+, \d+\]/g, 'size: [48, 27]')
    .replace(/\bframes: \d+/g, 'frames: 2')
    .replace(/\b(width|height): \d[\d_]{3,}/g, `$1: ${IMAGE_SIDE}`)
    .replace(/dimensions: \[\d{3,}, \d{3,}\]/g, `dimensions: [${IMAGE_SIDE}, ${IMAGE_SIDE}]`);
}
