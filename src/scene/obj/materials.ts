import {clamp} from '@math.gl/core';
import {quote} from '../errors.ts';
import {
  type ModelImage,
  type ModelMaterial,
  type ModelSampler,
  repeatingSampler,
  type Warn
} from '../model.ts';

/** One material of an MTL file: the text after each keyword, which is in lower case. */
export type Statements = Map<string, string>;

const MAP_PARAMETERS = {
  map_kd: 'baseColorTexture',
  map_ke: 'emissiveTexture',
  map_d: 'opacity',
  map_pr: 'roughness',
  map_pm: 'metallic',
  norm: 'normalTexture'
} as const;

const SKIPPED_MAPS = ['bump', 'map_bump', 'disp', 'map_ks', 'map_ns'];

/** An option of a map statement, with its numbers or its one word. */
const MAP_OPTION =
  /^-(?:(o|s|t|mm|bm|boost|texres)((?:\s+[+-]?[\d.]+(?:e[+-]?\d+)?(?=\s)){1,3})|(clamp|blendu|blendv|cc|imfchan|type)\s+(\S+))\s+/i;

export function parseMaterialLibrary(text: string): Map<string, Statements> {
  const materials = new Map<string, Statements>();
  let current: Statements | undefined;
  for (const line of text.split(/[\r\n]+/)) {
    const [word] = line.trim().split(/\s/, 1);
    const keyword = word.toLowerCase();
    const rest = line.trim().slice(word.length).trim();
    if (keyword === 'newmtl') {
      current = new Map();
      materials.set(rest, current);
    } else current?.set(keyword, rest.split(/\s#/, 1)[0].trim());
  }
  return materials;
}

const isFloat = (number: number) => Number.isFinite(Math.fround(number));

function numbersIn(text = ''): number[] {
  return text.split(/\s+/).filter(Boolean).map(Number);
}

async function readMap(
  statement: string,
  readImage: (path: string) => Promise<ModelImage | undefined>
): Promise<ModelSampler | undefined> {
  const options = new Map<string, string>();
  let path = statement;
  for (let match = MAP_OPTION.exec(path); match; match = MAP_OPTION.exec(path)) {
    options.set((match[1] ?? match[3]).toLowerCase(), match[2] ?? match[4]);
    path = path.slice(match[0].length);
  }
  const image = await readImage(path);
  if (!image) return undefined;
  const sampler = options.get('clamp') === 'on' ? {image} : repeatingSampler(image);
  if (!options.has('s') && !options.has('o')) return sampler;
  const numbersOf = (option: string) =>
    numbersIn(options.get(option)).map(number => (isFloat(number) ? number : undefined));
  const [scaleU = 1, scaleV = 1] = numbersOf('s');
  const [offsetU = 0, offsetV = 0] = numbersOf('o');
  return {
    ...sampler,
    inTransform: [scaleU, 0, 0, 0, 0, scaleV, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    // The options apply to v as the file has it, counted from the bottom.
    inOffset: [offsetU, 1 - scaleV - offsetV, 0, 0]
  };
}

/** Walter et al., "Microfacet Models for Refraction", 2007: α² = 2 / (exponent + 2). */
function roughnessOfExponent(exponent: number): number {
  return (2 / (exponent + 2)) ** 0.25;
}

function readConstants(name: string, statements: Statements, warn: Warn) {
  const read = (keyword: string): number[] => {
    const numbers = numbersIn(statements.get(keyword));
    if (numbers.every(isFloat)) return numbers.map(number => Math.max(number, 0));
    const text = `${keyword} ${statements.get(keyword)}`;
    warn(`${quote(text)} in the material ${quote(name)} is skipped: it must give numbers`);
    return [];
  };
  const color = (keyword: string, fallback: number) => {
    const [red = fallback, green = red, blue = red] = read(keyword);
    return [red, green, blue];
  };
  const [opacity = 1 - (read('tr')[0] ?? 0)] = read('d');
  return {
    name,
    baseColor: color('kd', 0.8),
    emissive: color('ke', 0),
    // Exporters write 0.5 for the usual reflection of a dielectric.
    specular: Math.min(2 * Math.max(...color('ks', 0)), 1),
    roughness: Math.min(read('pr')[0] ?? roughnessOfExponent(read('ns')[0] ?? 0), 1),
    metallic: Math.min(read('pm')[0] ?? 0, 1),
    // Some write "Tr 1" and mean opaque, and none means a material to be invisible.
    opacity: clamp(opacity, 0, 1) || 1
  };
}

export async function convertMaterial(
  name: string,
  statements: Statements,
  readImage: (path: string) => Promise<ModelImage | undefined>,
  warn: Warn
): Promise<ModelMaterial> {
  const parameters: ModelMaterial['parameters'] = readConstants(name, statements, warn);
  const samplers: ModelMaterial['samplers'] = {};
  for (const [keyword, parameter] of Object.entries(MAP_PARAMETERS)) {
    const statement = statements.get(keyword);
    const sampler = statement && (await readMap(statement, readImage));
    if (sampler) samplers[parameter] = sampler;
  }
  for (const keyword of SKIPPED_MAPS) {
    if (statements.has(keyword)) warn(`maps of the kind "${keyword}" are skipped`);
  }

  // Beside a map, the constant is what the exporter's viewport showed, and often black.
  if (samplers.baseColorTexture) parameters.baseColor = [1, 1, 1];
  if (samplers.emissiveTexture) parameters.emissive = [1, 1, 1];
  if (parameters.opacity !== 1) parameters.alphaMode = 'blend';
  else if (samplers.opacity) parameters.alphaMode = 'mask';
  // Naming the colour map again means its alpha, which applies already.
  if (samplers.opacity?.image === samplers.baseColorTexture?.image) delete samplers.opacity;
  return {parameters, samplers};
}
