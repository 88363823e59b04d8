import CRC32 from 'crc-32';
import {
  ClusterFileError,
  encodeClusters,
  isClusterFile,
  openClusters,
  writeClusters
} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {meshOf, moved, randomNumbers, terrain, torus} from '../clusters/meshes.ts';
import {
  build,
  digest,
  everythingIn,
  isWhole,
  readEverything,
  smallModel,
  translation,
  writeParts
} from './models.ts';

const content = await smallModel();
const bytes = await encodeClusters(content);

function failure(code: string, message: string | RegExp = '') {
  return {name: 'ClusterFileError', code, message: expect.stringMatching(message)};
}

describe('a file gives back what went in', () => {
  const padded = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  test.each([
    ['bytes', bytes],
    ['an ArrayBuffer', bytes.buffer],
    ['a Buffer at an odd offset', padded],
    ['a Blob', new Blob([bytes])],
    ['a blob: URL', URL.createObjectURL(new Blob([bytes]))],
    ['a source of its own', {read: async (at, length) => bytes.slice(at, at + length)}]
  ])('from %s', async (_, source) => {
    const file = await openClusters(source);
    const {materials, surfaces, instances, extras} = content;
    expect(file).toMatchObject({materials, surfaces, instances, extras});
    expect(await isWhole(file, content)).toBe(true);
  });

  test('with the counts and the full-detail bounds of its meshes', async () => {
    const mesh = await build(moved(terrain(30), 64, [4e6, 0, -128]));
    const [streamed] = (await openClusters(await encodeClusters({meshes: [mesh]}))).meshes;
    const {pages, dependencies: _, ...counts} = mesh;
    expect(streamed).toMatchObject({...counts, pageCount: pages.length, root: pages[0]});
    const {min, max} = streamed.bounds;
    expect([min[0], max[0], min[2], max[2]]).toEqual([4e6, 4e6 + 64, -128, -64]);
  });

  test('with many placements, to the last bit', async () => {
    const transforms = Float64Array.from({length: 16 * 300}, randomNumbers(1)).map(Math.log);
    const instances = [0, 1, 299].map((count, index) => {
      return {
        surfaces: [0],
        transforms: transforms.subarray(16 * index, 16 * count + 16 * index).slice(0, 16 * 298)
      };
    });
    const file = await openClusters(await encodeClusters({...content, instances}));
    expect(file.instances).toEqual(instances);
  });

  test('and the same bytes each time, with or without workers', async () => {
    const mesh = await build(terrain(230));
    expect(mesh.pages.length).toBeGreaterThan(17);
    const alone = await encodeClusters({meshes: [mesh]}, {workers: 0});
    const onFallback = message => expect.fail(message);
    const shared = await encodeClusters({meshes: [mesh]}, {workers: 1, onFallback});
    expect(Buffer.compare(alone, shared)).toBe(0);
  });
});

describe('the writer', () => {
  test('places each mesh once when there is no model', async () => {
    const file = await openClusters(await encodeClusters({meshes: content.meshes}));
    expect(file.materials).toEqual([{subtype: 'matte'}]);
    expect(file.surfaces.map(({mesh}) => mesh)).toEqual([0, 1]);
    const transforms = Float64Array.from(translation(0, 0, 0));
    expect(file.instances).toEqual([{surfaces: [0, 1], transforms}]);
  });

  test('writes a file with nothing in it', async () => {
    const file = await openClusters(await encodeClusters({meshes: []}));
    expect([file.meshes, file.images, file.surfaces]).toEqual([[], [], []]);
  });

  test('takes meshes from a generator, and leaves out empty ones with their surfaces', async () => {
    const surfaces = [];
    async function* meshes() {
      for (const [name, source] of [
        ['line', meshOf([0, 0, 0, 1, 1, 1, 1, 1, 1])],
        ['ring', torus(8, 6)]
      ]) {
        surfaces.push({name, mesh: surfaces.length, material: 0});
        yield await build(source);
      }
    }
    const file = await openClusters(await encodeClusters({meshes: meshes(), surfaces}));
    expect(file.meshes.map(({triangleCount}) => triangleCount)).toEqual([96]);
    expect(file.surfaces).toEqual([{name: 'ring', mesh: 0, material: 0}]);
    expect(file.instances[0].surfaces).toEqual([0]);
  });

  test('stores typed arrays among parameters as lists', async () => {
    const materials = [
      {subtype: 'matte', parameters: {color: Float32Array.of(0.5, 1, 0), ior: undefined}}
    ];
    const file = await openClusters(await encodeClusters({meshes: [], materials}));
    expect(file.materials).toStrictEqual([{subtype: 'matte', parameters: {color: [0.5, 1, 0]}}]);
  });

  test.each([
    ['Surface 0 refers to mesh 5', {surfaces: [{mesh: 5, material: 0}]}],
    ['Material 0 refers to image 0', {images: []}],
    ['16 finite numbers', {instances: [{surfaces: [], transforms: new Float64Array(15)}]}],
    [
      'materials.1.parameters.ior',
      {materials: [{subtype: 'a'}, {subtype: 'b', parameters: {ior: NaN}}]}
    ],
    ['at most 262144 texels', {images: [{...content.images[0], width: 270_000}]}],
    ['"quality" must be', {images: [{...content.images[0], quality: 0.9}]}]
  ])('refuses bad content: %s', async (message, change) => {
    await expect(encodeClusters({...content, ...change})).rejects.toThrow(message);
  });

  test('reports each stage to its end', async () => {
    const last = new Map();
    const onProgress = ({stage, index, done, total}) => last.set(`${stage} ${index}`, done / total);
    await encodeClusters(content, {onProgress});
    expect([...last]).toEqual(['mesh 0', 'mesh 1', 'image 0', 'write 0'].map(key => [key, 1]));
  });

  test.each(['mesh', 'image', 'write'])('stops when aborted in the %s stage', async when => {
    const control = new AbortController();
    const events = [];
    const sink = () =>
      new WritableStream({
        close: () => void events.push('close'),
        abort: () => void events.push('abort')
      });
    const onProgress = ({stage}) => stage === when && control.abort(new Error('Enough'));
    const writing = writeClusters(content, sink, {signal: control.signal, onProgress});
    await expect(writing).rejects.toThrow('Enough');
    expect(events).toEqual(when === 'write' ? ['abort'] : []);
  });
});

describe('parts', async () => {
  const parts = Object.values(await writeParts(content, 'model.clusters', 9000));

  test('keep to their size, and open as a list in any order', async () => {
    expect(parts.length).toBeGreaterThan(5);
    expect(Math.max(...parts.map(({length}) => length))).toBe(9000);
    const file = await openClusters(parts.map(part => new Blob([part])).reverse());
    expect(await isWhole(file, content)).toBe(true);
  });

  test('must all be there, and of one file', async () => {
    const others = Object.values(await writeParts(await smallModel(2), 'model.clusters', 9000));
    await expect(openClusters(parts[0])).rejects.toMatchObject(failure('missing', 'as a list'));
    await expect(openClusters(parts[2])).rejects.toMatchObject(failure('format', 'is part 2'));
    const mixed = [...parts.slice(0, -1), others.at(-1)];
    await expect(openClusters(mixed)).rejects.toMatchObject(failure('format', 'different'));
  });

  test('cannot be tiny', async () => {
    await expect(writeParts(content, 'model.clusters', 100)).rejects.toThrow('1024 or more');
  });
});

describe('a damaged file', async () => {
  const small = {...content, meshes: [await build(torus(30, 20)), await build(terrain(12))]};
  const sound = await encodeClusters(small);
  const expected = (await everythingIn(small)).map(digest);

  /** The codes of its errors. Whatever does not fail must be right. */
  async function errorsOf(damaged: Uint8Array): Promise<string[]> {
    const outcomes = await openClusters(damaged).then(
      file => Promise.allSettled(readEverything(file)),
      reason => [{reason}]
    );
    for (const [index, {value, reason}] of outcomes.entries()) {
      if (reason) expect(reason).toBeInstanceOf(ClusterFileError);
      else expect(digest(value) === expected[index]).toBe(true);
    }
    return outcomes.flatMap(({reason}) => reason?.code ?? []);
  }

  /** All of the header, then places that thin out towards the end. */
  function places(seed: number): number[] {
    const random = randomNumbers(seed);
    const later = Array.from({length: 70}, () => Math.floor(random() ** 3 * sound.length));
    return [...Array(48).keys(), ...later, sound.length - 1];
  }

  test('fails wherever a bit is flipped, and gives nothing wrong', async () => {
    for (const at of places(1)) {
      const damaged = sound.slice();
      damaged[at] ^= 1 << (at % 8);
      const [code] = await errorsOf(damaged);
      expect(at < 8 ? ['format'] : at < 12 ? ['version', 'corrupt'] : ['corrupt']).toContain(code);
    }
  });

  test('fails wherever it is cut off, and gives nothing wrong', async () => {
    for (const length of places(2)) {
      const codes = new Set(await errorsOf(sound.subarray(0, length)));
      expect([...codes]).toEqual([length < 8 ? 'format' : 'truncated']);
    }
  });

  test('names the page or tile, and keeps its coarse data', async () => {
    const file = await openClusters(bytes.subarray(0, bytes.length * 0.7));
    const {pageCount, readPage} = file.meshes[1];
    const message = `page ${pageCount - 1} of mesh 1 is cut off`;
    await expect(readPage(pageCount - 1)).rejects.toMatchObject(failure('truncated', message));
    expect((await readPage(1)).words).toEqual(content.meshes[1].pages[1]);
  });
});

describe('opening', () => {
  function withHeader(at: number, value: number): Uint8Array {
    const changed = Buffer.from(bytes);
    changed.writeUInt32LE(value, at);
    changed.writeInt32LE(CRC32.buf(changed.subarray(0, 44)), 44);
    return changed;
  }

  test.each([
    ['version', 'version 3 .* Update lumanari', withHeader(8, 3)],
    ['limit', 'bytes of manifest', withHeader(36, 2 ** 31)],
    ['corrupt', 'disagrees with the directory', withHeader(40, 1)],
    ['format', 'it is empty', new Uint8Array(0)],
    ['format', 'a web page', Buffer.from('<!doctype html><title>Not found</title>')],
    ['format', 'Git LFS', Buffer.from('version https://git-lfs.github.com/spec/v1\n')]
  ])('explains a failure: %s, %s', async (code, message, source) => {
    await expect(openClusters(source)).rejects.toMatchObject(failure(code, message));
  });

  test('knows a file by its first bytes, and a source by its type', async () => {
    expect([bytes.subarray(0, 8), bytes.subarray(1)].map(isClusterFile)).toEqual([true, false]);
    await expect(openClusters(42)).rejects.toThrow('must be bytes, a Blob');
  });

  test('refuses pages and tiles that do not exist', async () => {
    const {meshes, images} = await openClusters(bytes);
    await expect(meshes[0].readPage(meshes[0].pageCount)).rejects.toThrow(RangeError);
    await expect(images[0].readTile(-1)).rejects.toThrow(RangeError);
  });

  test('can be aborted, and closing stops reads, even of a source that never answers', async () => {
    let isStuck = true;
    let closeCount = 0;
    const read = async (at, length) =>
      isStuck ? new Promise(() => {}) : bytes.slice(at, at + length);
    const source = {read, close: () => closeCount++};
    const control = new AbortController();
    const opening = openClusters(source, {signal: control.signal});
    control.abort(new Error('Enough'));
    await expect(opening).rejects.toThrow('Enough');
    expect(closeCount).toBe(1);

    isStuck = false;
    const file = await openClusters(source);
    isStuck = true;
    const reading = file.meshes[0].readPage(1);
    file.close();
    file.close();
    await expect(reading).rejects.toThrow('is closed');
    await expect(file.images[0].readTile(0)).rejects.toThrow('is closed');
    expect(closeCount).toBe(2);
  });
});
