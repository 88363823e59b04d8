import {ANARIObject, defineSubtype} from './object.ts';
import {
  boolean,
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
  kind: 'ambient' | 'directional' | 'point' | 'spot';
  /** Colour times strength: radiance for ambient, irradiance for directional, else intensity. */
  emission: Vector3;
  position: Vector3;
  /** The way the light travels. */
  direction: Vector3;
  /** Of a point light in scene units; of a directional light, half its angular diameter. */
  radius: number;
  /** Angles from the axis at which a spot starts to fade and reaches zero. */
  innerAngle: number;
  outerAngle: number;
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
  [red, green, blue]: Vector4,
  strength: number,
  shape: Partial<LightState> = {}
): LightState {
  return {
    kind,
    emission: [red * strength, green * strength, blue * strength],
    position: [0, 0, 0],
    direction: [0, 0, -1],
    radius: 0,
    innerAngle: Math.PI,
    outerAngle: Math.PI,
    ...shape
  };
}

/** Converts a source's radiance to what it gives through its apparent `area`. */
function fromRadiance(radiance: number | undefined, area: number, sizeName: string): number {
  if (radiance === undefined) return 1;
  if (area === 0) throw new ParameterFault(`needs a "${sizeName}" above 0`, 'radiance');
  return radiance * area;
}

export const lightSubtypes = {
  ambient: defineSubtype({
    description: "A constant sky, added to the renderer's.",
    parameters: {
      ...common,
      radiance: float({description: 'W/sr/m².', minimum: 0}),
      intensity: float({description: 'Used where `radiance` is unset.', default: 1, minimum: 0})
    },
    finalize: ({color, radiance, intensity}) => lightState('ambient', color, radiance ?? intensity)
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
    finalize({color, direction, irradiance, radiance, angularDiameter}) {
      const radius = angularDiameter / 2;
      const projectedSolidAngle = Math.PI * Math.sin(radius) ** 2;
      const strength = irradiance ?? fromRadiance(radiance, projectedSolidAngle, 'angularDiameter');
      return lightState('directional', color, strength, {direction, radius});
    }
  }),

  point: defineSubtype({
    description: 'Shines equally in all directions, and falls off with the square of distance.',
    parameters: {
      ...positioned,
      radiance: float({description: 'W/sr/m². Used where the others are unset.', minimum: 0}),
      radius: float({description: 'Size of the source.', default: 0, minimum: 0})
    },
    finalize({color, position, intensity, power, radiance, radius}) {
      const strength =
        intensity ??
        (power === undefined
          ? fromRadiance(radiance, Math.PI * radius ** 2, 'radius')
          : power / (4 * Math.PI));
      return lightState('point', color, strength, {position, radius});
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
    finalize({color, position, direction, intensity, power, openingAngle, falloffAngle}) {
      const outerAngle = openingAngle / 2;
      const innerAngle = Math.max(outerAngle - falloffAngle, 0);
      // A smoothstep over the cosine passes half of the rim's light.
      const solidAngle = Math.PI * (2 - Math.cos(innerAngle) - Math.cos(outerAngle));
      const strength = intensity ?? (power === undefined ? 1 : solidAngle && power / solidAngle);
      return lightState('spot', color, strength, {position, direction, innerAngle, outerAngle});
    }
  })
};

export type LightSubtype = keyof typeof lightSubtypes;
export type LightParameters<Name extends LightSubtype = LightSubtype> = Inputs<
  (typeof lightSubtypes)[Name]['parameters']
>;

export class ANARILight extends ANARIObject<
  LightParameters<'directional'> & LightParameters<'point'> & LightParameters<'spot'>,
  LightState
> {}
