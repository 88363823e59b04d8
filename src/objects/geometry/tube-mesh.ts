import {Vector3} from '@math.gl/core';
import {lathe, type OutlinePoint, turnsOf} from './lathe.ts';
import type {PrimitiveList} from './primitive-list.ts';

export interface TubeEnd {
  radius: number;
  capped: boolean;
}

/** One of a list, as it is turned about its own y axis. */
interface Tube {
  primitive: number;
  points: OutlinePoint[];
  /** Counted from its own first vertex. */
  indices: Uint32Array;
  center: number[];
  axis: Vector3;
}

/** A cone with its tip cut off, centred on the y axis, with its first end at the bottom. */
export function tubeOutline(bottom: TubeEnd, top: TubeEnd, height: number): OutlinePoint[][] {
  const taper = bottom.radius - top.radius;
  const slant = Math.hypot(height, taper);
  const ring = (radius: number, side: number, normal: OutlinePoint['normal']): OutlinePoint => ({
    radius,
    y: (side * height) / 2,
    normal,
    v: (1 - side) / 2
  });
  const wallNormal = [height / slant, taper / slant] as const;
  const strips = [[ring(bottom.radius, -1, wallNormal), ring(top.radius, 1, wallNormal)]];
  if (bottom.capped) strips.push([ring(0, -1, [0, -1]), ring(bottom.radius, -1, [0, -1])]);
  if (top.capped) strips.push([ring(top.radius, 1, [0, 1]), ring(0, 1, [0, 1])]);
  return strips;
}

/** Those that have a length. */
function* tubesOf(
  {positions, corners, primitiveCount}: PrimitiveList,
  endAt: (corner: number) => TubeEnd,
  segments: number
): Generator<Tube> {
  const indicesByKind: Uint32Array[] = [];
  const kindOf = ({radius, capped}: TubeEnd) => 2 * Number(radius > 0) + Number(capped);
  for (let primitive = 0; primitive < primitiveCount; primitive++) {
    const first = 3 * corners[2 * primitive];
    const second = 3 * corners[2 * primitive + 1];
    // Plain arithmetic lets NaN through, to be skipped and reported with the triangles it spoils.
    const span = [0, 1, 2].map(i => positions[second + i] - positions[first + i]);
    const height = Math.hypot(...span);
    if (height === 0) continue;
    const [bottom, top] = [endAt(2 * primitive), endAt(2 * primitive + 1)];
    const strips = tubeOutline(bottom, top, height);
    const kind = 4 * kindOf(bottom) + kindOf(top);
    indicesByKind[kind] ??= lathe(strips, segments).indices;
    yield {
      primitive,
      points: strips.flat(),
      indices: indicesByKind[kind],
      center: span.map((length, i) => positions[first + i] + length / 2),
      axis: new Vector3(Number.isFinite(height) ? span : [0, 1, 0]).normalize()
    };
  }
}

/** The triangles of a list of tubes, with the corner of the list that each vertex stands for. */
export function tubeListMesh(
  list: PrimitiveList,
  endAt: (corner: number) => TubeEnd,
  segments: number
) {
  const tubes = [...tubesOf(list, endAt, segments)];
  const vertexCount = tubes.reduce((sum, {points}) => sum + points.length * (segments + 1), 0);
  const indexCount = tubes.reduce((sum, {indices}) => sum + indices.length, 0);
  const positions = new Float64Array(3 * vertexCount);
  const normals = new Float32Array(3 * vertexCount);
  const indices = new Uint32Array(indexCount);
  const primitiveIds = new Uint32Array(indexCount / 3);
  const cornerOfVertex = new Uint32Array(vertexCount);
  const {sines, cosines} = turnsOf(segments);

  let vertex = 0;
  let end = 0;
  for (const {primitive, points, indices: own, center, axis} of tubes) {
    primitiveIds.fill(primitive, end / 3, (end + own.length) / 3);
    for (let at = 0; at < own.length; at++) indices[end++] = vertex + own[at];
    const x = axis
      .clone()
      .cross(Math.abs(axis.z) < 0.9 ? [0, 0, 1] : [1, 0, 0])
      .normalize();
    const z = x.clone().cross(axis);
    for (const {radius, y, normal} of points) {
      for (let column = 0; column <= segments; column++, vertex++) {
        cornerOfVertex[vertex] = 2 * primitive + (y > 0 ? 1 : 0);
        for (let i = 0; i < 3; i++) {
          const outward = x[i] * sines[column] + z[i] * cosines[column];
          positions[3 * vertex + i] = center[i] + (radius * outward + y * axis[i]);
          normals[3 * vertex + i] = normal[0] * outward + normal[1] * axis[i];
        }
      }
    }
  }
  return {mesh: {positions, normals, indices, primitiveIds}, cornerOfVertex};
}
