import alea from 'alea';
import {
  bind,
  Gpu,
  lightBindings,
  lightSource,
  Passes,
  readBuffer,
  SceneCache,
  sceneBindings,
  specializedKernel,
  ViewBuffer,
  viewBindings,
  viewOf
} from 'lumanari/runtime';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {dot, unit} from '../support/numbers.ts';
import {placed} from '../support/shapes.ts';
import {cosineTo, overCone, overQuad, panorama} from './reference.ts';

const SAMPLES = 1 << 16;
const UP = [0, 1, 0];
const ORIGIN = [0, 0, 0];
const EVERY_LIGHT = {
  HAS_SUN_DISCS: true,
  HAS_ENVIRONMENT: true,
  HAS_LIGHT_DISTRIBUTIONS: true
};

/** Each thread estimates the irradiance at the camera, facing up, in three ways. */
const ESTIMATE = /* wgsl */ `
// The light that a number picks or, unless that is NO_ID, the given one.
fn chooseLight(view: View, normal: vec3f, index: u32, random: f32) -> LightPick {
  let farSum = sumOfFarImportances(normal);
  let farShare = farLightsShare(view, vec3f(), normal, farSum);
  if index < lightSummary().farCount {
    return LightPick(index, farShare * farImportance(index, normal) / farSum);
  }
  if index == NO_ID && random < farShare {
    let pick = pickFarLight(normal, farSum, random / farShare);
    return LightPick(pick.index, pick.probability * farShare);
  }
  let leaf = select(lightAt(index).link, NO_ID, index == NO_ID);
  let pick = descendLightTree(view, vec3f(), normal, leaf, (random - farShare) / (1.0 - farShare));
  return LightPick(pick.index, pick.probability * (1.0 - farShare));
}

@compute @workgroup_size(64)
fn estimate(@builtin(global_invocation_id) thread: vec3u) {
  let view = views[0];
  let normal = vec3f(0.0, 1.0, 0.0);
  // A lattice: even steps, the golden ratio and the root of two.
  let random = vec3f((thread.x * vec3u(65536u, 2654435769u, 1779033704u) + 32768u) >> vec3u(8u)) / 16777216.0;
  var asked = 0.0;
  var met = 0.0;
  var combined = 0.0;
  let pick = chooseLight(view, normal, NO_ID, random.z);
  if pick.probability > 0.0 {
    let drawn = sampleLight(view, lightAt(pick.index), vec3f(), random.xy);
    let cosine = max(drawn.toLight.y, 0.0);
    let density = drawn.density * pick.probability;
    asked = drawn.weight.r * cosine / pick.probability;
    combined = asked * select(density / (density + cosine / PI), 1.0, density == 0.0);
  }

  let turn = 2.0 * PI * random.y;
  let direction = vec3f(sqrt(random.x) * cos(turn), sqrt(1.0 - random.x), sqrt(random.x) * sin(turn));
  var after = 0.0;
  for (var far = 0u; far <= farLightsToMeet();) {
    var hit = hitLight(view, Ray(vec3f(), direction), after, FAR_AWAY, false);
    after = hit.distance;
    if hit.index == NO_ID {
      if far < farLightsToMeet() {
        hit = meetFarLight(view, far, direction);
      }
      far++;
    }
    if hit.index != NO_ID {
      let density = hit.density * chooseLight(view, normal, hit.index, 0.0).probability;
      met += PI * hit.radiance.r;
      combined += hit.radiance.r * direction.y / (density + direction.y / PI);
    }
  }
  estimates[thread.x] = vec4f(asked, met, combined, asked * asked);
}
`;

function estimator(receive) {
  return (graphics, services) => {
    const gpu = new Gpu(graphics, services);
    const scenes = new SceneCache(gpu, services.builds);
    const passes = new Passes(gpu);
    const views = new ViewBuffer(gpu);
    const estimates = gpu.createBuffer('estimates', SAMPLES * 16);
    const kernel = specializedKernel(gpu, 'estimate', {
      bindings: {
        ...sceneBindings,
        ...viewBindings,
        ...lightBindings,
        estimates: bind.write('array<vec4f>')
      },
      source: [lightSource, ESTIMATE]
    });
    return {
      render(frame) {
        const scene = scenes.update(frame, {geometryBudgetBytes: 1e6, textureBudgetBytes: 1e6});
        views.update([viewOf(frame.state.camera.state, [1, 1], scene.world.bounds)]);
        const resources = {
          ...scene.resources,
          ...scene.lights.resources,
          views: views.buffer,
          estimates
        };
        // Few variants, yet none that looks for a tree where there is none.
        const {HAS_LOCAL_LIGHTS} = scene.features;
        const variant = kernel({
          ...EVERY_LIGHT,
          HAS_LOCAL_LIGHTS,
          HAS_AREA_LIGHTS: HAS_LOCAL_LIGHTS
        });
        passes.beginFrame();
        passes.compute('estimate', pass => variant.dispatch(pass, resources, SAMPLES / 64));
        receive(readBuffer(gpu, estimates));
        return {...scene.world.counts, drawCount: 0};
      },
      destroyFrame: frame => scenes.release(frame),
      destroy() {
        gpu.retire(passes, views, estimates);
        scenes.destroy();
        gpu.destroy();
      }
    };
  };
}

const context = useDevice({portable: true});
const light = (subtype, parameters) => context.anari.newLight(subtype, parameters);

async function irradianceIn(world, position = ORIGIN) {
  const {anari} = context;
  let reading;
  anari.registerRenderer(
    'estimator',
    estimator(promise => {
      reading = promise;
    })
  );
  const camera = anari.newCamera('perspective', {position});
  const renderer = anari.newRenderer('estimator');
  anari.newFrame({world: anari.newWorld(world), camera, renderer, size: [1, 1]}).render();
  const means = [0, 0, 0, 0];
  for (const [at, value] of new Float32Array(await reading).entries())
    means[at % 4] += value / SAMPLES;
  const [asked, met, combined, squares] = means;
  return {asked, met, combined, noise: Math.sqrt(Math.max(squares / asked ** 2 - 1, 0))};
}

function expectAll(estimates, expected, ways = ['asked', 'met', 'combined'], share = 0.006) {
  for (const way of ways) expect(Math.abs(estimates[way] / expected - 1), way).toBeLessThan(share);
}

test.each([0.01, 0.6, 1.5])('a sun %f across gives its irradiance', async angularDiameter => {
  const sun = light('directional', {direction: [-1, -2, -1], irradiance: 3, angularDiameter});
  const ways = angularDiameter > 0.1 ? undefined : ['asked', 'combined'];
  expectAll(await irradianceIn({light: sun}), (3 * 2) / Math.sqrt(6), ways);
});

test('a sphere that the horizon cuts lights from its upper part, far from the origin too', async () => {
  const far = [4e6, -3e6, 5e6];
  const position = [2, 0.4, 1].map((part, axis) => part + far[axis]);
  const expected =
    5 * overCone(unit([2, 0.4, 1]), Math.asin(1.5 / Math.hypot(2, 0.4, 1)), cosineTo(UP));
  const sphere = light('point', {position, radius: 1.5, radiance: 5});
  expectAll(await irradianceIn({light: sphere}, far), expected);
});

test.each([
  ['near', {position: [-1, 0.5, -2], edge1: [0, 0, 3], edge2: [4, 0, 0]}, 0.8],
  [
    'sheared, through the horizon',
    {position: [1, -1, -1], edge1: [0.3, 3, 1], edge2: [0, 0.2, 2], side: 'both'},
    1.5
  ],
  ['small', {position: [1, 9, 0], edge1: [0.2, 0, 0], edge2: [0, 0.1, 0.3], side: 'back'}, 0.05]
])('a quad that is %s gives what its parts do', async (name, quad, noise) => {
  const estimates = await irradianceIn({light: light('quad', {...quad, radiance: 2})});
  const ways = name === 'small' ? ['asked', 'combined'] : undefined;
  expectAll(estimates, 2 * overQuad(quad, ORIGIN, cosineTo(UP)), ways);
  expect(estimates.noise).toBeLessThan(noise);
});

test('a quad is dark behind, and keeps its side and radiance in a mirrored, stretched instance', async () => {
  const {anari} = context;
  const quad = {position: [-1, 1, -1], edge1: [0, 0, 2], edge2: [2, 0, 0], radiance: 1};
  expect(await irradianceIn({light: light('quad', quad)}, [0, 2, 0])).toMatchObject({
    asked: 0,
    met: 0
  });
  const dark = await irradianceIn({light: light('quad', {...quad, side: 'back'})});
  expect(dark).toMatchObject({asked: 0, met: 0});

  const group = anari.newGroup({light: light('quad', quad)});
  const instance = anari.newInstance({group, transform: placed({scale: [-3, 2, 1]})});
  const stretched = {position: [3, 2, -1], edge1: [0, 0, 2], edge2: [-6, 0, 0]};
  expectAll(await irradianceIn({instance}), overQuad(stretched, ORIGIN, cosineTo(UP)));
});

test("a quad's measured distribution replaces its cosine, and keeps its power", async () => {
  const quad = {position: [0.2, 1, -0.4], edge1: [0, 0, 2], edge2: [1, 0, 0]};
  // Over the plane of edge1, twice as bright as opposite it.
  const intensityDistribution = [
    [4, 2, 0],
    [2, 1, 0]
  ];
  const profile = ([x, y, z]) =>
    (1 - Math.acos(y) / Math.PI) * (4 - (2 * Math.abs(Math.atan2(x, -z))) / Math.PI);
  const perIntensity = overQuad(quad, ORIGIN, profile) / 2;
  const ofIntensity = light('quad', {...quad, intensityDistribution, intensity: 3});
  expectAll(await irradianceIn({light: ofIntensity}), 3 * perIntensity);
  const power = 5 * overCone(UP, Math.PI / 2, profile);
  const ofPower = light('quad', {...quad, intensityDistribution, power});
  expectAll(await irradianceIn({light: ofPower}), 5 * perIntensity);
});

test('environments add up, turn, and keep a sun of 1e7 with little noise', async () => {
  const {anari} = context;
  const sky = panorama([256, 128], ([, up], x, y) => (x === 200 && y === 40 ? 1e7 : 1 + up));
  const radiance = anari.newArray(sky.array);
  const upright = await irradianceIn({light: light('hdri', {radiance})});
  expectAll(upright, sky.integrate(cosineTo(UP)), ['asked', 'combined']);
  expect(upright.noise).toBeLessThan(1.5);

  const glow = panorama([64, 32], ([x, y, z]) => 3 + x + 0.5 * y + 1.5 * z);
  const turned = {radiance: anari.newArray(glow.array), up: [-1, 0, 0], direction: [0, 0, 1]};
  const lights = [light('hdri', {...turned, scale: 2}), light('hdri', {radiance: turned.radiance})];
  // The right of the first one's centre is +Z × -X, which is down.
  const expected = 2 * glow.integrate(cosineTo([0, 0, -1])) + glow.integrate(cosineTo(UP));
  expectAll(await irradianceIn({light: lights}), expected);
});

test('among thousands of lights of every kind, each is picked as often as it says', async () => {
  const random = alea('lights');
  const lights = [light('directional', {direction: [0, -1, 0], irradiance: 2})];
  lights.push(light('directional', {direction: [0, 1, 1], irradiance: 50}));
  let expected = 2;
  for (let index = 0; index < 3000; index++) {
    const position = [60 * random() - 30, 1 + 3 * random(), 60 * random() - 30];
    const [intensity, toLight] = [random(), unit(position)];
    const direction = unit([random() - 0.5, random() - 0.7, random() - 0.5]);
    const isSpot = index % 3 === 0;
    const shape = isSpot
      ? {direction, openingAngle: 2, falloffAngle: 0}
      : {radius: (index % 2) * 0.3};
    lights.push(light(isSpot ? 'spot' : 'point', {position, intensity, ...shape}));
    if (isSpot && -dot(direction, toLight) < Math.cos(1)) continue;
    expected += (intensity * toLight[1]) / dot(position, position);
  }
  const estimates = await irradianceIn({light: lights});
  expectAll(estimates, expected, ['asked', 'combined'], 0.01);
  expect(estimates.noise).toBeLessThan(2);
});

test('a light that is off gives nothing', async () => {
  expect(await irradianceIn({light: light('point', {intensity: 0})})).toMatchObject({
    asked: 0,
    met: 0
  });
});
