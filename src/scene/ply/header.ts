import {quote} from '../errors.ts';
import type {ByteReader} from '../input/byte-reader.ts';

export const TYPE_BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  float32: 4,
  float64: 8
};

export type PlyType = keyof typeof TYPE_BYTES;

const OLDER_TYPE_NAMES = new Map<string, PlyType>([
  ['char', 'int8'],
  ['uchar', 'uint8'],
  ['short', 'int16'],
  ['ushort', 'uint16'],
  ['int', 'int32'],
  ['uint', 'uint32'],
  ['float', 'float32'],
  ['double', 'float64']
]);

const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface PlyProperty {
  name: string;
  type: PlyType;
  /** Set for a list: the type of its length. */
  lengthType?: PlyType;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

export interface PlyHeader {
  format: (typeof FORMATS)[number];
  elements: PlyElement[];
  /** By `texnumber`. */
  textureFiles: string[];
  lineCount: number;
}

const LONGEST_HEADER_BYTES = 1 << 20;

function readType(name = ''): PlyType {
  const type = OLDER_TYPE_NAMES.get(name) ?? name;
  if (!Object.hasOwn(TYPE_BYTES, type)) throw new Error(`${quote(name)} is not a PLY type`);
  return type as PlyType;
}

function readProperty(words: string[]): PlyProperty {
  if (words[0] !== 'list') return {type: readType(words[0]), name: words[1]};
  return {lengthType: readType(words[1]), type: readType(words[2]), name: words[3]};
}

function readLine(line: string, header: Partial<PlyHeader> & Omit<PlyHeader, 'format'>): void {
  const [keyword, ...words] = line.toLowerCase().split(/\s+/);
  if (keyword === 'format') {
    header.format = FORMATS.find(format => format === words[0]);
  } else if (keyword === 'element') {
    if (!/^\d+$/.test(words[1])) throw new Error(`${quote(line)} gives no count`);
    header.elements.push({name: words[0], count: Number(words[1]), properties: []});
  } else if (keyword === 'property') {
    const element = header.elements.at(-1);
    if (!element) throw new Error(`${quote(line)} comes before any element`);
    element.properties.push(readProperty(words));
  } else if (keyword === 'comment' && words[0] === 'texturefile') {
    header.textureFiles.push(line.replace(/^\S+\s+\S+\s*/, ''));
  }
}

/** Leaves the reader at the first byte of the body. */
export async function readHeader(reader: ByteReader): Promise<PlyHeader> {
  const head = await reader.peek(LONGEST_HEADER_BYTES);
  // One character a byte, so that positions in the text are positions in the file.
  const text = new TextDecoder('latin1').decode(head);
  // A binary body may start with a line feed, which is no part of a lone carriage return.
  const lineBreak = /ply[ \t]*\r(?![\r\n])/i.test(text.slice(0, 16)) ? '\\r' : '\\r*\\n';
  const end = new RegExp(`^[ \\t]*end_header[ \\t]*(${lineBreak}|$)`, 'im').exec(text);
  if (!end) throw new Error('the PLY header has no "end_header" line in its first MiB');
  reader.at += end.index + end[0].length;

  const lines = new TextDecoder().decode(head.subarray(0, end.index)).split(/\r{0,2}\n|\r/);
  const header = {format: undefined, elements: [], textureFiles: [], lineCount: lines.length};
  for (const line of lines) readLine(line.trim(), header);
  const {format} = header;
  if (!format) throw new Error(`the PLY header must give a format of ${FORMATS.join(', ')}`);
  return {...header, format};
}

/** The index of the first property with one of `names`, or -1. */
export function findProperty({properties}: PlyElement, names: string[], isList = false): number {
  return properties.findIndex(
    ({name, lengthType}) => names.includes(name) && Boolean(lengthType) === isList
  );
}

/** The index of a property for each list of names, unless one is missing. */
export function findProperties(element: PlyElement, names: string[][]): number[] | undefined {
  const found = names.map(aliases => findProperty(element, aliases));
  return found.includes(-1) ? undefined : found;
}

export const COLOR_NAMES = ['red', 'green', 'blue'].map(name => [name, `diffuse_${name}`, name[0]]);

/** The stored value of a full colour channel, where the type says. */
export function whiteOf({type}: PlyProperty): number | undefined {
  if (type === 'uint16') return 0xffff;
  return type.startsWith('float') ? undefined : 0xff;
}
