import {referenceList} from './array.ts';
import {type Bounds, unionOfBounds} from './bounds.ts';
import {boundsOfSurfaces, groupParameters} from './group.ts';
import {type ANARIInstance, boundsOfInstances} from './instance.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import type {Inputs} from './parameter.ts';

export const worldSubtype = defineSubtype({
  description: 'Everything that a frame shows.',
  parameters: {
    instance: referenceList<ANARIInstance>('instance')({
      description: 'Its instances.',
      default: [],
      alias: 'instances'
    }),
    ...groupParameters
  },
  finalize: values => values
});

export type WorldParameters = Inputs<typeof worldSubtype.parameters>;

export class ANARIWorld extends ANARIObject<
  WorldParameters,
  ReturnType<typeof worldSubtype.finalize>
> {
  /** The box around all that is visible as committed, or null if nothing is. */
  get bounds(): Bounds | null {
    const {surface, instance} = this.state;
    return unionOfBounds([boundsOfSurfaces(surface), boundsOfInstances(instance)]);
  }
}
