import {vec3} from '@math.gl/core';
import type {ANARIArray} from './array.ts';
import {type Environment, environment} from './light/environment.ts';
import {
  type IntensityDistribution,
  integrateDistribution,
  intensityDistribution
} from './light/intensity-distribution.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import {
  boolean,
  checkProduct,
  choice,
  color,
  direction,
  float,
  type Inputs,
  ParameterFault,
  type Vector3,
  type Vector4,
  vector3
} from './parameter.ts';

export interface LightState {
  kind: 'ambient' | 'directional' | 'point' | 'spot' | 'quad' | 'hdri';
  /**
   * Colour times strength: radiance for ambient, a factor for hdri, irradiance for directional,
   * else peak intensity.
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
  /** Of a local light, its power over its peak intensity. */
  solidAngle: number;
  /** Of a quad, what takes the place of the cosine. */
  distribution: IntensityDistribution | undefined;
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
  const emission = [red * strength, green * strength, blue * strength] as const;
  const peak = Math.max(...emission) * (shape.environment?.unit ?? 1);
  checkProduct([peak], 'color', "the light's strength");
  return {
    kind,
    emission,
    keepsRadiance: false,
    visible,
    position: [0, 0, 0],
    direction: [0, 0, -1],
    radius: 0,
    innerAngle: Math.PI,
    outerAngle: Math.PI,
    solidAngle: 4 * Math.PI,
    distribution: undefined,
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
      return lightState('spot', look, strength, {
        position,
        direction,
        innerAngle,
        outerAngle,
        solidAngle
      });
    }
  }),

  quad: defineSubtype({
    description: 'A shining parallelogram.',
    parameters: {
      ...positioned,
      position: vector3({description: 'One corner.', default: [0, 0, 0]}),
      edge1: vector3({description: 'From that corner to the next.', default: [1, 0, 0]}),
      edge2: vector3({description: 'From that corner to the one before.', default: [0, 1, 0]}),
      radiance: float({description: 'W/sr/m². Used where the others are unset.', minimum: 0}),
      side: choice(['front', 'back', 'both'], {
        description: 'Which side shines. The front faces along `edge2` × `edge1`.',
        default: 'front'
      }),
      intensityDistribution: intensityDistribution({
        description:
          'Multiplies `intensity` in place of the cosine. Each row runs from the normal to its opposite; rows turn from `edge1` towards `edge2`.'
      })
    },
    finalize({
      position,
      edge1,
      edge2,
      intensity,
      power,
      radiance,
      side,
      intensityDistribution: distribution,
      ...look
    }) {
      const {unit: front, length: area} = perpendicular(edge2, edge1, 'edge2', 'edge1');
      const outerAngle = side === 'both' ? Math.PI : Math.PI / 2;
      const solidAngle = distribution
        ? integrateDistribution(distribution, outerAngle)
        : 2 * outerAngle;
      const peak = distribution?.peak ?? 1;
      const strength =
        intensity === undefined && power !== undefined
          ? solidAngle && power / solidAngle
          : peak * (intensity ?? fromRadiance(radiance, area, 'edge1'));
      const centerAlong = (axis: number) => position[axis] + (edge1[axis] + edge2[axis]) / 2;
      return lightState('quad', look, strength, {
        keepsRadiance: radiance !== undefined && (intensity ?? power) === undefined,
        position: [centerAlong(0), centerAlong(1), centerAlong(2)],
        direction: side === 'back' ? [-front[0], -front[1], -front[2]] : front,
        radius: Math.sqrt(area / Math.PI),
        outerAngle,
        solidAngle,
        distribution,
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
