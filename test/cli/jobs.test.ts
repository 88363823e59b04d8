// JSON scenes, animations, and jobs that several machines share.

import {readdirSync, readFileSync} from 'node:fs';
import parseExr from 'parse-exr';
import {expect, test} from 'vitest';
import {folderWith} from '../scene/files.ts';
import {hdrFile} from '../scene/images.ts';
import {lumanari, readPicture} from './command.ts';

/** A white square of 2 × 2 pixels in a picture of 16 × 8, which moves right by 8 pixels a second. */
const SLIDE = JSON.stringify({
  version: 1,
  camera: {'@@type': 'orthographic', position: [8, 0, 5], direction: [0, 0, -1], height: 8},
  renderer: {'@@type': 'default', temporalAntialiasing: false, shadows: false, toneMapMode: 0},
  geometries: {square: {'@@type': 'quad', width: 2}},
  materials: {white: {'@@type': 'matte', color: [1, 1, 1], unlit: true}},
  surfaces: {square: {geometry: 'square', material: 'white'}},
  instances: [{'@@id': 'a', surface: 'square', rotation: [Math.PI / 2, 0, 0]}],
  clips: [
    {
      name: 'slide',
      tracks: [
        {
          target: {type: 'instance', identifier: 'a', path: 'position', component: 0},
          times: [0, 1.5],
          values: [1, 13]
        }
      ]
    }
  ]
});

async function whiteColumnsOf(path) {
  const {at, width} = await readPicture(path);
  return [...Array(width).keys()].filter(x => at(x, 4)[1] > 250);
}

test('a share of the frames of a JSON scene is numbered, and timed from --time', async () => {
  const path = folderWith({'a.json': SLIDE});
  const {code, stdout, stderr} = await lumanari(
    path(),
    'render a.json -s 16x8 --frame-range 2/2 --fps 4 --time 0.25 -o f/##.png --json --progress'
  );
  expect([code, JSON.parse(stdout).paths]).toEqual([0, ['f/01.png', 'f/03.png']]);
  expect(await whiteColumnsOf(path('f/01.png'))).toEqual([4, 5]);
  expect(await whiteColumnsOf(path('f/03.png'))).toEqual([8, 9]);
  expect(stderr).toMatch(/Rendering .* \d+%/);
});

test('tiles from several runs are joined, once all are there', async () => {
  const path = folderWith({'a.json': SLIDE});
  const job = 'render a.json -s 16x8 --time 0.875 --tile-size 4 -o a.png';
  await lumanari(path(), `${job} --tiles 0-6:2`);
  expect(await lumanari(path(), 'join a.png.tiles')).toMatchObject({
    code: 1,
    stderr: 'lumanari: error: a.png.tiles has 4 of 8 tiles; it lacks 1, 3, 5, 7.\n'
  });
  await lumanari(path(), `${job} --tiles 2/2`);
  expect((await lumanari(path(), 'join a.png.tiles')).stdout).toBe('Wrote a.png.\n');
  const {data} = await readPicture(path('a.png'));
  const isInSquare = pixel => [7, 8].includes(pixel % 16) && [3, 4].includes(pixel >> 4);
  expect(data).toEqual(data.map((_, at) => (isInSquare(Math.floor(at / 3)) ? 255 : 0)));
});

test('an environment is scaled and turned', async () => {
  const [red, green] = [
    [128, 0, 0, 129],
    [0, 128, 0, 129]
  ];
  const sky = hdrFile(Array(8).fill([...Array(8).fill(red), ...Array(8).fill(green)]));
  const path = folderWith({'a.json': SLIDE, 'sky.hdr': sky});
  // Unturned, the camera would look at the middle of the red half.
  await lumanari(
    path(),
    'render a.json -s 16x8 -o a.exr --environment sky.hdr --environment-scale 3 --environment-rotation 180'
  );
  const {data} = parseExr(Uint8Array.from(readFileSync(path('a.exr'))).buffer, 1015);
  expect([...data.subarray(0, 3)]).toEqual([0, 3, 0].map(value => expect.closeTo(value, 2)));
});

test("--runtime registers a renderer, whose parameters a scene's are checked against", async () => {
  const runtime = `export default anari => anari.registerRenderer('mine', () => {}, {parameters: {}});`;
  const scene = '{"version": 1,\n "renderer": {"@@type": "mine", "exposur": 1}}';
  const path = folderWith({'a.json': scene, 'mine.mjs': runtime});
  const {code, stderr} = await lumanari(path(), 'render a.json --runtime mine.mjs');
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /^lumanari: error: a.json:2:33: renderer.exposur: .*the nearest is "exposure".*\n$/m
  );
  expect(readdirSync(path()).sort()).toEqual(['a.json', 'mine.mjs']);
});

test('the help has examples, and the manual has all of its options', async () => {
  const manual = readFileSync('docs/command-line.md', 'utf8');
  for (const command of ['render', 'join', 'build']) {
    const {code, stdout} = await lumanari('.', `${command} --help`);
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining(`Examples:\n  lumanari ${command}`)
    ]);
    const options = stdout.match(/--(?!help)[a-z-]+/g);
    expect(options.filter(option => !new RegExp(`${option}[ \`]`).test(manual))).toEqual([]);
  }
});
