// Generated meshes, each the same on every run.

import type {SourceMesh} from 'lumanari/clusters';

/** Numbers in [0, 1) from a linear congruential generator. */
export function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export function meshOf(positions: ArrayLike<number>, indices?: ArrayLike<number>): SourceMesh {
  return {
    positions: Float64Array.from(positions),
    indices: Uint32Array.from(indices ?? Array(positions.length / 3).keys())
  };
}

/** A sheet of quads over the unit square of (u, v), which are also its texture coordinates. */
export function sheet(columns: number, rows: number, pointAt: (u: number, v: number) => number[]) {
  const positions: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      positions.push(...pointAt(column / columns, row / rows));
      uvs.push(column / columns, row / rows);
      const at = row * (columns + 1) + column;
      const above = at + columns + 1;
      if (row < rows && column < columns) indices.push(at, at + 1, above + 1, at, above + 1, above);
    }
  }
  return {mesh: meshOf(positions, indices), uv0: Float32Array.from(uvs)};
}

function torusSheet(columns: number, rows: number, roughness: number) {
  return sheet(columns, rows, (u, v) => {
    const [around, through] = [2 * Math.PI * (u % 1), 2 * Math.PI * (v % 1)];
    const tube = 0.4 + roughness * Math.sin(7 * around) * Math.cos(5 * through + 3 * around);
    const reach = 1 + tube * Math.cos(through);
    return [reach * Math.cos(around), reach * Math.sin(around), tube * Math.sin(through)];
  });
}

/** Closed, though the vertices along its two seams are doubled. */
export function torus(columns: number, rows: number, roughness = 0.05): SourceMesh {
  return torusSheet(columns, rows, roughness).mesh;
}

export function texturedTorus(columns: number, rows: number): SourceMesh {
  const {mesh, uv0} = torusSheet(columns, rows, 0.05);
  return {...mesh, uv0};
}

export function terrain(side: number, seed = 1): SourceMesh {
  const random = randomNumbers(seed);
  const height = (u, v) => 0.1 * Math.sin(9 * u) * Math.cos(7 * v) + (0.3 * random()) / side;
  return sheet(side, side, (u, v) => [u, height(u, v), v]).mesh;
}

export function cornerOf({positions, indices}: SourceMesh, corner: number): number[] {
  return [...positions.subarray(indices[corner] * 3, indices[corner] * 3 + 3)];
}

export function unwelded(mesh: SourceMesh): SourceMesh {
  return meshOf([...mesh.indices.keys()].flatMap(corner => cornerOf(mesh, corner)));
}

export function flatShaded(source: SourceMesh): SourceMesh {
  const mesh = unwelded(source);
  const normals = new Float32Array(mesh.positions.length);
  for (let first = 0; first < mesh.indices.length; first += 3) {
    const [a, b, c] = [0, 1, 2].map(corner => cornerOf(mesh, first + corner));
    const normal = [1, 2, 0].map(u => {
      const v = (u + 1) % 3;
      return (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
    });
    const unit = normal.map(component => component / Math.hypot(...normal));
    normals.set([...unit, ...unit, ...unit], first * 3);
  }
  return {...mesh, normals};
}

export function moved(mesh: SourceMesh, scale: number, offset: number[]): SourceMesh {
  return {...mesh, positions: mesh.positions.map((value, at) => value * scale + offset[at % 3])};
}

export function merged(meshes: SourceMesh[]): SourceMesh {
  let vertexCount = 0;
  const indices = meshes.flatMap(mesh => {
    const first = vertexCount;
    vertexCount += mesh.positions.length / 3;
    return Array.from(mesh.indices, index => first + index);
  });
  return meshOf(
    meshes.flatMap(({positions}) => [...positions]),
    indices
  );
}

export function shuffled(mesh: SourceMesh, seed: number): SourceMesh {
  const random = randomNumbers(seed);
  const keys = Array.from({length: mesh.indices.length / 3}, random);
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  const indices = mesh.indices.map(
    (_, at) => mesh.indices[order[Math.floor(at / 3)] * 3 + (at % 3)]
  );
  return {...mesh, indices};
}

export function scatteredTetrahedra(count: number, seed = 1): SourceMesh {
  const random = randomNumbers(seed);
  const one = meshOf([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
  return merged(
    Array.from({length: count}, () => moved(one, 0.02, [random(), random(), random()]))
  );
}

/** Triangles between random points. Given `vertexCount`, they share that many. */
export function soup(triangleCount: number, seed: number, vertexCount?: number): SourceMesh {
  const random = randomNumbers(seed);
  const positions = Array.from({length: 3 * (vertexCount ?? 3 * triangleCount)}, random);
  if (!vertexCount) return meshOf(positions);
  const pick = () => Math.floor(random() * vertexCount);
  return meshOf(positions, Array.from({length: 3 * triangleCount}, pick));
}
