import {ParameterFault} from './parameter.ts';

export const IDENTITY: readonly number[] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Matrix libraries leave rounding residue in the bottom row, as after an inversion. */
const AFFINE_TOLERANCE = 1e-4;

/** Throws unless these are finite, affine, column-major matrices, one for each `what`. */
export function checkMatrices(data: ArrayLike<number>, what: string, parameter: string): void {
  if (data.length % 16 !== 0) {
    throw new ParameterFault(`must be 16 numbers a ${what}, not ${data.length}`, parameter);
  }
  for (let at = 0; at < data.length; at += 16) {
    let magnitude = 0;
    for (let element = 0; element < 16; element++) magnitude += Math.abs(data[at + element]);
    const projection = Math.abs(data[at + 3]) + Math.abs(data[at + 7]) + Math.abs(data[at + 11]);
    if (!Number.isFinite(Math.fround(magnitude))) {
      throw new ParameterFault(`must be finite, but matrix ${at / 16} is not`, parameter);
    }
    if (projection + Math.abs(data[at + 15] - 1) > AFFINE_TOLERANCE) {
      throw new ParameterFault(
        `must be affine, but the bottom row of matrix ${at / 16} is not 0, 0, 0, 1; ` +
          'matrices are column-major, with the translation in elements 12 to 14',
        parameter
      );
    }
  }
}
