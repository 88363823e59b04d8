import {referenceList} from './array.ts';
import {type Bounds, unionOfBounds} from './bounds.ts';
import type {ANARILight} from './light.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import type {Inputs, Values} from './parameter.ts';
import {tightBounds} from './pose.ts';
import type {ANARISurface} from './surface.ts';

export const groupParameters = {
  surface: referenceList<ANARISurface>('surface')({
    description: 'Its surfaces.',
    default: [],
    alias: 'surfaces'
  }),
  light: referenceList<ANARILight>('light')({
    description: 'Its lights.',
    default: [],
    alias: 'lights'
  })
};

export type GroupState = Values<typeof groupParameters>;

export const groupSubtype = defineSubtype({
  description: 'Surfaces and lights that instances place together.',
  parameters: groupParameters,
  finalize: values => values
});

export type GroupParameters = Inputs<typeof groupSubtype.parameters>;

export function boundsOfSurfaces(surfaces: readonly ANARISurface[]): Bounds | null {
  return unionOfBounds(
    surfaces.map(({state}) =>
      state.visible ? tightBounds(state.geometry.state, state.skin) : null
    )
  );
}

export class ANARIGroup extends ANARIObject<GroupParameters, GroupState> {
  /** The box around the visible surfaces as committed, or null if there are none. */
  get bounds(): Bounds | null {
    return boundsOfSurfaces(this.state.surface);
  }
}
