import {baseColor, commonParameters, physicalParameters} from './material/parameters.ts';
import {type MaterialState, materialState} from './material/state.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import type {Inputs, Values} from './parameter.ts';

export {MAP_TARGETS, type MaterialMap, type MaterialState} from './material/state.ts';

const physicalDefaults = Object.fromEntries(
  Object.entries(physicalParameters).map(([name, parameter]) => [name, parameter.default])
) as Values<typeof physicalParameters>;

/** Inherited, since a copy would be most of a commit. */
const MATTE = {...physicalDefaults, metallic: 0, specular: 0};

export const materialSubtypes = {
  matte: defineSubtype({
    description: 'A Lambertian surface.',
    parameters: {color: baseColor([0.8, 0.8, 0.8]), ...commonParameters},
    finalize: values =>
      materialState(Object.assign(Object.create(MATTE), values, {baseColor: values.color}))
  }),

  physicallyBased: defineSubtype({
    description: "glTF's metallic-roughness model, with its extensions.",
    parameters: {...physicalParameters, ...commonParameters},
    readsByName: true,
    finalize: materialState
  })
};

export type MaterialSubtype = keyof typeof materialSubtypes;
export type MaterialParameters<Name extends MaterialSubtype = MaterialSubtype> = Inputs<
  (typeof materialSubtypes)[Name]['parameters']
>;

export class ANARIMaterial extends ANARIObject<
  MaterialParameters<'matte'> & MaterialParameters<'physicallyBased'>,
  MaterialState
> {}
