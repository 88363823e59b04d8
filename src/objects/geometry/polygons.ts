import {numericArray} from '../array.ts';
import {defineSubtype, type Finalization} from '../object.ts';
import {positive, type Values} from '../parameter.ts';
import {
  type Attribute,
  attributeParameters,
  DIRECTION,
  readScoped,
  type Scope,
  TANGENT
} from './attributes.ts';
import {deformationParameters} from './deformation.ts';
import type {GeometryState, TriangleMesh} from './mesh.ts';
import {meshState, shapeState, streamedAttributes} from './mesh-state.ts';
import {commonParameters, readPrimitiveList, spreadOver, type Topology} from './primitive-list.ts';

const parameters = {
  ...commonParameters,
  'vertex.normal': numericArray('vec3')({description: 'Unset, shading is flat.'}),
  'vertex.tangent': numericArray('vec4')({
    description: 'For normal maps, with handedness in w. Unset, they follow the coordinates.'
  }),
  'faceVarying.normal': numericArray('vec3')({description: 'A normal a corner.'}),
  'faceVarying.tangent': numericArray('vec4')({description: 'A tangent a corner.'}),
  ...attributeParameters('faceVarying'),
  ...deformationParameters
};

function isSplit(attribute: Pick<Attribute, 'scope'> | undefined): boolean {
  return attribute?.scope === 'faceVarying' || attribute?.scope === 'primitive';
}

function polygonState(
  values: Values<typeof parameters>,
  cornersEach: number,
  finalization: Finalization<GeometryState>
): GeometryState {
  const {previous} = finalization;
  const list = readPrimitiveList(values, cornersEach, previous);
  const {corners, counts, attributes} = list;
  const normals = readScoped(values, 'normal', DIRECTION, counts);
  const tangents = readScoped(values, 'tangent', TANGENT, counts);

  // The same polygons keep their vertices and diagonals, whatever their attributes and shapes become.
  const last = previous?.topology?.corners === corners ? previous.topology : undefined;
  const canKeep = last && (last.cornerOfVertex || !(isSplit(normals) || isSplit(tangents)));
  // Otherwise each corner may become a vertex. Building clusters welds those that turn out equal.
  const isExpanded = [normals, tangents, ...streamedAttributes(attributes)].some(isSplit);
  const topology: Topology = canKeep
    ? last
    : {
        corners,
        cornersEach,
        cornerOfVertex: isExpanded ? corners.map((_, corner) => corner) : undefined
      };
  const spread = (array: Attribute | undefined) =>
    array && spreadOver(topology, array.scope as Scope, array.values, array.size);
  const polygons = {
    positions: spreadOver(topology, 'vertex', list.positions, 3),
    indices: topology.cornerOfVertex ?? corners,
    normals: spread(normals),
    tangents: spread(tangents)
  };
  const whole =
    canKeep && previous?.triangleCount === list.primitiveCount * 2 ? previous.mesh : undefined;
  const mesh =
    cornersEach === 3 ? polygons : {...polygons, ...halvesOf(whole ?? splitQuads(polygons))};
  return meshState(mesh, topology, list, values, finalization);
}

function halvesOf({indices, primitiveIds}: TriangleMesh) {
  return {indices, primitiveIds};
}

/** Whether the diagonal from corner 0 to 2 lies outside a quad, so that its halves would fold. */
function foldsAlongFirstDiagonal({positions, indices}: TriangleMesh, quad: number): boolean {
  let sideDotSide = 0;
  let firstDotDiagonal = 0;
  let lastDotDiagonal = 0;
  let diagonalSquared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const origin = positions[indices[quad * 4] * 3 + axis];
    const first = positions[indices[quad * 4 + 1] * 3 + axis] - origin;
    const diagonal = positions[indices[quad * 4 + 2] * 3 + axis] - origin;
    const last = positions[indices[quad * 4 + 3] * 3 + axis] - origin;
    sideDotSide += first * last;
    firstDotDiagonal += first * diagonal;
    lastDotDiagonal += last * diagonal;
    diagonalSquared += diagonal * diagonal;
  }
  // The dot product of the two halves' normals, by Lagrange's identity.
  return firstDotDiagonal * lastDotDiagonal - sideDotSide * diagonalSquared < 0;
}

const QUAD_HALVES = [0, 1, 2, 0, 2, 3];

function splitQuads(quads: TriangleMesh): TriangleMesh {
  const count = quads.indices.length / 4;
  const indices = new Uint32Array(count * 6);
  for (let quad = 0; quad < count; quad++) {
    const turn = foldsAlongFirstDiagonal(quads, quad) ? 1 : 0;
    for (let corner = 0; corner < 6; corner++) {
      indices[quad * 6 + corner] = quads.indices[quad * 4 + ((QUAD_HALVES[corner] + turn) % 4)];
    }
  }
  const primitiveIds = new Uint32Array(count * 2).map((_, triangle) => triangle >> 1);
  return {...quads, indices, primitiveIds};
}

function rectangle(width: number, depth: number): TriangleMesh {
  const [x, z] = [width / 2, depth / 2];
  return {
    positions: Float64Array.of(-x, 0, -z, -x, 0, z, x, 0, z, x, 0, -z),
    normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0),
    uv0: Float32Array.of(0, 0, 0, 1, 1, 1, 1, 0),
    indices: Uint32Array.from(QUAD_HALVES)
  };
}

export const triangleSubtype = defineSubtype<GeometryState, typeof parameters>({
  description: 'A triangle mesh. Counter-clockwise faces are front faces.',
  parameters: {
    ...parameters,
    'vertex.position': {...parameters['vertex.position'], required: true}
  },
  finalize: (values, finalization) => polygonState(values, 3, finalization)
});

const quadParameters = {
  ...parameters,
  width: positive({description: 'Of the single quad, along x.', default: 1}),
  height: positive({description: 'Of the single quad, along z. Unset, its `width`.'})
};

export const quadSubtype = defineSubtype<GeometryState, typeof quadParameters>({
  description: 'A mesh of quads or, without `vertex.position`, one centred quad that faces +y.',
  parameters: quadParameters,
  finalize(values, finalization) {
    if (!values['vertex.position']) {
      const mesh = rectangle(values.width, values.height ?? values.width);
      return shapeState(mesh, values, finalization);
    }
    return polygonState(values, 4, finalization);
  }
});
