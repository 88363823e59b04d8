import type {Bounds} from '../bounds.ts';
import {ANARIObject} from '../object.ts';
import type {Inputs} from '../parameter.ts';
import {tightBounds} from '../pose.ts';
import type {GeometryState} from './mesh.ts';
import {quadSubtype, triangleSubtype} from './polygons.ts';
import {sphereSubtype} from './spheres.ts';
import {coneSubtype, cylinderSubtype} from './tubes.ts';

export const geometrySubtypes = {
  triangle: triangleSubtype,
  quad: quadSubtype,
  sphere: sphereSubtype,
  cylinder: cylinderSubtype,
  cone: coneSubtype
};

export type GeometrySubtype = keyof typeof geometrySubtypes;
export type GeometryParameters<Name extends GeometrySubtype = GeometrySubtype> = Inputs<
  (typeof geometrySubtypes)[Name]['parameters']
>;

export class ANARIGeometry extends ANARIObject<
  GeometryParameters<'quad'> &
    GeometryParameters<'cylinder'> &
    GeometryParameters<'cone'> & {
      source?: unknown;
      mesh?: number;
      headers?: Record<string, string>;
    },
  GeometryState
> {
  /** The box around the geometry as committed, under its morph weights, or null if it is empty. */
  get bounds(): Bounds | null {
    return structuredClone(tightBounds(this.state));
  }
}
