import type {TriangleMesh} from './mesh.ts';

/** A point of an outline that is turned about the y axis. */
export interface OutlinePoint {
  radius: number;
  y: number;
  /** The normal's parts away from the axis and along it. */
  normal: readonly [number, number];
  v: number;
}

type LathedMesh = TriangleMesh & {normals: Float32Array; uv0: Float32Array};

/** The sine and cosine at each column. The seam's two sides get the very same ones. */
export function turnsOf(segments: number): {sines: number[]; cosines: number[]} {
  const angles = Array.from(
    {length: segments + 1},
    (_, column) => (2 * Math.PI * (column % segments)) / segments
  );
  return {sines: angles.map(Math.sin), cosines: angles.map(Math.cos)};
}

/**
 * Turns strips of outline, each running from bottom to top, into a surface that faces outwards.
 * Outline point `p`, counted through all strips, becomes the `segments + 1` vertices from
 * `p * (segments + 1)`.
 */
export function lathe(strips: OutlinePoint[][], segments: number): LathedMesh {
  const {sines, cosines} = turnsOf(segments);
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (const strip of strips) {
    for (const [row, {radius, y, normal, v}] of strip.entries()) {
      for (let column = 0; column <= segments; column++) {
        const sine = sines[column];
        const cosine = cosines[column];
        const here = positions.length / 3;
        positions.push(radius * sine, y, radius * cosine);
        normals.push(normal[0] * sine, normal[1], normal[0] * cosine);
        uvs.push(column / segments, v);
        if (row === 0 || column === segments) continue;
        const below = here - segments - 1;
        if (strip[row - 1].radius > 0) indices.push(below, below + 1, here);
        if (radius > 0) indices.push(here, below + 1, here + 1);
      }
    }
  }
  return {
    positions: Float64Array.from(positions),
    normals: Float32Array.from(normals),
    uv0: Float32Array.from(uvs),
    indices: Uint32Array.from(indices)
  };
}
