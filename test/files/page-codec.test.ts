import fc from 'fast-check';
import {decodeCluster, encodeClusters, PAGE_WORDS} from 'lumanari/clusters';
import {describe, expect, test} from 'vitest';
import {withSmoothNormals} from '../../examples/scenes/meshes.ts';
import {encodeCluster} from '../../src/clusters/encode-cluster.ts';
import {RECORD, STREAMS} from '../../src/clusters/format.ts';
import {roundUp, Words} from '../../src/clusters/layout.ts';
import {readChannels, writeChannels} from '../../src/clusters/page-codec/channels.ts';
import {decodePages, encodePages} from '../../src/clusters/page-codec/index.ts';
import {boxOfRows} from '../../src/clusters/volumes.ts';
import * as browserDeflate from '../../src/platform/browser/deflate.ts';
import * as nodeDeflate from '../../src/platform/node/deflate.ts';
import {
  flatShaded,
  meshOf,
  moved,
  randomNumbers,
  scatteredTetrahedra,
  shuffled,
  soup,
  terrain,
  texturedTorus,
  torus
} from '../clusters/meshes.ts';
import {build, digest} from './models.ts';

function pagesOf({pages, dependencies}) {
  const pageCount = pages.length;
  return pages.map((words, page) => ({words, dependencies: dependencies[page], page, pageCount}));
}

function roundTrip(pages) {
  return decodePages(Buffer.concat(encodePages(pages)), pages);
}

function withAllStreams(mesh) {
  const random = randomNumbers(5);
  const fill = (size, scale) =>
    Float32Array.from({length: (mesh.positions.length / 3) * size}, () => (random() - 0.3) * scale);
  return {...withSmoothNormals(mesh), tangents: fill(4, 1), uv1: fill(2, 5000), colors: fill(4, 9)};
}

describe('built meshes come back word for word', () => {
  test.each([
    ['one triangle', meshOf([0, 0, 0, 1, 0, 0, 0, 1, 0]), {}],
    ['a torus with seams', withSmoothNormals(texturedTorus(90, 50)), {primitiveIds: false}],
    ['every stream', withAllStreams(texturedTorus(40, 30)), {vertexIds: true}],
    ['flat shading', flatShaded(torus(30, 20)), {}],
    ['a shuffled terrain far away', moved(shuffled(terrain(50), 2), 1e3, [6e6, -3e6, 0]), {}],
    ['a coarse grid', terrain(60), {positionPrecision: 1 / 64}],
    ['the finest grid', terrain(20), {positionPrecision: 1e-30}],
    ['loose parts', scatteredTetrahedra(400), {}],
    ['a soup that is no manifold', soup(1500, 4, 40), {}]
  ])('%s', async (_, source, options) => {
    const pages = pagesOf(await build(source, options));
    expect(pages.length).toBeGreaterThan(0);
    expect(pages.map(page => digest(roundTrip([page])[0]))).toEqual(pages.map(digest));
    expect(roundTrip(pages).map(digest)).toEqual(pages.map(digest));
  });
});

/** A block of clusters with any indices at all, over vertices that often repeat. */
function randomPage(seed: number, mask: number, bits: number, vertexLimit: number) {
  const random = randomNumbers(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  let stride = 3;
  const streams = STREAMS.slice(0, -1)
    .filter((_, bit) => mask & (1 << bit))
    .map(({name, components}) => {
      stride += components;
      return {name, components, column: stride - components, step: 2 ** -below(20)};
    });
  const data = Int32Array.from({length: 150 * stride}, () => below(2 ** bits) - 2 ** (bits - 1));
  const page = new Words(PAGE_WORDS);
  const clusterCount = 1 + below(5);
  let end = clusterCount * RECORD.words;
  for (let at = 0; at < clusterCount * RECORD.words; at += RECORD.words) {
    const vertices = Uint32Array.from({length: 1 + below(vertexLimit)}, () => below(150));
    const primitives = Uint32Array.from({length: 1 + below(128)}, () => below(2 ** bits));
    const triangles = Uint8Array.from({length: 3 * primitives.length}, () =>
      below(vertices.length)
    );
    const box = boxOfRows(data, stride, vertices);
    const cluster = {vertices, triangles, primitives, box};
    const encoded = encodeCluster(cluster, {data, stride, streams}, mask >= 64, page, end);
    RECORD.write(page, at, {
      ...encoded,
      boxMin: box,
      boxMax: box.slice(3),
      page: 1 + below(2),
      offset: end - at,
      lodSphere: [below(2), 0.1, -5, 3],
      error: below(2),
      step: 1,
      count: primitives.length,
      vertexCount: vertices.length,
      level: below(2)
    });
    end = encoded.end;
  }
  return {words: page.u32.slice(0, roundUp(end, 4)), dependencies: [0], page: 1, pageCount: 3};
}

test('any clusters come back word for word', () => {
  const upTo = (min, max) => fc.integer({min, max});
  const property = fc.property(fc.nat(), upTo(0, 127), upTo(1, 31), upTo(1, 128), (...values) => {
    const page = randomPage(...values);
    expect(digest(roundTrip([page])[0])).toBe(digest(page));
  });
  fc.assert(property, {seed: 1, numRuns: 400});
});

test('a channel keeps any integer, whatever was predicted', () => {
  const property = fc.property(fc.array(fc.tuple(fc.integer(), fc.integer())), pairs => {
    const code = ({normal}) => pairs.map(([value, predicted]) => normal.near(value, predicted));
    const values = readChannels(Buffer.concat(writeChannels(code)), code);
    expect(values).toEqual(pairs.map(([value]) => value));
  });
  fc.assert(property, {seed: 2});
});

test('Node and browsers read what the other has compressed', async () => {
  const runs = encodePages(pagesOf(await build(terrain(40)))).filter(run => run.length > 0);
  const plain = Buffer.concat(runs);
  for (const writer of [nodeDeflate, browserDeflate]) {
    const packed = Buffer.concat(writer.deflateRuns(runs));
    expect(packed.length).toBeLessThan(plain.length);
    for (const reader of [nodeDeflate, browserDeflate]) {
      expect(plain.equals(reader.inflate(packed, plain.length))).toBe(true);
    }
  }
});

test('a scanned surface takes under 8 bytes a triangle with normals, and 11 with UVs too', async () => {
  const {uv0, ...smooth} = withSmoothNormals(texturedTorus(200, 100));
  const random = randomNumbers(1);
  // Edges are about 0.03 long, so the grid has 16 steps along one, as a scan's has.
  const positions = smooth.positions.map(value => value + 0.01 * random());
  const options = {primitiveIds: false, positionPrecision: 2 ** -9};
  const bytesEach = async source => {
    const bytes = await encodeClusters({meshes: [await build(source, options)]});
    return bytes.length / (source.indices.length / 3);
  };
  expect(await bytesEach({...smooth, positions})).toBeLessThan(8);
  expect(await bytesEach({...smooth, positions, uv0})).toBeLessThan(11);
});

describe('pages that make no sense', async () => {
  const mesh = await build(withSmoothNormals(texturedTorus(14, 10)));
  const [root, page] = pagesOf(mesh);
  const changed = (original, word, value) => {
    const words = original.words.slice();
    words[word] = value;
    return {...original, words};
  };
  const {offsets} = RECORD;

  test.each([
    ['a link to page 99', changed(root, RECORD.words + offsets.page, 99)],
    ['children are not records', changed(root, RECORD.words + offsets.offset, PAGE_WORDS)],
    ['children are not records', changed(page, offsets.offset, 0)],
    ['a length of NaN', changed(root, offsets.error, 0x7fc00000)],
    ['a layout that the builder does not make', changed(root, offsets.boxMax, 1 << 30)],
    ['not on an earlier page', {...page, dependencies: [1]}],
    ['no root', {...page, page: 0, dependencies: [], pageCount: 2}]
  ])('are not written: %s', (message, bad) => {
    expect(() => encodePages([bad])).toThrow(message);
  });

  test('are not read in the place of another', () => {
    const bytes = Buffer.concat(encodePages([root]));
    expect(() => decodePages(bytes, [{page: 0, pageCount: 1}])).toThrow('a link to page 1');
    expect(() => decodePages(bytes.subarray(0, -1), [root])).toThrow('too few bytes');
    expect(() => decodePages(Buffer.concat([bytes, bytes]), [root])).toThrow('left over');
  });

  test('never come out of damaged bytes, even with no checksum', () => {
    const bytes = Buffer.concat(encodePages([page]));
    const random = randomNumbers(9);
    const outcomes = {refused: 0, sound: 0};
    const checkRecords = (words, first, count) => {
      for (let offset = first; offset < first + count * RECORD.words; offset += RECORD.words) {
        const record = {...RECORD.read(new Words(words), offset), home: {page: 0, offset}};
        expect(record.page).toBeLessThan(page.pageCount);
        if (record.vertexCount === 0) checkRecords(words, record.offset, record.count);
        else {
          const {indices, positions} = decodeCluster({...mesh, pages: [words]}, record);
          expect(Math.max(...indices)).toBeLessThan(record.vertexCount);
          expect(positions.every(Number.isFinite)).toBe(true);
        }
      }
    };
    const topCount = RECORD.read(new Words(root.words), RECORD.words).count;
    for (let trial = 0; trial < 600; trial++) {
      const damaged = Uint8Array.from(bytes);
      damaged[Math.floor(random() ** 2 * bytes.length)] = random() * 256;
      let words;
      try {
        [{words}] = decodePages(damaged, [page]);
      } catch (error) {
        expect(error.message).toMatch(/^The page has /);
        outcomes.refused++;
        continue;
      }
      checkRecords(words, 0, topCount);
      outcomes.sound++;
    }
    expect(outcomes.refused).toBeGreaterThan(50);
    expect(outcomes.sound).toBeGreaterThan(50);
    expect(digest(decodePages(bytes, [page])[0])).toBe(digest(page));
  });
});
