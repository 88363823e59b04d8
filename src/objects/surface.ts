import type {ANARIGeometry} from './geometry/geometry.ts';
import type {ANARIMaterial} from './material.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import {boolean, type Inputs, integer, reference} from './parameter.ts';

/** The id that channels report where a pixel shows no surface. */
export const NO_ID = 0xffffffff;

export const surfaceSubtype = defineSubtype({
  description: 'A geometry with a material.',
  parameters: {
    geometry: reference<ANARIGeometry>('geometry')({description: 'The shape.', required: true}),
    material: reference<ANARIMaterial>('material')({description: 'Its look.', required: true}),
    visible: boolean({description: 'Whether it is drawn.', default: true}),
    id: integer({
      description: 'What the `objectId` channel reports. Unset, its index in its list.',
      minimum: 0,
      maximum: NO_ID
    })
  },
  finalize: values => values
});

export type SurfaceParameters = Inputs<typeof surfaceSubtype.parameters>;

export class ANARISurface extends ANARIObject<
  SurfaceParameters,
  ReturnType<typeof surfaceSubtype.finalize>
> {}
