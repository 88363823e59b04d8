// One setting for each feature of lights and of the picture, with what a white, level square then shows.

/** The width of a pixel on the square. */
export const STAGE_PIXEL = 1 / 32;
const ABOVE = 2;
const ORANGE = [0.8, 0.4, 0.2];
const down = [0, 0, -1];

/** The irradiance over π under the middle of a square lamp of unit radiance: Lambert's form factor. */
function formFactor(halfSide, height) {
  const slope = halfSide / Math.hypot(halfSide, height);
  return (4 / Math.PI) * slope * Math.atan(slope);
}

/** Bright over the half that lies along +z, which is all that the square sees. */
function upperSky(anari) {
  const [width, height] = [32, 16];
  const data = Float32Array.from({length: width * height * 3}, (_, at) =>
    at < (width * height * 3) / 2 ? ORANGE[at % 3] : 0
  );
  return anari.newArray({data, dimensions: [width, height]});
}

/** `light` gives a subtype, its parameters, and the one of those that turns it off at 0. */
export const SETTINGS = [
  {
    name: 'a point light',
    light: () => [
      'point',
      {position: [0, 0, ABOVE], intensity: Math.PI, color: ORANGE},
      'intensity'
    ],
    radiance: ORANGE.map(tint => tint / ABOVE ** 2)
  },
  {
    name: 'a spot light',
    light: () => [
      'spot',
      {position: [0, 0, ABOVE], direction: down, openingAngle: 1, intensity: Math.PI},
      'intensity'
    ],
    radiance: [1, 1, 1].map(tint => tint / ABOVE ** 2)
  },
  {
    name: 'a quad light',
    light: () => [
      'quad',
      {position: [-1, -1, ABOVE], edge1: [2, 0, 0], edge2: [0, 2, 0], radiance: 1, visible: false},
      'radiance'
    ],
    radiance: [1, 1, 1].map(tint => tint * formFactor(1, ABOVE))
  },
  {
    name: 'an environment',
    light: anari => [
      'hdri',
      {radiance: upperSky(anari), up: [0, 0, 1], scale: 1, visible: false},
      'scale'
    ],
    radiance: ORANGE
  },
  {name: 'a constant sky', renderer: {ambientColor: ORANGE, ambientRadiance: 1}, radiance: ORANGE},
  {
    name: 'antialiasing',
    renderer: {ambientRadiance: 1, ambientColor: [1, 1, 1], background: [0, 0, 0, 1]},
    raster: {temporalAntialiasing: true},
    frames: 32,
    // The square's edge is a quarter of a pixel past the middle of the four that are averaged.
    cameraX: 1.5 - 0.25 * STAGE_PIXEL,
    radiance: [1, 1, 1].map(white => (white * 2.25) / 4)
  },
  {
    name: 'fog',
    renderer: {fogColor: ORANGE, fogDensity: 0.05},
    radiance: ORANGE.map(fog => fog * (1 - Math.exp(-0.05 * 10)))
  }
];
