// The shapes that a description makes from a few numbers. All are centred, around the y axis.

import type {Generator} from '../format/description.ts';

/** A radius and a height. */
type OutlinePoint = readonly [number, number];

const TURN = 2 * Math.PI;

/** The triangles that an outline, from the bottom up, sweeps. The seam has its vertices twice. */
function revolve(outline: readonly OutlinePoint[], segments: number) {
  const positions: number[] = [];
  const coordinates: number[] = [];
  const indices: number[] = [];
  for (const [ring, [radius, y]] of outline.entries()) {
    for (let step = 0; step <= segments; step++) {
      const angle = (TURN * (step % segments)) / segments;
      positions.push(radius * Math.sin(angle), y, radius * Math.cos(angle));
      coordinates.push(step / segments, 1 - ring / (outline.length - 1));
      if (ring === 0 || step === segments) continue;
      const above = ring * (segments + 1) + step;
      const below = above - segments - 1;
      if (outline[ring - 1][0] !== 0) indices.push(below, below + 1, above + 1);
      if (radius !== 0) indices.push(below, above + 1, above);
    }
  }
  return {
    'vertex.position': Float64Array.from(positions),
    'vertex.attribute0': Float32Array.from(coordinates),
    'primitive.index': Uint32Array.from(indices)
  };
}

function torus(options: Generator & {'@@type': 'torus'}) {
  const {majorRadius = 1, minorRadius = 0.3, majorSegments = 48, minorSegments = 24} = options;
  const circle = Array.from({length: minorSegments + 1}, (_, step): OutlinePoint => {
    const angle = (TURN * (step % minorSegments)) / minorSegments;
    return [Math.cos(angle), Math.sin(angle)];
  });
  const outline = circle.map(
    ([out, up]): OutlinePoint => [majorRadius + minorRadius * out, minorRadius * up]
  );
  const normals = Float32Array.from(revolve(circle, majorSegments)['vertex.position']);
  return {...revolve(outline, majorSegments), 'vertex.normal': normals};
}

/** The parameters of a `triangle` geometry. */
export function generate(generator: Generator) {
  if (generator['@@type'] === 'torus') return torus(generator);
  const {radius = 1, height = 1, sides = 6} = generator;
  const top = height / 2;
  const bevel = Math.min(generator['@@type'] === 'prism' ? (generator.bevel ?? 0) : 0, radius, top);
  const rim: OutlinePoint[] = [[radius, top - bevel]];
  if (bevel > 0) rim.push([radius - bevel, top]);
  const upper: OutlinePoint[] = generator['@@type'] === 'prism' ? rim : [];
  const lower = upper.map(([out, y]): OutlinePoint => [out, -y]).reverse();
  const side: OutlinePoint[] = upper.length > 0 ? [...lower, ...upper] : [[radius, 0]];
  return revolve([[0, -top], ...side, [0, top]], sides);
}
