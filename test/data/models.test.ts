import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {describeScene, formatScene, frameBounds, loadEnvironment, loadScene} from 'lumanari/scene';
import {FloatType} from 'three';
import {HDRLoader} from 'three/examples/jsm/loaders/HDRLoader.js';
import {describe, expect, test} from 'vitest';
import {pictureOf} from '../json/scenes.ts';
import {areaOf, read, triangleCountOf} from '../scene/files.ts';
import {useDevice} from '../support/gpu.ts';

const folder = process.env.LUMANARI_DATA;
if (!folder) throw new Error('Set LUMANARI_DATA to a folder of models with a SOURCES.md.');

const ROW = /^\| `(.+?\.(?:ply|obj|stl|gltf|glb))` \| ([\d,]+) /gm;
const triangleCounts = new Map(
  Array.from(readFileSync(join(folder, 'SOURCES.md'), 'utf8').matchAll(ROW), ([, name, count]) => [
    name,
    Number(count.replaceAll(',', ''))
  ])
);

test.each([...triangleCounts])('%s has %i triangles', async (name, count) => {
  expect(triangleCountOf(await read(join(folder, name)))).toBe(count);
});

test('the concave polygon keeps its area', async () => {
  const {mesh} = await read(join(folder, 'formats/concave_polygon.obj'));
  expect(areaOf(mesh)).toBeCloseTo(0.245, 3);
});

describe('pictures', () => {
  const context = useDevice();

  async function frameOf(name, size, direction?) {
    const {anari} = context;
    const {world, bounds} = await loadScene(anari, join(folder, name));
    const camera = anari.newCamera('perspective', frameBounds(bounds, {direction}));
    const renderer = anari.newRenderer('nanite');
    return anari.newFrame({world, camera, renderer, size: [size, size]});
  }

  test.each([
    'cad/2CylinderEngine/2CylinderEngine.gltf',
    'cornell/cornell_box.obj',
    'gltf/Fox.glb',
    'gltf/LightsPunctualLamp.glb',
    'gltf/SimpleInstancing.glb',
    'gltf/pirate-meshopt.glb',
    'interiors/hotel-room.glb',
    'scans/bunny.ply',
    'textured/MaterialsVariantsShoe.glb'
  ])('%s is drawn whole, inside the frame', async name => {
    const frame = await frameOf(name, 64);
    const {data} = await frame.map('depth');
    const covered = [...data.keys()].filter(pixel => data[pixel] < Infinity);
    const isAtBorder = pixel => [pixel % 64, pixel >> 6].some(at => at === 0 || at === 63);
    expect((await frame.readStatistics()).triangleCount).toBe(triangleCounts.get(name));
    expect(covered.length).toBeGreaterThan(0.03 * data.length);
    expect(covered.filter(isAtBorder)).toEqual([]);
    expect(context.statuses.filter(({severity}) => severity === 'error')).toEqual([]);
  });

  test.each([...triangleCounts.keys()].filter(name => /\.gl(tf|b)$/.test(name)))(
    '%s has all its textures, and its clips and variants apply',
    async name => {
      const {world, clips, variants} = await loadScene(context.anari, join(folder, name));
      for (const variant of variants) variant.apply();
      for (const clip of clips) {
        const rest = world.bounds;
        clip.setTime(clip.duration * 0.3);
        expect(world.bounds).not.toEqual(rest);
        clip.reset();
        expect(world.bounds).toEqual(rest);
      }
      expect(context.statuses.filter(({message}) => /texture|animation/.test(message))).toEqual([]);
    }
  );

  test.each([
    'cornell/cornell_box.obj',
    'gltf/AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf',
    'gltf/Fox.glb',
    'gltf/LightsPunctualLamp.glb',
    'gltf/SimpleInstancing.glb',
    'gltf/TextureTransformTest/TextureTransformTest.gltf',
    'gltf/VertexColorTest.glb',
    'gltf/pirate-meshopt.glb'
  ])('%s renders the same once it is saved as JSON', async name => {
    const {anari} = context;
    const scene = await loadScene(anari, join(folder, name));
    scene.clips[0]?.setTime(0.4);
    const saved = await loadScene(anari, new Blob([formatScene(await describeScene(scene))]));
    expect(await pictureOf(anari, saved)).toEqual(await pictureOf(anari, scene));
  });

  test.each(['hdr/studio_small_03_1k.hdr', 'hdr/venice_sunset_1k.hdr'])(
    '%s is as three.js reads it',
    async name => {
      const {data, dimensions} = (await loadEnvironment(context.anari, join(folder, name))).state;
      const theirs = new HDRLoader().setDataType(FloatType).parse(readFileSync(join(folder, name)));
      // It takes a mantissa for a fraction of 255, where Radiance has 256.
      const expected = theirs.data.filter((_, at) => at % 4 < 3).map(value => (value * 255) / 256);
      expect(dimensions).toEqual([1024, 512]);
      expect(data.findIndex((value, at) => Math.abs(value - expected[at]) > 1e-6 * value)).toBe(-1);
    }
  );

  // These models show a red mark where a renderer is wrong, and a green one where it is right.
  test.each(['gltf/NegativeScaleTest.glb', 'gltf/TextureSettingsTest.glb'])(
    '%s shows only its marks of success',
    async name => {
      const {data} = await (await frameOf(name, 256, [0, 0, -1])).map('albedo');
      const countPure = channel =>
        data.filter(
          (value, at) =>
            at % 3 === channel &&
            value > 0.1 &&
            [1, 2].every(step => data[at - channel + ((channel + step) % 3)] < value / 4)
        ).length;
      expect(countPure(0)).toBe(0);
      expect(countPure(1)).toBeGreaterThan(200);
    }
  );
});
