import {Matrix4} from '@math.gl/core';

/** A repeatable sequence of numbers from 0 to 1. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A closed, bumpy ball of 12 n² triangles that face outwards, with a radius near 1. */
export function blob(n, bumpiness = 0.12) {
  const positions = [];
  const indices = [];
  const vertexAt = new Map();
  const vertex = point => {
    const key = point.join();
    if (!vertexAt.has(key)) {
      const length = Math.hypot(...point);
      const [x, y, z] = point.map(value => value / length);
      const waves =
        Math.sin(5 * x + 1) * Math.sin(4 * y + 2) * Math.sin(6 * z) +
        0.25 * Math.sin(17 * x) * Math.sin(19 * y + z) * Math.cos(15 * z);
      vertexAt.set(key, positions.length / 3);
      positions.push(...[x, y, z].map(value => value * (1 + bumpiness * waves)));
    }
    return vertexAt.get(key);
  };
  for (let face = 0; face < 6; face++) {
    const side = face < 3 ? 1 : -1;
    const corner = (u, v) => {
      const point = [0, 0, 0];
      point[face % 3] = side * n;
      point[(face + 1) % 3] = side * (2 * u - n) + 0;
      point[(face + 2) % 3] = 2 * v - n;
      return vertex(point);
    };
    for (let u = 0; u < n; u++) {
      for (let v = 0; v < n; v++) {
        const [a, b, c, d] = [
          corner(u, v),
          corner(u + 1, v),
          corner(u + 1, v + 1),
          corner(u, v + 1)
        ];
        indices.push(a, b, c, a, c, d);
      }
    }
  }
  return {positions: Float32Array.from(positions), indices: Uint32Array.from(indices)};
}

/** A box from -1 to 1. */
export function cube() {
  const {positions, indices} = blob(1, 0);
  return {positions: positions.map(Math.sign), indices};
}

/** A closed tube along a trefoil knot, about 2 across: nowhere near convex. */
export function knot(along, around) {
  const center = t => [
    (Math.sin(t) + 2 * Math.sin(2 * t)) / 3,
    (Math.cos(t) - 2 * Math.cos(2 * t)) / 3,
    -Math.sin(3 * t) / 3
  ];
  const positions = [];
  const indices = [];
  for (let i = 0; i < along; i++) {
    const t = (2 * Math.PI * i) / along;
    const here = center(t);
    const [x, y, z] = center(t + 1e-4).map((value, axis) => value - here[axis]);
    const flat = Math.hypot(x, y);
    const side = [y / flat, -x / flat, 0];
    const up = [-z * side[1], z * side[0], -flat].map(value => value / Math.hypot(x, y, z));
    for (let j = 0; j < around; j++) {
      const angle = (2 * Math.PI * j) / around;
      const radius = 0.17 + 0.02 * Math.sin(40 * t) * Math.cos(3 * angle);
      positions.push(
        ...here.map(
          (value, axis) =>
            value + radius * (Math.cos(angle) * side[axis] + Math.sin(angle) * up[axis])
        )
      );
      const at = (di, dj) => ((i + di) % along) * around + ((j + dj) % around);
      indices.push(at(0, 0), at(0, 1), at(1, 1), at(0, 0), at(1, 1), at(1, 0));
    }
  }
  return {positions: Float32Array.from(positions), indices: Uint32Array.from(indices)};
}

/** Copies of a mesh, each under the matrix that `poseOf` gives, as one mesh. */
export function scattered({positions, indices}, count, poseOf) {
  const vertexCount = positions.length / 3;
  const copies = Array.from({length: count}, (_, copy) => {
    const matrix = new Matrix4(poseOf(copy));
    return Array.from({length: vertexCount}, (_, at) =>
      matrix.transformAsPoint([...positions.slice(3 * at, 3 * at + 3)])
    );
  });
  return {
    positions: Float32Array.from(copies.flat(2)),
    indices: Uint32Array.from(
      copies.flatMap((_, copy) => Array.from(indices, index => copy * vertexCount + index))
    )
  };
}

export function placed({at = [0, 0, 0], turn = [0, 0, 0], scale = [1, 1, 1]} = {}) {
  return [...new Matrix4().translate(at).rotateXYZ(turn).scale(scale)];
}
