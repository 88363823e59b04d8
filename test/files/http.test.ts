import {execFile} from 'node:child_process';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {encodeClusters, openClusters, tileCountOf} from 'lumanari/clusters';
import {afterEach, describe, expect, test, vi} from 'vitest';
import {randomNumbers} from '../clusters/meshes.ts';
import {serveFiles} from '../support/file-server.ts';
import {gate} from '../support/gate.ts';
import {programOf} from '../support/program.ts';
import {isWhole, readEverything, readPages, smallModel, writeParts} from './models.ts';

const content = await smallModel();
const bytes = await encodeClusters(content);
const QUICK = {retryDelay: 1};

let server;
afterEach(() => server.close());

async function open(behave?, options = {}, files = {'model.clusters': bytes}) {
  server = await serveFiles(files, behave);
  return openClusters(server.url('model.clusters'), {...QUICK, ...options});
}

/** Many tiles that are quick to make: each is one colour, which tells its number. */
function numberedImage(side: number) {
  const readTile = async tile => new Uint8Array(new Uint32Array(128 * 128).fill(tile).buffer);
  return {width: side, height: side, srgb: true, meanColor: [0, 0, 0, 0], readTile};
}

describe('on a good server', () => {
  test('opening takes two requests, with no header that needs a preflight', async () => {
    const file = await open(() => ({hideRange: true}));
    expect(server.requests.length).toBe(2);
    expect(server.bytesServed).toBeLessThan(2000);
    expect(await isWhole(file, content)).toBe(true);
    expect(server.bytesServed).toBeLessThan(bytes.length * 1.5);
    for (const {method, range, headers} of server.requests) {
      expect([method, Boolean(range), headers['if-range']]).toEqual(['GET', true, undefined]);
    }
  });

  test('neighbouring pages share a request', async () => {
    const bytes = await encodeClusters({meshes: [content.meshes[1]]});
    const {meshes} = await open(undefined, {}, {'model.clusters': bytes});
    expect((await Promise.all(readPages(meshes[0]))).length).toBeGreaterThan(3);
    expect(server.requests.length).toBe(3);
  });

  test('the directory of a large file loads in chunks, as they are needed', async () => {
    const image = numberedImage(4096);
    const large = await encodeClusters({meshes: [], images: [image]});
    const {images} = await open(undefined, {}, {'model.clusters': large});
    expect(server.bytesServed).toBeLessThan(tileCountOf(image) * 6);
    for (const tile of [1365, 0, 511, 512]) {
      expect(new Uint32Array((await images[0].readTile(tile)).buffer)[99]).toBe(tile);
    }
  });

  test('parts are found beside the first, with its query and headers, a few at a time', async () => {
    const parts = await writeParts(content, 'my model.clusters', 4000);
    const random = randomNumbers(1);
    server = await serveFiles(parts, () => ({delay: 1 + 10 * random()}));
    const options = {headers: {authorization: 'Bearer 1'}, maxRequests: 3};
    const file = await openClusters(server.url('my%20model.clusters?key=a%2Fb#top'), options);
    expect(await isWhole(file, content)).toBe(true);
    expect(new Set(server.requests.map(({path}) => path))).toEqual(new Set(Object.keys(parts)));
    for (const {query, headers} of server.requests) {
      expect([query, headers.authorization]).toEqual(['?key=a%2Fb', 'Bearer 1']);
    }
    expect(server.mostAtOnce).toBe(3);
  });

  test('an aborted read leaves its neighbour alone, and the last one hangs up', async () => {
    const {meshes} = await open();
    const held = gate();
    server.behave = () => ({delay: held.passed});
    const control = new AbortController();
    const dropped = meshes[1].readPage(2, control.signal);
    const kept = meshes[1].readPage(3);
    await vi.waitFor(() => expect(server.requests.length).toBe(3), 20_000);
    control.abort(new Error('Enough'));
    await expect(dropped).rejects.toThrow('Enough');
    held.open();
    expect((await kept).words).toEqual(content.meshes[1].pages[3]);

    server.behave = () => ({stallAfter: 10});
    const last = new AbortController();
    const stalled = meshes[1].readPage(2, last.signal);
    await vi.waitFor(() => expect(server.requests[3].bytes).toBe(10), 20_000);
    last.abort(new Error('Enough'));
    await expect(stalled).rejects.toThrow('Enough');
    await vi.waitFor(() => expect(server.requests[3].closed).toBe(true), 20_000);
  });
});

describe('on a bad server', () => {
  test.each([
    ['answers 503', {status: 503}],
    ['answers 429', {status: 429, headers: {'retry-after': '0'}}],
    ['hangs up', {drop: true}],
    ['cuts a body short', {cutAfter: 20}],
    ['sends less than it is asked', {rangeLimit: 20, hideRange: true}],
    ['stalls in a body', {stallAfter: 20}],
    ['never answers', {delay: new Promise(() => {})}]
  ])('reads go through when it sometimes %s', async (_, how) => {
    const behave = ({index}) => (index % 2 === 0 && index < 8 ? how : undefined);
    const file = await open(behave, {stallTimeout: 150, retries: 20});
    expect(await isWhole(file, content)).toBe(true);
  });

  test('a retry goes on from the bytes that came, for as long as some come', async () => {
    const file = await open(() => ({cutAfter: 3000}), {retries: 1});
    expect(await isWhole(file, content)).toBe(true);
    expect(server.bytesServed).toBeLessThan(bytes.length * 1.5);
  });

  test.each([
    [404, 'missing', 1],
    [403, 'unavailable', 1],
    [500, 'unavailable', 3]
  ])('status %i is "%s" after %i requests, with no secret', async (status, code, count) => {
    server = await serveFiles({}, () => ({status}));
    const opening = openClusters(server.url('model.clusters?secret'), {...QUICK, retries: 2});
    const error = await opening.catch(error => error);
    expect(error).toMatchObject({code, message: expect.stringContaining(`answered ${status}`)});
    expect(error.message).not.toContain('secret');
    expect(server.requests.length).toBe(count);
  });

  test('while the server is down, reads get one try each', async () => {
    const {meshes} = await open(undefined, {retries: 3});
    const requestsFor = async page => {
      const before = server.requests.length;
      await meshes[1].readPage(page).catch(() => {});
      return server.requests.length - before;
    };
    const down = () => ({status: 503});
    server.behave = down;
    expect([await requestsFor(1), await requestsFor(2), await requestsFor(3)]).toEqual([4, 4, 1]);
    server.behave = () => undefined;
    await meshes[1].readPage(1);
    server.behave = down;
    expect(await requestsFor(2)).toBe(4);
  });

  test('what failed can be read again later, the directory too', async () => {
    const large = await encodeClusters({meshes: [], images: [numberedImage(4096)]});
    const {images} = await open(undefined, {retries: 0}, {'model.clusters': large});
    server.behave = () => ({status: 502});
    await expect(images[0].readTile(1000)).rejects.toMatchObject({code: 'unavailable'});
    server.behave = () => undefined;
    expect((await images[0].readTile(1000))[0]).toBe(1000 % 256);
  });

  test.each([{}, {hideRange: true}, {ignoreRange: true}])(
    'a short file is truncated: %o',
    async how => {
      const file = await open(() => how, {}, {'model.clusters': bytes.subarray(0, -100)});
      const outcomes = await Promise.allSettled(readEverything(file));
      expect(outcomes.flatMap(({reason}) => reason?.code ?? [])).toEqual(['truncated']);
    }
  );

  test('a reply of 416 means that the file ends too soon, and is not tried again', async () => {
    const {meshes} = await open();
    server.behave = () => ({status: 416});
    server.requests.length = 0;
    await expect(meshes[1].readPage(1)).rejects.toMatchObject({code: 'truncated'});
    // The header is read after the page, to see whether the file was replaced.
    expect(server.requests.map(({range}) => range.start > 0)).toEqual([true, false]);
  });

  test.each(['bytes 5-52/99999', 'Bytes 5-52/*'])(
    'a range not asked for is refused: %s',
    async range => {
      const opening = open(() => ({headers: {'content-range': range}}));
      await expect(opening).rejects.toThrow('wrong range');
    }
  );

  test.each([Infinity, 9000])('a file that is replaced says so, in parts of %d', async size => {
    const {meshes} = await open(undefined, {}, await writeParts(content, 'model.clusters', size));
    const replacement = await writeParts(await smallModel(2), 'model.clusters', size);
    server.files = new Map(Object.entries(replacement));
    await expect(meshes[0].readPage(2)).rejects.toMatchObject({code: 'changed'});
  });
});

describe('on a server that ignores Range', () => {
  test('one download serves all reads, each as soon as its bytes are in', async () => {
    const rest = gate();
    const file = await open(() => ({
      ignoreRange: true,
      stallAfter: bytes.length >> 1,
      resume: rest.passed
    }));
    const last = file.meshes[1].readPage(file.meshes[1].pageCount - 1);
    expect((await file.meshes[0].readPage(1)).words).toEqual(content.meshes[0].pages[1]);
    expect(server.bytesServed).toBe(bytes.length >> 1);
    rest.open();
    await last;
    expect(await isWhole(file, content)).toBe(true);
    expect(server.requests.length).toBe(1);
  });

  test('a broken download starts again', async () => {
    const file = await open(({index}) => ({
      ignoreRange: true,
      cutAfter: [5000, 10, 30_000][index]
    }));
    expect(await isWhole(file, content)).toBe(true);
    expect(server.requests.length).toBe(4);
  });

  test('closing the file hangs up', async () => {
    const file = await open(() => ({ignoreRange: true, stallAfter: 5000}));
    const reading = file.meshes[1].readPage(3);
    file.close();
    await expect(reading).rejects.toThrow('is closed');
    await vi.waitFor(() => expect(server.requests[0].closed).toBe(true), 20_000);
  });

  test('a download that nobody reads does not keep Node from exiting', async () => {
    const half = {ignoreRange: true, stallAfter: bytes.length >> 1};
    server = await serveFiles({'model.clusters': bytes}, () => half);
    const program = await programOf(join(import.meta.dirname, 'open-and-exit.ts'));
    const {stdout} = await promisify(execFile)(process.execPath, [
      ...program,
      server.url('model.clusters')
    ]);
    expect(Number(stdout)).toBe(content.meshes[0].pages[1].length);
  });

  test('an idle download is hung up, and the next one runs to its end', async () => {
    const file = await open(({index}) => ({ignoreRange: true, stallAfter: [5000][index]}));
    await vi.waitFor(() => expect(server.requests[0].closed).toBe(true), 20_000);
    expect(await isWhole(file, content)).toBe(true);
    expect(server.requests.length).toBe(2);
  });

  test('parts work too', async () => {
    const parts = await writeParts(content, 'model.clusters', 20_000);
    expect(await isWhole(await open(() => ({ignoreRange: true}), {}, parts), content)).toBe(true);
  });
});
