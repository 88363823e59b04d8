import {equalContents, type PlainNumbers, readNested} from './array.ts';
import type {ANARIGeometry} from './geometry/geometry.ts';
import type {ANARIMaterial} from './material.ts';
import {checkMatrices, IDENTITY} from './matrices.ts';
import {ANARIObject, defineSubtype} from './object.ts';
import {
  boolean,
  describe,
  type Inputs,
  integer,
  ParameterFault,
  parameterKind,
  reference,
  type Values
} from './parameter.ts';
import type {Skin} from './pose.ts';

/** The id that channels report where a pixel shows no surface. */
export const NO_ID = 0xffffffff;

const skin = parameterKind<{jointMatrices: PlainNumbers}, Skin>('object', input => {
  const {jointMatrices} = input as {jointMatrices?: unknown};
  if (!jointMatrices)
    throw new ParameterFault(`must be an object with "jointMatrices", not ${describe(input)}`);
  const {data} = readNested(jointMatrices, 'skin.jointMatrices');
  checkMatrices(data, 'joint', 'skin.jointMatrices');
  const matrices = new Float64Array(IDENTITY.length + data.length);
  matrices.set(IDENTITY);
  matrices.set(data, IDENTITY.length);
  return {matrices};
});

const parameters = {
  geometry: reference<ANARIGeometry>('geometry')({description: 'The shape.', required: true}),
  material: reference<ANARIMaterial>('material')({description: 'Its look.', required: true}),
  skin: skin({
    description:
      "`{jointMatrices}`: 16 column-major numbers a joint, from the geometry's space at rest to the posed one."
  }),
  visible: boolean({description: 'Whether it is drawn.', default: true}),
  id: integer({
    description: 'What the `objectId` channel reports. Unset, its index in its list.',
    minimum: 0,
    maximum: NO_ID
  })
};

type SurfaceState = Values<typeof parameters>;

export const surfaceSubtype = defineSubtype<SurfaceState, typeof parameters>({
  description: 'A geometry with a material.',
  parameters,
  finalize(values, {previous, report}) {
    const {geometry, skin} = values;
    if (!skin) return values;
    const {skinning} = geometry.state;
    const jointCount = skin.matrices.length / IDENTITY.length - 1;
    if (!skinning) report('warning', `"skin" does nothing, as ${geometry} has no "vertex.joint".`);
    else if (jointCount < skinning.jointCount) {
      throw new ParameterFault(
        `must have a matrix for each of the ${skinning.jointCount} joints of ${geometry}, not ${jointCount}`,
        'skin.jointMatrices'
      );
    }
    const isSame = equalContents(previous?.skin?.matrices, skin.matrices);
    return isSame ? {...values, skin: previous?.skin} : values;
  }
});

export type SurfaceParameters = Inputs<typeof surfaceSubtype.parameters>;

export class ANARISurface extends ANARIObject<SurfaceParameters, SurfaceState> {}
