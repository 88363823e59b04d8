import {linearFromSrgb} from '../../common/srgb.ts';
import {ANARIArray, type NumericData, readNumericData, unitOf} from '../array.ts';
import {describe, ParameterFault, parameterKind} from '../parameter.ts';
import {packTexel, unitFor} from './shared-exponent.ts';

/** An equirectangular image of radiance. Lights that share their array share one of these. */
export interface Environment {
  width: number;
  height: number;
  /** Rows from the top, in the format of `packTexel`, as multiples of `unit`. */
  texels: Uint32Array;
  unit: number;
}

/** 16K by 8K. Twice as many would overflow the texture that holds all environments. */
const MOST_TEXELS = 2 ** 27;

/** IEEE 754 binary16. */
function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

/** The radiance that each stored number stands for, unless they stand for themselves. */
function decodingOf({data, srgb}: NumericData, elementType = ''): Float32Array | undefined {
  const unit = unitOf(data);
  if (unit === 1) return undefined;
  if (unit !== 0xff && unit !== 0xffff) {
    throw new ParameterFault('must hold floats, halves, or unsigned numbers of 8 or 16 bits');
  }
  const isHalf = unit === 0xffff && !/norm|fixed|int/i.test(elementType);
  const isSrgb = srgb ?? unit === 0xff;
  return Float32Array.from({length: unit + 1}, (_, stored) => {
    if (isHalf) return fromHalf(stored);
    return isSrgb ? linearFromSrgb(stored / unit) : stored / unit;
  });
}

function shapeOf({data, dimensions, components: declared}: NumericData) {
  if (dimensions?.length !== 2) {
    throw new ParameterFault('must be an array with "dimensions" of [width, height]');
  }
  const [width, height] = dimensions;
  const components = data.length / (width * height);
  if (![3, 4].includes(components) || components !== (declared ?? components)) {
    throw new ParameterFault(
      `must have 3 or 4 numbers for each of its ${width} × ${height} texels, as any ` +
        `"elementType" says, but has ${data.length} in all`
    );
  }
  if (width * height > MOST_TEXELS) {
    throw new ParameterFault(`must have at most 16384 × 8192 texels, not ${width} × ${height}`);
  }
  return {width, height, components};
}

function environmentOf(array: NumericData, elementType?: string): Environment {
  const {width, height, components} = shapeOf(array);
  const {data} = array;
  const decoding = decodingOf(array, elementType);
  const valueAt = (at: number) => (decoding ? decoding[data[at]] : data[at]);

  let brightest = 0;
  for (let at = 0; at < data.length; at += components) {
    const value = Math.max(valueAt(at), valueAt(at + 1), valueAt(at + 2));
    if (!Number.isFinite(Math.fround(value))) {
      const texel = at / components;
      const place = `(${texel % width}, ${Math.floor(texel / width)})`;
      throw new ParameterFault(`must be finite, but has ${value} at texel ${place}`);
    }
    if (value > brightest) brightest = value;
  }

  const unit = unitFor(brightest);
  const texels = new Uint32Array(width * height);
  for (let texel = 0, at = 0; texel < texels.length; texel++, at += components) {
    texels[texel] = packTexel(valueAt(at) / unit, valueAt(at + 1) / unit, valueAt(at + 2) / unit);
  }
  return {width, height, texels, unit};
}

/** Keyed by an array's committed state, so that a light's other changes cost nothing. */
const environments = new WeakMap<object, Environment>();

export const environment = parameterKind<ANARIArray, Environment>('image', (input, _, owner) => {
  if (!(input instanceof ANARIArray)) {
    throw new ParameterFault(`must be an ANARI array with "dimensions", not ${describe(input)}`);
  }
  const known = input.device === owner ? environments.get(input.state) : undefined;
  const read =
    known ?? environmentOf(readNumericData(input, owner), input.getParameter('elementType'));
  environments.set(input.state, read);
  return read;
});
