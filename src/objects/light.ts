import {vec3} from '@math.gl/core';
import {ANARIArray, type NumericData, readNumericData, unitOf} from './array.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import {
  boolean,
  choice,
  color,
  describe,
  direction,
  float,
  type Inputs,
  ParameterFault,
  parameterKind,
  type Vector3,
  type Vector4,
  vector3
} from './parameter.ts';

// RGB9E5: three mantissas of nine bits under one exponent of five, counted here from 2^0.

const MANTISSA_BITS = 9;
const LARGEST_MANTISSA = 2 ** MANTISSA_BITS - 1;
const STEPS = Float64Array.from({length: 32}, (_, exponent) => 2 ** exponent);

/** The power of two in whose multiples `brightest` just fits, which leaves most range below it. */
export function unitFor(brightest: number): number {
  const largest = LARGEST_MANTISSA * STEPS[31];
  return 2 ** Math.max(Math.ceil(Math.log2(brightest / largest)), -100);
}

/** Rounds to the nearest. Negative values, which lossy files have around bright spots, become 0. */
export function packTexel(red: number, green: number, blue: number): number {
  const brightest = Math.max(red, green, blue, 0);
  const exponent = Math.min(32 - Math.clz32(brightest / (LARGEST_MANTISSA + 0.5)), 31);
  const perStep = 1 / STEPS[exponent];
  return (
    mantissaOf(red * perStep) |
    (mantissaOf(green * perStep) << MANTISSA_BITS) |
    (mantissaOf(blue * perStep) << (2 * MANTISSA_BITS)) |
    (exponent << (3 * MANTISSA_BITS))
  );
}

function mantissaOf(steps: number): number {
  return steps > 0 ? Math.min(steps + 0.5, LARGEST_MANTISSA) | 0 : 0;
}

/** An equirectangular image of radiance. Lights that share their array share one of these. */
export interface Environment {
  width: number;
  height: number;
  /** Rows from the top, in the format of `packTexel`, as multiples of `unit`. */
  texels: Uint32Array;
  unit: number;
}

/** Twice the texels of 16K × 8K would fill the texture that holds all environments. */
const MOST_TEXELS = 2 ** 27;

/** IEEE 754 binary16. */
function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

/** IEC 61966-2-1. */
function fromSrgb(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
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
    return isSrgb ? fromSrgb(stored / unit) : stored / unit;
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

export interface LightState {
  kind: 'ambient' | 'directional' | 'point' | 'spot' | 'quad' | 'hdri';
  /**
   * Colour times strength: radiance for ambient, a factor for hdri, irradiance for directional,
   * else intensity along the axis.
   */
  emission: Vector3;
  /** Whether its strength was given as radiance, so that its intensity grows with its size. */
  keepsRadiance: boolean;
  visible: boolean;
  /** Of its centre. */
  position: Vector3;
  /** The way the light travels; of an hdri, towards the image's centre. */
  direction: Vector3;
  /**
   * Of a point light in scene units; of a quad, that of a disc of its area; of a directional light,
   * half its angular diameter.
   */
  radius: number;
  /** Angles from the axis at which a spot starts to fade, and at which any light reaches zero. */
  innerAngle: number;
  outerAngle: number;
  /** The sides of a quad; of an hdri, unit vectors to the right of its centre and up. */
  edge1: Vector3;
  edge2: Vector3;
  environment: Environment | undefined;
}

const common = {
  color: color({description: 'Linear tint.', default: [1, 1, 1]}),
  visible: boolean({
    description: 'Whether the camera may see the light itself. It lights the scene either way.',
    default: true
  })
};
const travel = direction({description: 'The way the light travels.', default: [0, 0, -1]});
const positioned = {
  ...common,
  position: vector3({description: 'Where it is.', default: [0, 0, 0]}),
  intensity: float({description: 'W/sr. 1 where no strength is set.', minimum: 0}),
  power: float({description: 'W in all. Used where `intensity` is unset.', minimum: 0})
};

function lightState(
  kind: LightState['kind'],
  {color: [red, green, blue], visible}: {color: Vector4; visible: boolean},
  strength: number,
  shape: Partial<LightState> = {}
): LightState {
  return {
    kind,
    emission: [red * strength, green * strength, blue * strength],
    keepsRadiance: false,
    visible,
    position: [0, 0, 0],
    direction: [0, 0, -1],
    radius: 0,
    innerAngle: Math.PI,
    outerAngle: Math.PI,
    edge1: [0, 0, 0],
    edge2: [0, 0, 0],
    environment: undefined,
    ...shape
  };
}

/** Converts a source's radiance to what it gives through its apparent `area`. */
function fromRadiance(radiance: number | undefined, area: number, sizeName: string): number {
  if (radiance === undefined) return 1;
  if (area === 0) throw new ParameterFault(`needs a "${sizeName}" above 0`, 'radiance');
  return radiance * area;
}

/** The unit vector along `a` × `b`, and that product's length. */
function perpendicular(a: Vector3, b: Vector3, name: string, otherName: string) {
  const [x, y, z] = vec3.cross([], [...a], [...b]);
  const length = Math.hypot(x, y, z);
  if (length <= 1e-12 * Math.hypot(...a) * Math.hypot(...b)) {
    throw new ParameterFault(`must not be zero or parallel to "${otherName}"`, name);
  }
  return {unit: [x / length, y / length, z / length] as Vector3, length};
}

export const lightSubtypes = {
  ambient: defineSubtype({
    description: "A constant sky, added to the renderer's.",
    parameters: {
      ...common,
      radiance: float({description: 'W/sr/m².', minimum: 0}),
      intensity: float({description: 'Used where `radiance` is unset.', default: 1, minimum: 0})
    },
    finalize: values => lightState('ambient', values, values.radiance ?? values.intensity)
  }),

  directional: defineSubtype({
    description: 'A far source, such as the sun.',
    parameters: {
      ...common,
      direction: travel,
      irradiance: float({description: 'W/m² facing it. 1 where no strength is set.', minimum: 0}),
      radiance: float({description: 'W/sr/m². Used where `irradiance` is unset.', minimum: 0}),
      angularDiameter: float({
        description: 'Apparent size in radians.',
        default: 0,
        minimum: 0,
        maximum: Math.PI
      })
    },
    finalize({direction, irradiance, radiance, angularDiameter, ...look}) {
      const radius = angularDiameter / 2;
      const projectedSolidAngle = Math.PI * Math.sin(radius) ** 2;
      const strength = irradiance ?? fromRadiance(radiance, projectedSolidAngle, 'angularDiameter');
      return lightState('directional', look, strength, {direction, radius});
    }
  }),

  point: defineSubtype({
    description: 'Shines equally in all directions, and falls off with the square of distance.',
    parameters: {
      ...positioned,
      radiance: float({description: 'W/sr/m². Used where the others are unset.', minimum: 0}),
      radius: float({description: 'Size of the source.', default: 0, minimum: 0})
    },
    finalize({position, intensity, power, radiance, radius, ...look}) {
      const strength =
        intensity ??
        (power === undefined
          ? fromRadiance(radiance, Math.PI * radius ** 2, 'radius')
          : power / (4 * Math.PI));
      const keepsRadiance = radiance !== undefined && (intensity ?? power) === undefined;
      return lightState('point', look, strength, {position, radius, keepsRadiance});
    }
  }),

  spot: defineSubtype({
    description: 'A point light limited to a cone.',
    parameters: {
      ...positioned,
      direction: travel,
      openingAngle: float({
        description: 'Full angle of the cone in radians.',
        default: Math.PI,
        minimum: 0,
        maximum: 2 * Math.PI
      }),
      falloffAngle: float({
        description: 'Width of the soft rim inside the cone, in radians.',
        default: 0.1,
        minimum: 0
      })
    },
    finalize({position, direction, intensity, power, openingAngle, falloffAngle, ...look}) {
      const outerAngle = openingAngle / 2;
      const innerAngle = Math.max(outerAngle - falloffAngle, 0);
      // A smoothstep over the cosine passes half of the rim's light.
      const solidAngle = Math.PI * (2 - Math.cos(innerAngle) - Math.cos(outerAngle));
      const strength = intensity ?? (power === undefined ? 1 : solidAngle && power / solidAngle);
      return lightState('spot', look, strength, {position, direction, innerAngle, outerAngle});
    }
  }),

  quad: defineSubtype({
    description: 'A parallelogram that is equally bright from every direction.',
    parameters: {
      ...positioned,
      position: vector3({description: 'One corner.', default: [0, 0, 0]}),
      edge1: vector3({description: 'From that corner to the next.', default: [1, 0, 0]}),
      edge2: vector3({description: 'From that corner to the one before.', default: [0, 1, 0]}),
      radiance: float({description: 'W/sr/m². Used where the others are unset.', minimum: 0}),
      side: choice(['front', 'back', 'both'], {
        description: 'Which side shines. The front faces along `edge2` × `edge1`.',
        default: 'front'
      })
    },
    finalize({position, edge1, edge2, intensity, power, radiance, side, ...look}) {
      const {unit: front, length: area} = perpendicular(edge2, edge1, 'edge2', 'edge1');
      const sides = side === 'both' ? 2 : 1;
      const strength =
        intensity ??
        (power === undefined ? fromRadiance(radiance, area, 'edge1') : power / (sides * Math.PI));
      const centerAlong = (axis: number) => position[axis] + (edge1[axis] + edge2[axis]) / 2;
      return lightState('quad', look, strength, {
        keepsRadiance: radiance !== undefined && (intensity ?? power) === undefined,
        position: [centerAlong(0), centerAlong(1), centerAlong(2)],
        direction: side === 'back' ? [-front[0], -front[1], -front[2]] : front,
        radius: Math.sqrt(area / Math.PI),
        outerAngle: (sides * Math.PI) / 2,
        edge1,
        edge2
      });
    }
  }),

  hdri: defineSubtype({
    description: 'An image of the far surroundings. A visible one replaces the `background`.',
    parameters: {
      ...common,
      radiance: environment({
        description:
          'An array with `dimensions` of RGB or RGBA floats, halves or bytes. Row 0 is at the top.',
        required: true
      }),
      scale: float({description: 'Multiplies `radiance`.', default: 1, minimum: 0}),
      up: direction({description: "Towards the image's top row.", default: [0, 1, 0]}),
      direction: direction({description: "Towards the image's centre.", default: [1, 0, 0]}),
      layout: choice(['equirectangular'], {
        description: 'How the image covers the sphere.',
        default: 'equirectangular'
      })
    },
    finalize({radiance, scale, up, direction, ...look}) {
      const right = perpendicular(direction, up, 'direction', 'up').unit;
      return lightState('hdri', look, scale, {
        direction: perpendicular(up, right, 'direction', 'up').unit,
        edge1: right,
        edge2: up,
        environment: radiance
      });
    }
  })
};

export type LightSubtype = keyof typeof lightSubtypes;
export type LightParameters<Name extends LightSubtype = LightSubtype> = Inputs<
  (typeof lightSubtypes)[Name]['parameters']
>;

type AnyLightParameters = Omit<
  LightParameters<'directional'> &
    LightParameters<'point'> &
    LightParameters<'spot'> &
    LightParameters<'quad'> &
    LightParameters<'hdri'>,
  'radiance'
> & {radiance?: number | ANARIArray};

export class ANARILight extends ANARIObject<AnyLightParameters, LightState> {}
