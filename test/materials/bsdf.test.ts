import {beforeAll, describe, expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {distance, dot, unit} from '../support/numbers.ts';
import {createProbe, evenDirections, meanOf, viewAt} from './probe.ts';
import {ggx, halfway, layeredBrdf, schlick} from './reference-brdf.ts';

const GLASS = {transmission: 1, isSolid: true};
const IN_GLASS = {...GLASS, relativeIor: 1 / 1.5};
const BLACK = {baseColor: [0, 0, 0], specular: 0};
const UP = [0, 0, 1];

/** White materials, and the least that each returns of a white sky. */
const WHITES = [
  ['metal', {metallic: 1}, 0.98],
  ['plastic', {}, 0.99],
  ['a thin wall', {transmission: 1}, 0.93],
  ['glass', GLASS, 0.9],
  ['glass from inside', IN_GLASS, 0.99],
  ['milky glass from inside', {...IN_GLASS, transmission: 0.4}, 0.95],
  ['clearcoat', {clearcoat: 1}, 0.99],
  ['sheen', {sheenColor: [1, 1, 1]}, 0.95],
  ['a film', {iridescence: 1, iridescenceThickness: 300}, 0.99],
  ['brushed metal', {metallic: 1, anisotropy: 0.6}, 0.98],
  ['grooved metal', {metallic: 1, anisotropy: 1}, 0.98]
];

const rough = (shading, roughness) => ({
  ...shading,
  roughness,
  clearcoatRoughness: roughness,
  sheenRoughness: roughness
});
const mirrored = ([x, y, z]) => [-x, -y, z];

function fresnel(cosine, ior) {
  const incoming = Math.acos(cosine);
  const outgoing = Math.asin(Math.sin(incoming) / ior);
  const across = Math.sin(incoming - outgoing) / Math.sin(incoming + outgoing);
  const along = Math.tan(incoming - outgoing) / Math.tan(incoming + outgoing);
  return Number.isNaN(outgoing) ? 1 : (across ** 2 + along ** 2) / 2;
}

describe('the BSDF', () => {
  const context = useDevice({portable: true});
  let probe;
  beforeAll(() => {
    probe = createProbe(context.graphics);
  });
  const valueFor = async (shading, view, light) =>
    (await probe.evaluate(shading, view, [light]))[0].value;

  test.each(WHITES)('%s keeps its energy in a white furnace', async (_, shading, least) => {
    for (const roughness of [0, 0.3, 0.6, 1]) {
      for (const view of [viewAt(0), viewAt(40, 90), viewAt(65, 30), viewAt(85)]) {
        const samples = await probe.sample(rough(shading, roughness), view, 2048);
        const albedo = Math.max(...[0, 1, 2].map(at => meanOf(samples, ({weight}) => weight[at])));
        const where = `roughness ${roughness}, view ${view}`;
        // The quadrature is good to a few thousandths.
        expect(albedo, where).toBeLessThan(1.005);
        expect(albedo, where).toBeGreaterThan(least);
      }
    }
  });

  const EVERYTHING = {clearcoat: 0.8, sheenColor: [0.2, 0.5, 0], metallic: 0.3, transmission: 0.5};

  test.each([...WHITES, ['everything', EVERYTHING]])(
    'samples of %s follow its density and value',
    async (_, shading) => {
      const material = {...rough(shading, 0.7), baseColor: [0.9, 0.5, 0.2]};
      const view = viewAt(50, 20);
      const lights = evenDirections(16384);
      const values = await probe.evaluate(material, view, lights);
      const samples = await probe.sample(material, view, 8192);
      const binOf = ([x, y, z]) => Math.floor((z + 1) * 3) * 4 + (x > 0 ? 2 : 0) + (y > 0 ? 1 : 0);
      const differences = Array.from({length: 24}, () => [0, 0]);
      for (const [index, {density, value}] of values.entries()) {
        differences[binOf(lights[index])][0] += (4 * Math.PI * density) / values.length;
        differences[binOf(lights[index])][1] += (4 * Math.PI * value[1]) / values.length;
      }
      const kept = samples.filter(({sampleDensity}) => sampleDensity > 0);
      for (const {direction, weight} of kept) {
        differences[binOf(direction)][0] -= 1 / samples.length;
        differences[binOf(direction)][1] -= weight[1] / samples.length;
      }
      expect(Math.max(...differences.flat().map(Math.abs))).toBeLessThan(0.005);
      const errors = kept.map(({density, sampleDensity}) => Math.abs(density / sampleDensity - 1));
      expect(meanOf(errors, error => error)).toBeLessThan(1e-4);
    }
  );

  test.each([
    {metallic: 1},
    {},
    {clearcoat: 1},
    {sheenColor: [0.3, 0.9, 0.3]},
    {transmission: 1},
    {iridescence: 1, iridescenceThickness: 450}
  ])('the lobes of %o add up to its integral', async shading => {
    for (const degrees of [10, 75]) {
      const material = {...rough(shading, 0.5), baseColor: [0.9, 0.4, 0.1]};
      const samples = await probe.sample(material, viewAt(degrees));
      const error = meanOf(samples, ({weight}) => weight[1]) - samples[0].albedo[1];
      expect(Math.abs(error)).toBeLessThan(0.03);
    }
  });

  test("with no metal and no specular it is Lambert's, in either variant", async () => {
    const matte = {specular: 0, baseColor: [0.2, 0.4, 0.8]};
    const lights = evenDirections(64);
    for (const variant of [probe, createProbe(context.graphics, {isMatte: true})]) {
      for (const [index, {value}] of (
        await variant.evaluate(matte, viewAt(80), lights)
      ).entries()) {
        expect(value[2]).toBeCloseTo((0.8 * Math.max(lights[index][2], 0)) / Math.PI, 6);
      }
      const samples = await variant.sample(matte, viewAt(80), 1024);
      expect(
        Math.max(...samples.map(({weight}) => distance(weight, matte.baseColor)))
      ).toBeLessThan(1e-4);
      expect(meanOf(samples, ({direction}) => direction[2])).toBeCloseTo(2 / 3, 3);
    }
  });

  test.each([0, 0.5, 1])('at metallic %f it has the textbook value', async metallic => {
    const [view, light] = [viewAt(60), viewAt(45, 160)];
    const [red] = await valueFor({baseColor: [0.6, 0.6, 0.6], metallic}, view, light);
    const expected = layeredBrdf({baseColor: 0.6, metallic, roughness: 0.5}, view, light);
    expect(Math.abs(red / expected - 1)).toBeLessThan(0.01);
  });

  test.each([
    ['black metal', {metallic: 1, anisotropy: 0.7}],
    ['clearcoat', {clearcoat: 1}],
    ['sheen', {sheenColor: [1, 1, 1]}]
  ])('%s, which has no gain for later bounces, is reciprocal', async (_, shading) => {
    const material = rough({...BLACK, ...shading}, 0.6);
    const [first, second] = [viewAt(70, 10), viewAt(40, 150)];
    const [forward] = await valueFor(material, first, second);
    const [backward] = await valueFor(material, second, first);
    expect(forward / second[2] / (backward / first[2])).toBeCloseTo(1, 3);
  });

  test('anisotropy stretches the lobe along its axis', async () => {
    const material = {...BLACK, metallic: 1, roughness: 0.3, anisotropy: 0.8};
    const [view, light] = [viewAt(70), viewAt(50, 170)];
    const expected =
      ggx(view, light, 0.09 + 0.91 * 0.64, 0.09) * schlick(0, dot(view, halfway(view, light)));
    expect((await valueFor(material, view, light))[0] / expected).toBeCloseTo(1, 3);
    const turned = {...material, anisotropyAxis: [0, 1, 0]};
    expect((await valueFor(turned, viewAt(70, 90), viewAt(50, 260)))[0] / expected).toBeCloseTo(
      1,
      3
    );
  });

  test('clearcoat reflects about its own normal, and dims what is under it', async () => {
    const clearcoatNormal = viewAt(15);
    const samples = await probe.sample({...BLACK, clearcoat: 0.5, clearcoatNormal}, UP, 256);
    expect(distance(samples[7].direction, viewAt(30))).toBeLessThan(1e-5);
    expect(meanOf(samples, ({weight}) => weight[0])).toBeCloseTo(0.02, 3);
    const [under] = await valueFor({specular: 0, clearcoat: 1}, UP, viewAt(60));
    expect(under).toBeCloseTo((0.96 * 0.5) / Math.PI, 4);
  });

  test("sheen is Charlie's lobe", async () => {
    const [view, light] = [viewAt(60), viewAt(70, 40)];
    const sine = Math.hypot(...halfway(view, light).slice(0, 2));
    const fibres = (6 * sine ** 4) / (2 * Math.PI);
    const expected = (0.7 * fibres * light[2]) / 4 / (light[2] + view[2] - light[2] * view[2]);
    const material = {...BLACK, sheenColor: [0.7, 0, 0], sheenRoughness: 0.5};
    expect((await valueFor(material, view, light))[0]).toBeCloseTo(expected, 4);
  });

  test('a film reflects least at a quarter of a wave, and most at half', async () => {
    const greenAt = async waves => {
      const film = {
        iridescence: 1,
        iridescenceIor: 1.225,
        iridescenceThickness: (waves * 545) / 1.225
      };
      const [{albedo}] = await probe.evaluate({baseColor: [0, 0, 0], roughness: 0, ...film}, UP, [
        UP
      ]);
      return albedo[1];
    };
    expect(await greenAt(0)).toBeCloseTo(0.04, 4);
    expect(await greenAt(0.25)).toBeLessThan(0.002);
    expect(await greenAt(0.5)).toBeCloseTo(0.04, 2);
  });

  test('a mirror is sharp, up to grazing views', async () => {
    for (const view of [UP, viewAt(50, 30), viewAt(89)]) {
      const samples = await probe.sample({metallic: 1, roughness: 0}, view, 512);
      const kept = samples.filter(({sampleDensity}) => sampleDensity > 0);
      expect(
        Math.max(...kept.map(({direction}) => distance(direction, mirrored(view))))
      ).toBeLessThan(1e-5);
      expect(meanOf(samples, ({weight}) => weight[0])).toBeGreaterThan(0.98);
    }
  });

  test.each([
    [1.5, 20],
    [1.5, 75],
    [2.4, 50],
    [1 / 1.5, 35],
    [1 / 1.5, 45]
  ])("clear glass of index %f at %f° follows Snell's and Fresnel's laws", async (ior, degrees) => {
    const view = viewAt(degrees);
    const dielectricReflectance = Array(3).fill(((ior - 1) / (ior + 1)) ** 2);
    const samples = await probe.sample(
      {...GLASS, roughness: 0, relativeIor: ior, dielectricReflectance},
      view
    );
    const reflected = meanOf(samples, ({weight, isTransmitted}) => (isTransmitted ? 0 : weight[0]));
    expect(reflected).toBeCloseTo(fresnel(view[2], ior), 2);
    const sine = view[0] / ior;
    const refracted = sine < 1 ? [-sine, 0, -Math.sqrt(1 - sine * sine)] : undefined;
    const errors = samples
      .filter(({sampleDensity}) => sampleDensity > 0)
      .map(({direction, isTransmitted}) =>
        distance(direction, isTransmitted ? refracted : mirrored(view))
      );
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });

  test.each([
    ['a thin wall', {transmission: 1, baseColor: [0.5, 0.5, 0.5]}, 0.48],
    ['a solid of index 1', {...GLASS, relativeIor: 1, dielectricReflectance: [0, 0, 0]}, 1]
  ])('%s does not bend light', async (_, shading, share) => {
    const view = viewAt(30, 70);
    const samples = await probe.sample({...shading, roughness: 0}, view, 1024);
    const through = samples.filter(({isTransmitted}) => isTransmitted);
    const ahead = view.map(part => -part);
    expect(Math.max(...through.map(({direction}) => distance(direction, ahead)))).toBeLessThan(
      1e-3
    );
    expect(meanOf(samples, ({weight, isTransmitted}) => weight[0] * isTransmitted)).toBeCloseTo(
      share,
      2
    );
  });

  test.each([
    {specular: 0},
    {metallic: 1, roughness: 0},
    {roughness: 0.3},
    {...GLASS, roughness: 0.1}
  ])('a steep shading normal on %o neither leaks nor darkens', async shading => {
    for (const normal of [unit([1, 0, 1]), unit([-1, 0, 1])]) {
      const samples = await probe.sample({...shading, normal}, viewAt(70), 1024);
      const leaks = samples.filter(
        ({direction, isTransmitted}) => direction[2] * (isTransmitted ? -1 : 1) < 0
      );
      expect(leaks).toEqual([]);
      expect(meanOf(samples, ({weight}) => weight[0])).toBeGreaterThan(0.9);
    }
    const opaque = {...shading, transmission: 0, normal: unit([1, 0, 1])};
    expect(await valueFor(opaque, UP, viewAt(100))).toEqual([0, 0, 0]);
  });
});
