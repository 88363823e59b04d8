// Generated content for files, and ways to read all of it back.

import {buildClusters, tileCountOf, tileImage, writeClusters} from 'lumanari/clusters';
import {randomNumbers, terrain, texturedTorus} from '../clusters/meshes.ts';

export function build(source, options = {}) {
  return buildClusters(source, {workers: 0, ...options});
}

export function paint(width: number, height: number, texelAt: (x: number, y: number) => number[]) {
  const texels = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) texels.set(texelAt(x, y), (y * width + x) * 4);
  }
  return {width, height, texels};
}

/** Smooth waves with a little grain, like a photograph. */
export function photograph(width: number, height: number, alphaAt = (_x, _y) => 255) {
  const random = randomNumbers(3);
  return paint(width, height, (x, y) => [
    128 + 100 * Math.sin(x / 23) + 8 * random(),
    128 + 100 * Math.cos(y / 17) + 8 * random(),
    128 + 100 * Math.sin((x + y) / 31) + 8 * random(),
    alphaAt(x, y)
  ]);
}

export function translation(x: number, y: number, z: number): number[] {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
}

/** Two meshes of several pages, an exact image, and all that a model can say. */
export async function smallModel(seed = 1) {
  const meshes = [await build(texturedTorus(60, 40)), await build(terrain(70, seed))];
  const sampler = {subtype: 'image2D', image: 0, parameters: {wrapMode1: 'repeat'}};
  return {
    meshes,
    images: [tileImage({...photograph(140, 70), srgb: true})],
    materials: [
      {name: 'Glaze ❤', subtype: 'physicallyBased', parameters: {baseColor: sampler, metallic: 0}},
      {subtype: 'matte', parameters: {color: [0.2, 0.5, 0.1], doubleSided: false}}
    ],
    surfaces: [
      {name: 'Ring', mesh: 0, material: 0, parameters: {id: 7}},
      {mesh: 1, material: 1}
    ],
    instances: [
      {
        name: 'Far',
        surfaces: [0, 1],
        transforms: Float64Array.from(translation(6378137.001, 0, 0.1))
      },
      {surfaces: [0], transforms: Float64Array.from([1, 2].flatMap(x => translation(x, 0, 0)))}
    ],
    extras: {copyright: 'None'}
  };
}

function range(count: number): number[] {
  return [...Array(count).keys()];
}

export function readPages(mesh) {
  return range(mesh.pageCount).map(page => mesh.readPage(page));
}

export function readTiles(image) {
  return range(tileCountOf(image)).map(tile => image.readTile(tile));
}

/** A promise for each page and tile of an open file. */
export function readEverything({meshes, images}) {
  return [...meshes.flatMap(readPages), ...images.flatMap(readTiles)];
}

/** What `readEverything` is to give for some content whose images are kept exactly. */
export function everythingIn({meshes, images = []}) {
  const pages = meshes.flatMap(({pages, dependencies}) =>
    pages.map((words, page) => ({words, dependencies: dependencies[page]}))
  );
  return Promise.all([...pages, ...images.flatMap(readTiles)]);
}

/** Pages or tiles as text, which `expect` compares far faster than arrays. */
export function digest(item): string {
  const {buffer, byteOffset, byteLength} = item.words ?? item;
  return `${item.dependencies}:${Buffer.from(buffer, byteOffset, byteLength).toString('base64')}`;
}

export async function isWhole(file, content): Promise<boolean> {
  const [got, wanted] = [await Promise.all(readEverything(file)), await everythingIn(content)];
  return got.map(digest).join() === wanted.map(digest).join();
}

/** The parts of a file by their names. */
export async function writeParts(content, name: string, maxPartBytes: number) {
  const parts: Record<string, Uint8Array> = {};
  const sink = ({suffix}) => {
    const pieces = [];
    return new WritableStream({
      write: bytes => void pieces.push(bytes),
      close() {
        parts[name + suffix] = Buffer.concat(pieces);
      }
    });
  };
  await writeClusters(content, sink, {maxPartBytes});
  return parts;
}
