import {isUsablePoint} from '../../common/coordinates.ts';
import {equalContents, numericArray} from '../array.ts';
import {boundsOrNull, emptyBounds, includeInterval} from '../bounds.ts';
import {defineSubtype, type Finalization} from '../object.ts';
import {integer, positive, type Values} from '../parameter.ts';
import {lathe, type OutlinePoint} from './lathe.ts';
import {boundsOfMesh, type GeometryState, type TriangleMesh} from './mesh.ts';
import {skippedMessage} from './mesh-state.ts';
import {commonParameters, readPrimitiveList, readScalars} from './primitive-list.ts';

const parameters = {
  ...commonParameters,
  radius: positive({description: 'Where `vertex.radius` is unset.', default: 1}),
  'vertex.radius': numericArray('float')({description: 'A radius a vertex.'}),
  segments: integer({
    description: 'Edges around the equator.',
    default: 96,
    minimum: 3,
    maximum: 1024
  })
};

function unitSphere(segments: number): TriangleMesh {
  const rings = Math.ceil(segments / 2);
  const outline = Array.from({length: rings + 1}, (_, ring): OutlinePoint => {
    const angle = (Math.PI * ring) / rings;
    const outward = ring === rings ? 0 : Math.sin(angle);
    const upward = -Math.cos(angle);
    return {
      radius: outward,
      y: upward,
      normal: [outward, upward],
      v: 1 - ring / rings
    };
  });
  return lathe([outline], segments);
}

/** By segment count. All sphere lists share these meshes, and so their clusters. */
const unitSpheres = new Map<number, TriangleMesh>();

function sphereListState(
  values: Values<typeof parameters>,
  {previous, report}: Finalization<GeometryState>
): GeometryState {
  const {positions, corners, vertexCount, attributes} = readPrimitiveList(values, 1, previous);
  const radiusOf = readScalars(
    values['vertex.radius'],
    'vertex.radius',
    vertexCount,
    values.radius
  );
  const count = corners.length;
  const spheres = new Float64Array(count * 4);
  const bounds = emptyBounds();
  let skipped = 0;
  let smallestRadius = Infinity;
  for (let index = 0; index < count; index++) {
    const first = corners[index] * 3;
    if (!isUsablePoint(positions, first)) {
      skipped++;
      continue;
    }
    const radius = radiusOf(corners[index]);
    spheres[index * 4 + 3] = radius;
    if (radius > 0 && radius < smallestRadius) smallestRadius = radius;
    for (let axis = 0; axis < 3; axis++) {
      spheres[index * 4 + axis] = positions[first + axis];
      includeInterval(bounds, axis, positions[first + axis], radius);
    }
  }
  if (skipped > 0) report('warning', skippedMessage(skipped, 'spheres'));

  const mesh = unitSpheres.get(values.segments) ?? unitSphere(values.segments);
  unitSpheres.set(values.segments, mesh);

  const topology = {corners, cornersEach: 1};
  if (previous?.mesh === mesh && equalContents(previous.sphereList?.spheres, spheres)) {
    const isSame = attributes === previous.attributes && corners === previous.topology?.corners;
    return isSame ? previous : {...previous, topology, attributes};
  }
  return {
    mesh,
    meshBounds: previous?.mesh === mesh ? previous.meshBounds : boundsOfMesh(mesh),
    sphereList: {count, spheres, smallestRadius},
    topology,
    attributes,
    bounds: boundsOrNull(bounds),
    triangleCount: ((count - skipped) * mesh.indices.length) / 3,
    positionPrecision: undefined
  };
}

const AT_ORIGIN = {'vertex.position': {data: new Float32Array(3)}, 'primitive.index': undefined};

export const sphereSubtype = defineSubtype<GeometryState, typeof parameters>({
  description: 'A sphere at each vertex or, without `vertex.position`, one at the origin.',
  parameters,
  finalize: (values, finalization) =>
    sphereListState(values['vertex.position'] ? values : {...values, ...AT_ORIGIN}, finalization)
});
