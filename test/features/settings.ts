// One setting for each feature of lights and of the picture, with what a white, level square then shows.

import {grey} from '../support/numbers.ts';
import {placed} from '../support/shapes.ts';
import {matte} from './exhibits.ts';

/** The width of a pixel on the square. */
export const STAGE_PIXEL = 1 / 32;
const ABOVE = 2;
const ORANGE = [0.8, 0.4, 0.2];
const UNTONED = {toneMapMode: 0, exposure: 1, outputColorSpace: 'linear'};
const SOFT_RADIUS = 0.4;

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

const black = matte(grey(0));

/** A lamp at 45°, so that what shades the square's middle does not hide it from the camera. */
const ASIDE = [ABOVE, 0, ABOVE];
const FROM_ASIDE = Math.SQRT1_2 / (2 * ABOVE ** 2);
const pointAside = {position: ASIDE, intensity: Math.PI};
const spotAside = {...pointAside, direction: [-1, 0, -1], openingAngle: 1};
/** Halfway to that lamp. `y` is where its edge is, and it lies on the side of greater y. */
const screenFrom = y => ({
  material: black,
  transform: placed({at: [ABOVE / 2, y + 0.75, ABOVE / 2], scale: [0.4, 0.5, 1]})
});

const RING_LAMPS = 20;
const ring = Array.from({length: RING_LAMPS}, (_, index) => {
  const turn = (2 * Math.PI * index) / RING_LAMPS;
  const position = [ABOVE * Math.cos(turn), ABOVE * Math.sin(turn), ABOVE];
  return ['point', {position, intensity: Math.PI / RING_LAMPS}];
});

/** The parameter that turns each subtype off at 0. */
export const STRENGTHS = {point: 'intensity', spot: 'intensity', quad: 'radiance', hdri: 'scale'};

/**
 * Each has a square of its own, with its `objects` and its `lights`, which are pairs of a subtype and
 * parameters. It gives `radiance`, or `color` as shares of white. Where a path
 * passes or stops at random, `coinToss` is how far apart the two outcomes are.
 */
export const SETTINGS = [
  {
    name: 'a point light',
    lights: () => [['point', {position: [0, 0, ABOVE], intensity: Math.PI, color: ORANGE}]],
    radiance: ORANGE.map(tint => tint / ABOVE ** 2)
  },
  {
    name: 'a spot light',
    lights: () => [['spot', spotAside]],
    objects: [screenFrom(0.2)],
    radiance: grey(FROM_ASIDE)
  },
  {
    name: "a point light's shadow",
    lights: () => [['point', pointAside]],
    objects: [screenFrom(-0.2)],
    radiance: grey(0)
  },
  {
    name: "a spot light's shadow",
    lights: () => [['spot', spotAside]],
    objects: [screenFrom(-0.2)],
    radiance: grey(0)
  },
  {
    name: 'a soft shadow',
    lights: () => [['point', {...pointAside, radius: SOFT_RADIUS, visible: false}]],
    objects: [screenFrom(SOFT_RADIUS / 4)],
    raster: {temporalAntialiasing: true},
    frames: 8,
    coinToss: FROM_ASIDE,
    // The edge hides the part of the lamp's disc that is over half its radius from the centre.
    radiance: grey(FROM_ASIDE * (2 / 3 + Math.sqrt(3) / (4 * Math.PI)))
  },
  {name: 'more lights than are taken one by one', lights: () => ring, radiance: grey(FROM_ASIDE)},
  {
    name: 'a quad light',
    lights: () => [
      [
        'quad',
        {position: [-1, -1, ABOVE], edge1: [2, 0, 0], edge2: [0, 2, 0], radiance: 1, visible: false}
      ]
    ],
    radiance: grey(formFactor(1, ABOVE))
  },
  {
    name: 'an environment',
    lights: anari => [
      ['hdri', {radiance: upperSky(anari), up: [0, 0, 1], scale: 1, visible: false}]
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
    radiance: grey(2.25 / 4)
  },
  {
    name: 'bloom',
    renderer: {
      ...UNTONED,
      ambientColor: grey(1),
      ambientRadiance: 0.5,
      bloomThreshold: 0.3,
      bloomIntensity: 1
    },
    // An even picture's glow is what exceeds the threshold.
    color: grey(0.5 + 0.2)
  },
  {
    name: 'fog',
    renderer: {fogColor: ORANGE, fogDensity: 0.05},
    radiance: ORANGE.map(fog => fog * (1 - Math.exp(-0.05 * 10)))
  }
];
