import {selectCut} from '../clusters/decode.ts';
import type {ClusterMesh} from '../clusters/format.ts';
import type {TiledImage} from '../clusters/streamed.ts';
import type {Asset} from './container/arrange.ts';
import {type Block, blockOf} from './container/block.ts';
import type {ImageEntry, MeshEntry} from './manifest.ts';
import {encodePageBlock} from './page-block.ts';
import {tileCountOf} from './tile-order.ts';

export interface ImageOptions {
  /** Keeps every texel exactly. Default false. */
  lossless?: boolean;
  /** Of lossy colour, from 1 to 100. Default 90. */
  quality?: number;
}

/** Throws if the work is to stop. */
type Report = (done: number, total: number) => void;

export async function encodeMesh(
  mesh: ClusterMesh,
  report: Report
): Promise<Asset & {entry: MeshEntry}> {
  const {pages, dependencies, origin, step, depth, clusterCount, levelCount, triangleCount} = mesh;
  const bounds: MeshEntry['bounds'] = {
    min: [Infinity, Infinity, Infinity],
    max: [-Infinity, -Infinity, -Infinity]
  };
  for (const {boxMin, boxMax} of selectCut(mesh, () => true)) {
    for (let axis = 0; axis < 3; axis++) {
      bounds.min[axis] = Math.min(bounds.min[axis], origin[axis] + boxMin[axis] * step);
      bounds.max[axis] = Math.max(bounds.max[axis], origin[axis] + boxMax[axis] * step);
    }
  }
  const blocks: Block[] = [];
  for (let page = 1; page < pages.length; page++) {
    blocks.push(blockOf(encodePageBlock({words: pages[page], dependencies: dependencies[page]})));
    report(page + 1, pages.length);
  }
  const counts = {depth, clusterCount, levelCount, triangleCount, pageCount: pages.length};
  return {blocks, entry: {origin, step, bounds, ...counts, root: pages[0]}};
}

export async function encodeImage(
  image: TiledImage,
  _options: ImageOptions,
  report: Report,
  signal?: AbortSignal
): Promise<Asset & {entry: ImageEntry}> {
  const {width, height, srgb, meanColor} = image;
  const blocks: Block[] = [];
  const count = tileCountOf(image);
  for (let tile = 0; tile < count; tile++) {
    blocks.push(blockOf((await image.readTile(tile, signal)).slice()));
    report(tile + 1, count);
  }
  return {blocks, entry: {width, height, srgb, meanColor}};
}
