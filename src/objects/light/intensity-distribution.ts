import {type NumericInput, readNumericData} from '../array.ts';
import {ParameterFault, parameterKind} from '../parameter.ts';

/** Measured intensities over the angle γ from a light's axis, in half planes C around it. */
export interface IntensityDistribution {
  /** The number of angles, from 0 to π, and of planes, from 0 up to 2π. */
  size: readonly [number, number];
  /** Plane by plane, as shares of `peak`. */
  values: Float32Array;
  peak: number;
}

const INTEGRATION_STEPS = 360;

export const intensityDistribution = parameterKind<NumericInput, IntensityDistribution>(
  'float[]',
  (input, _, owner) => {
    const {data, dimensions, components} = readNumericData(input, owner);
    const angles = dimensions?.[0] ?? components ?? data.length;
    const planes = dimensions?.[1] ?? data.length / angles;
    if (angles < 2 || !Number.isInteger(planes) || angles * planes !== data.length) {
      throw new ParameterFault(
        `must be whole rows of at least 2 numbers, not ${data.length} in rows of ${angles}`
      );
    }
    const values = Float32Array.from(data);
    const stranger = values.find(value => !(value >= 0 && value < Infinity));
    if (stranger !== undefined) {
      throw new ParameterFault(`must hold finite numbers of at least 0, not ${stranger}`);
    }
    const peak = values.reduce((most, value) => Math.max(most, value), 0);
    return {size: [angles, planes], values: values.map(value => value / peak || 0), peak};
  }
);

/** The integral of its values over the directions within an angle of the axis. */
export function integrateDistribution(
  {size, values}: IntensityDistribution,
  angle: number
): number {
  const [angles, planes] = size;
  const means = new Float64Array(angles);
  for (const [at, value] of values.entries()) means[at % angles] += value / planes;
  let sum = 0;
  for (let step = 0; step < INTEGRATION_STEPS; step++) {
    const gamma = (angle * (step + 0.5)) / INTEGRATION_STEPS;
    const place = (gamma / Math.PI) * (angles - 1);
    const before = Math.floor(place);
    const mean = means[before] + (place - before) * (means[before + 1] - means[before]);
    sum += mean * Math.sin(gamma);
  }
  return (sum * 2 * Math.PI * angle) / INTEGRATION_STEPS;
}
