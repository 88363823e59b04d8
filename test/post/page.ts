// Flat cards in front of an orthographic camera, with a pixel a unit: x to the right, y down.

export const SIDE = 32;

/** A convex quadrilateral under a sky of radiance 1, so that it shows its colour. */
export function cardOf(anari, corners, {color = [1, 1, 1], depth = 0} = {}) {
  const geometry = anari.newGeometry('triangle', {
    'vertex.position': [0, 2, 4, 6].flatMap(at => [corners[at], -corners[at + 1], -depth]),
    'vertex.attribute0': [0, 0, 1, 0, 1, 1, 0, 1],
    'primitive.index': [0, 2, 1, 0, 3, 2]
  });
  const surface = anari.newSurface({geometry, material: anari.newMaterial('matte', {color})});
  const instance = anari.newInstance({group: anari.newGroup({surface: [surface]})});
  const moveTo = (x, y) =>
    instance
      .setParameters({transform: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, -y, 0, 1]})
      .commitParameters();
  return {instance, moveTo};
}

export function pageOf(anari, cards, parameters = {}, subtype = 'nanite') {
  const unshaded = subtype === 'nanite' && {shadows: false, ambientOcclusion: false};
  return anari.newFrame({
    world: anari.newWorld({instance: cards.map(card => card.instance)}),
    camera: anari.newCamera('orthographic', {position: [SIDE / 2, -SIDE / 2, 1], height: SIDE}),
    renderer: anari.newRenderer(subtype, {ambientRadiance: 1, ...unshaded, ...parameters}),
    size: [SIDE, SIDE]
  });
}

export function shifted(corners, x, y) {
  return corners.map((value, at) => value + (at % 2 ? y : x));
}

function contains(corners, x, y) {
  return [0, 2, 4, 6].every(at => {
    const [fromX, fromY, toX, toY] = [0, 1, 2, 3].map(step => corners[(at + step) % 8]);
    return (toX - fromX) * (y - fromY) >= (toY - fromY) * (x - fromX);
  });
}

/** The share of each pixel that the cards cover, by counting points. */
export function coverageOf(cards) {
  // A Fibonacci lattice, which lines up with no edge.
  const [POINTS, STEP] = [610, 377];
  return Array.from({length: SIDE * SIDE}, (_, pixel) => {
    let count = 0;
    for (let point = 0; point < POINTS; point++) {
      const x = (pixel % SIDE) + (point + 0.5) / POINTS;
      const y = Math.floor(pixel / SIDE) + (((point * STEP) % POINTS) + 0.5) / POINTS;
      if (cards.some(corners => contains(corners, x, y))) count++;
    }
    return count / POINTS;
  });
}

export function reds(rgba) {
  return [...rgba].filter((_, at) => at % 4 === 0);
}

export function largestDifference(values, others) {
  return Math.max(...values.map((value, at) => Math.abs(value - others[at])));
}
