import {frameBounds, loadScene} from 'lumanari/scene';
import sharp from 'sharp';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {linearFromSrgb} from '../support/numbers.ts';
import {folderWith, plyFile, QUADRANT_COLORS, quadrantsPng, squareDocument} from './files.ts';
import {QUADRANTS_KTX2} from './images.ts';

const context = useDevice({portable: true});

const SIZE = 32;
const [RED, GREEN, BLUE, YELLOW] = QUADRANT_COLORS.keys();

async function frontView(source, channel) {
  const {anari} = context;
  const {world, bounds} = await loadScene(anari, source);
  const camera = anari.newCamera(
    'perspective',
    frameBounds(bounds, {direction: [0, 0, -1], fill: 1})
  );
  const renderer = anari.newRenderer('nanite');
  const {data} = await anari.newFrame({world, camera, renderer, size: [SIZE, SIZE]}).map(channel);
  return (x, y) => [...data.subarray((y * SIZE + x) * 3, (y * SIZE + x + 1) * 3)];
}

/** Which colour of the texture shows in each quadrant of the picture. */
async function quadrantsOf(source) {
  const albedoAt = await frontView(source, 'albedo');
  const linear = byte => linearFromSrgb(byte / 255);
  return [albedoAt(8, 8), albedoAt(24, 8), albedoAt(8, 24), albedoAt(24, 24)].map(albedo =>
    QUADRANT_COLORS.findIndex(color =>
      color.every((byte, channel) => Math.abs(linear(byte) - albedo[channel]) < 0.01)
    )
  );
}

test('a texture is upright from glTF, OBJ and PLY, also at survey coordinates', async () => {
  const png = await quadrantsPng();
  const {texture, material, glb} = squareDocument();
  material.setBaseColorTexture(texture(png));
  const uvs = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1]
  ];
  const points = uvs.map(([u, v]) => [4_500_000.01 + u / 10, 5_400_000.02 + v / 10, 300]);
  const lines = (keyword, rows) => rows.map(row => `${keyword} ${row.join(' ')}\n`).join('');
  const elements = {
    vertex: [['double x', 'double y', 'double z'], points],
    face: [
      ['list uchar int vertex_indices', 'list uchar float texcoord'],
      [[[0, 1, 2, 3], uvs.flat()]]
    ]
  };
  const path = folderWith({
    'a.png': png,
    'a.glb': await glb(),
    'a.mtl': 'newmtl a\nmap_Kd a.png',
    'a.obj': `mtllib a.mtl\nusemtl a\n${lines('v', points)}${lines('vt', uvs)}f 1/1 2/2 3/3 4/4`,
    'a.ply': plyFile('binary_big_endian', elements, ['TextureFile a.png'])
  });
  for (const name of ['a.glb', 'a.obj', 'a.ply']) {
    expect(await quadrantsOf(path(name)), name).toEqual([RED, GREEN, BLUE, YELLOW]);
  }
  expect(context.statuses).toEqual([]);
});

test.each([
  ['an offset', transform => transform.setOffset([0.5, 0]), [GREEN, RED, YELLOW, BLUE]],
  ['a scale', transform => transform.setScale([1, 0.5]), [RED, GREEN, RED, GREEN]],
  // (u, v) becomes (v, -u).
  ['a rotation', transform => transform.setRotation(Math.PI / 2), [BLUE, RED, YELLOW, GREEN]]
])('a texture transform with %s moves the texture', async (_, edit, expected) => {
  const {extension, texture, material, glb} = squareDocument();
  const transform = edit(extension('KHR_texture_transform').createTransform());
  material.setBaseColorTexture(texture(await quadrantsPng()));
  material.getBaseColorTextureInfo().setExtension('KHR_texture_transform', transform);
  expect(await quadrantsOf(await glb())).toEqual(expected);
});

test('a mirrored one-sided mesh still faces the front', async () => {
  const {texture, material, node, glb} = squareDocument();
  material.setBaseColorTexture(texture(await quadrantsPng()));
  node.setScale([-1, 1, 1]);
  expect(await quadrantsOf(await glb())).toEqual([GREEN, RED, YELLOW, BLUE]);
});

test('a damaged texture is reported, and the colour remains', async () => {
  const {texture, material, glb} = squareDocument();
  const damaged = texture((await quadrantsPng()).subarray(0, 40)).setName('wood');
  material.setBaseColorFactor([0, 1, 0, 1]).setBaseColorTexture(damaged);
  expect((await frontView(await glb(), 'albedo'))(16, 16)).toEqual([0, 1, 0]);
  expect(context.statuses).toMatchObject([
    {severity: 'warning', message: expect.stringContaining('"wood" is left out')}
  ]);
});

test('a faulty camera is reported, and the model still loads', async () => {
  const {document, node, glb} = squareDocument();
  node.setCamera(document.createCamera('wide').setYFov(60));
  const {cameras, instances} = await loadScene(context.anari, await glb());
  expect([cameras.length, instances.length]).toEqual([0, 1]);
  expect(context.statuses[0].message).toMatch(/"wide".*"fovy".* left out/);
});

test.each([
  [{}, [64, 32]],
  [{direction: [0, -1, 0]}, [32, 64]],
  [{up: [0, 0, 1], fovy: 1.5}, [48, 48]]
])('framing with %j shows all of a box, and no more', async (options, [width, height]) => {
  const {anari} = context;
  const box = `v 10 0 0\nv 14 0 0\nv 14 1 0\nv 10 1 0\nv 10 0 2\nv 14 0 2\nv 14 1 2\nv 10 1 2
    f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 4 3 7 8\nf 1 4 8 5\nf 2 3 7 6`;
  const {world, bounds} = await loadScene(anari, new Blob([box]));
  const framing = frameBounds(bounds, {...options, aspect: width / height, fill: 0.8});
  const camera = anari.newCamera('perspective', framing);
  const renderer = anari.newRenderer('nanite');
  const {data} = await anari
    .newFrame({world, camera, renderer, size: [width, height]})
    .map('depth');
  const offCenter = (at, size) => Math.abs((2 * at + 1) / size - 1);
  const reaches = [...data.keys()]
    .filter(pixel => data[pixel] < Infinity)
    .flatMap(pixel => [
      offCenter(pixel % width, width),
      offCenter(Math.floor(pixel / width), height)
    ]);
  expect(Math.max(...reaches)).toBeLessThanOrEqual(0.8);
  expect(Math.max(...reaches)).toBeGreaterThan(0.7);
});

test('WebP and both kinds of KTX2 keep their texels, and a damaged one is a warning', async () => {
  const texelsOf = async (name, mimeType, bytes) => {
    const {extension, texture, material, glb} = squareDocument();
    extension(name).setRequired(true);
    material.setName('paint').setBaseColorTexture(texture(bytes).setMimeType(mimeType));
    const {objects} = await loadScene(context.anari, await glb());
    return objects.get('paint').getParameter('baseColorTexture')?.getParameter('image').state;
  };
  const webp = await sharp(await quadrantsPng())
    .webp({lossless: true})
    .toBuffer();
  const ktx2 = bytes => ['KHR_texture_basisu', 'image/ktx2', bytes];
  for (const [lastAlpha, ...image] of [
    [255, 'EXT_texture_webp', 'image/webp', webp],
    [128, ...ktx2(QUADRANTS_KTX2.ETC1S)],
    [128, ...ktx2(QUADRANTS_KTX2.UASTC)]
  ]) {
    const {
      data,
      dimensions: [width, height]
    } = await texelsOf(...image);
    const atCorners = [0, width - 1, width * (height - 1), width * height - 1];
    const found = atCorners.flatMap(texel => [...data.subarray(texel * 4, texel * 4 + 4)]);
    const expected = QUADRANT_COLORS.flatMap((color, at) => [...color, at < 3 ? 255 : lastAlpha]);
    // ETC1S keeps five bits a channel.
    expect(Math.max(...found.map((byte, at) => Math.abs(byte - expected[at])))).toBeLessThan(8);
  }
  expect(context.statuses).toEqual([]);
  expect(await texelsOf(...ktx2(QUADRANTS_KTX2.UASTC.subarray(0, 200)))).toBe(undefined);
  expect(context.statuses[0].message).toMatch(/is left out: .*damaged/);
});

test('a JSON scene is told from glTF by its contents, and its folder bounds its models', async () => {
  const describing = source => ({
    version: 1,
    models: {asset: {source}},
    instances: [{'@@id': 'one', model: 'asset'}]
  });
  const {document, io} = squareDocument();
  document.getRoot().listBuffers()[0].setURI('a.bin');
  const {json, resources} = await io.writeJSON(document);
  const path = folderWith({
    'scenes/parts/gltf.json': JSON.stringify(json),
    'scenes/parts/a.bin': resources['a.bin'],
    'scenes/Scène.JSON': `\ufeff\r\n${JSON.stringify(describing('parts/gltf.json'))}`,
    'other/up.json': JSON.stringify(describing('../scenes/parts/gltf.json'))
  });
  for (const [source, options] of [
    [path('scenes/parts/gltf.json')],
    [path('scenes/Scène.JSON')],
    [describing('parts/gltf.json'), {base: path('scenes/')}],
    [path('other/up.json'), {allowOutsideFolder: true}]
  ]) {
    expect((await loadScene(context.anari, source, options)).bounds.max).toEqual([1, 1, 0]);
  }
  await expect(loadScene(context.anari, path('other/up.json'))).rejects.toThrow('outside');
});
