import {execFile} from 'node:child_process';
import {truncateSync} from 'node:fs';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {constants, deflateRawSync, gzipSync} from 'node:zlib';
import CRC32 from 'crc-32';
import {encodeClusters, openClusters} from 'lumanari/clusters';
import {expect, onTestFinished, test, vi} from 'vitest';
import {readRest} from '../../src/scene/input/byte-reader.ts';
import {withInput} from '../../src/scene/input/gzip.ts';
import {modelFile} from '../../src/scene/input/model-file.ts';
import {terrain} from '../clusters/meshes.ts';
import {build} from '../files/models.ts';
import {room} from '../json/scenes.ts';
import {folderWith, read, readText, terrainPly} from '../scene/files.ts';
import {exrFile, hdrFile} from '../scene/images.ts';
import {serveFiles} from '../support/file-server.ts';
import {programOf} from '../support/program.ts';
import {takeApart} from './resealed.ts';

/** Each file claims, or unpacks to, several times this. */
const CAP_BYTES = 2 ** 30;

/** A gzip stream of `start` and then blanks, which would end with a false checksum. */
function gzipBomb(start: string | Uint8Array, mebibytes: number) {
  const piece = bytes => deflateRawSync(bytes, {finishFlush: constants.Z_FULL_FLUSH});
  const blanks = Array(mebibytes).fill(piece(Buffer.alloc(2 ** 20, '\n')));
  return Buffer.concat([gzipSync('').subarray(0, 10), piece(start), ...blanks]);
}

const times = (length: number, item) => Array.from({length}, (_, index) => item(index));
const byId = (length: number, entry) => Object.fromEntries(times(length, id => [`a${id}`, entry]));
const gltf = parts => JSON.stringify({asset: {version: '2.0'}, ...parts});
const scene = parts => JSON.stringify(room(parts));
const hugePly = terrainPly(1).toString('latin1').replace('vertex 4', 'vertex 900000000');
const hugeStl = Buffer.alloc(134).fill(0x10, 80, 84);
const zeros = {type: 'MAT4', componentType: 5126, count: 2 ** 20};
const torus = {'@@type': 'torus', majorSegments: 2048, minorSegments: 2048};
const stars = {'@@type': 'starfield', surface: 'ball', count: 2 ** 24, radius: 1};
const deflated = {source: 'data:,abc', compression: 'deflate', length: 2 ** 29};
const paddedExr = Buffer.concat([exrFile([[[1, 1, 1]]], [16_384, 8192]), Buffer.alloc(9000)]);

/** Nodes that each pose a copy of one large mesh. */
function crowd(nodeAt) {
  const attributes = {POSITION: 0, JOINTS_0: 0, WEIGHTS_0: 0};
  return gltf({
    accessors: [{...zeros, type: 'VEC4'}],
    meshes: [{primitives: [{attributes, targets: [{POSITION: 0}]}]}],
    skins: [{joints: [0]}],
    nodes: times(999, nodeAt)
  });
}

async function falseClusterFiles() {
  const {json, sealJson} = await takeApart(
    await encodeClusters({meshes: [await build(terrain(2))]})
  );
  const counts = {...json.head.counts, instances: 2 ** 22};
  const claiming = (head, at, value) => {
    const bytes = Buffer.from(sealJson({...json, head: {...json.head, ...head}}));
    bytes.writeUInt32LE(value, at);
    bytes.writeInt32LE(CRC32.buf(bytes.subarray(0, 44)), 44);
    return bytes;
  };
  return {
    'chunks.clusters': [claiming({laterChunkCount: 2e9}, 40, 2e9), 'corrupt: the directory'],
    'instances.clusters': [claiming({counts, laterChunkCount: 1}, 40, 1), '4194304 instances']
  };
}

test('what is past a limit, or claims more than it holds, is refused under a memory cap', async () => {
  const cases = {
    'header.ply': [Buffer.from(hugePly, 'latin1'), 'claims 900000000'],
    'header.ply.gz': [gzipSync(Buffer.from(hugePly, 'latin1')), 'claims 900000000'],
    'returns.ply': [`ply\n${'\r'.repeat(1e6)}x\nend_header\n`, 'must give a format'],
    'header.stl': [hugeStl, 'claims 269488144 facets'],
    'header.stl.gz': [gzipSync(hugeStl), 'claims 269488144 facets'],
    'polygon.obj': [`v 0 0 0\nf${' 1'.repeat(70_000)}`, 'the limit is 65536'],
    'bomb.json.gz': [gzipSync(gzipBomb('{', 4000)), 'unpacks to over 256 times its size'],
    'layers.obj.gz': [gzipSync(gzipSync(gzipSync('v 0 0 0'))), 'gzipped more than 2 times'],
    'header.hdr': [hdrFile([[[1, 1, 1, 1]]], {size: '-Y 8192 +X 16384'}), 'claims 16384 × 8192'],
    'header.exr': [paddedExr, 'claims 16384 × 8192'],
    'accessors.gltf': [gltf({accessors: times(99, () => zeros)}), 'over 1024 times'],
    'skins.gltf': [crowd(() => ({mesh: 0, skin: 0})), 'each skinned or morphed node'],
    'weights.gltf': [crowd(at => ({mesh: 0, weights: [at + 1]})), 'each skinned or morphed node'],
    'targets.gltf': [
      gltf({
        meshes: [{primitives: [{attributes: {}, targets: times(30_000, () => ({}))}]}],
        nodes: times(30_000, () => ({mesh: 0}))
      }),
      'over 1024 times'
    ],
    'matrix.gltf': [gltf({nodes: [{matrix: {length: 4e9}}]}), 'loaded'],
    'long.gltf': [gltf({}).padEnd(5000), 'the limit for JSON'],
    'long.glb': ['glTF', 'the limit for a file that is read whole'],
    'nested.json': [`{"version": 1, "name": ${'['.repeat(1e6)}`, 'nested more than 64 deep'],
    'nulls.json': [scene({arrays: {a: {data: Array(2e5).fill(null)}}}), 'arrays.a.data'],
    'array.json': [scene({arrays: {a: deflated}}), 'not the 2147483648 bytes that it claims'],
    'arrays.json': [scene({arrays: byId(3, deflated)}), 'bytes in compressed arrays'],
    'tori.json': [
      scene({geometries: byId(9, {'@@type': 'triangle', generator: torus})}),
      'generated vertices'
    ],
    'stars.json': [
      scene({distributions: times(3, id => ({...stars, '@@id': `a${id}`}))}),
      'over 33554432 placements'
    ],
    ...(await falseClusterFiles())
  };
  const each = pick =>
    Object.fromEntries(Object.entries(cases).map(([name, one]) => [name, pick(one)]));
  const pathOf = folderWith(each(([contents]) => contents));
  // Holes, which take no room on the disk.
  truncateSync(pathOf('long.gltf'), 2 ** 31);
  truncateSync(pathOf('long.glb'), 2 ** 32);

  // Where a system does not enforce the cap, the peak still shows that it was kept. The shell
  // must fork, since a process that only replaces its program keeps the peak of this one.
  const capped = `ulimit -d ${CAP_BYTES / 1024} 2>/dev/null; "$@"; exit`;
  const program = await programOf(join(import.meta.dirname, 'read-under-cap.ts'));
  const command = [process.execPath, ...program, pathOf()];
  const {stdout} = await promisify(execFile)('sh', ['-c', capped, 'sh', ...command]);
  const {outcomes, peakBytes} = JSON.parse(stdout);
  expect(outcomes).toEqual(each(([, cause]) => expect.stringContaining(cause)));
  expect(peakBytes).toBeLessThan(CAP_BYTES);
});

test('a body that the server has compressed is held to the same ratio', async () => {
  const headers = {'content-encoding': 'gzip'};
  const server = await serveFiles({'a.gltf': gzipBomb('{', 100)}, () => ({headers}));
  onTestFinished(() => server.close());
  await expect(read(server.url('a.gltf'))).rejects.toThrow('unpacks to over 256 times its size');
});

test('one that tells no length has a limit of its own, which gzip inside it shares', async () => {
  const how = {headers: {'content-encoding': 'gzip'}, hideLength: true};
  const server = await serveFiles(
    {'a.ply': gzipSync(gzipSync(Buffer.alloc(9 * 2 ** 20)))},
    () => how
  );
  onTestFinished(() => server.close());
  const file = await modelFile(server.url('a.ply'), {}).open();
  const checkUnpacked = vi.fn(file.checkUnpacked);
  await withInput({...file, checkUnpacked}, readRest);
  expect(checkUnpacked.mock.lastCall[0]).toBe(9 * 2 ** 20);
  expect(() => checkUnpacked(2 ** 30 + 1)).toThrow('a reply that the server compresses');
});

test('a .clusters file from a server that ignores ranges is held to the ratio too', async () => {
  const {
    'chunks.clusters': [claiming]
  } = await falseClusterFiles();
  // Its body and its manifest are said to be 200 MB long.
  for (const at of [16, 24, 36]) claiming.writeUInt32LE(2e8, at);
  claiming.writeUInt32LE(0, 40);
  claiming.writeInt32LE(CRC32.buf(claiming.subarray(0, 44)), 44);
  const how = {headers: {'content-encoding': 'gzip'}, ignoreRange: true};
  const server = await serveFiles({'a.clusters': gzipBomb(claiming, 100)}, () => how);
  onTestFinished(() => server.close());
  await expect(openClusters(server.url('a.clusters'))).rejects.toMatchObject({code: 'limit'});
});

test('gzip data that is cut short says so, and a file that is padded or gzipped twice is read', async () => {
  const packed = gzipSync(terrainPly(9));
  await expect(readText(packed.subarray(0, 200))).rejects.toThrow('gzip data is damaged or cut');
  await readText(Buffer.concat([packed, Buffer.alloc(512)]));
  expect((await readText(gzipSync(packed))).mesh.indices).toHaveLength(9 * 9 * 6);
});
