// What a renderer needs of a model that arrives in pieces, wherever they come from.

import type {ClusterMesh} from './format.ts';

export interface LoadedPage {
  words: Uint32Array;
  /** The earlier pages that must be resident before this one may be. */
  dependencies: readonly number[];
}

/** A cluster mesh of which only the root page is at hand. */
export interface StreamedMesh extends Omit<ClusterMesh, 'pages' | 'dependencies'> {
  /** Of the full-detail mesh, in object space. */
  bounds: {min: [number, number, number]; max: [number, number, number]};
  /** At least 1. */
  pageCount: number;
  root: Uint32Array;
  /** Rejects, with the cause, if the page cannot be had or is damaged. */
  readPage(page: number, signal?: AbortSignal): Promise<LoadedPage>;
}

/** Pages to draw, all in memory or arriving as they are needed. */
export type PagedMesh = ClusterMesh | StreamedMesh;

/** Texels along the side of an image tile. */
export const TILE_SIZE = 128;

/**
 * An image and its mip levels, in tiles. Level n is `max(size >> n, 1)` texels along each side.
 * Tiles are numbered from the finest level to the coarsest, in rows; those at a level's right and
 * bottom edges are partly used. The levels of at most half a tile share the last one, side by side
 * along its top edge, largest first.
 */
export interface TiledImage {
  width: number;
  height: number;
  /** Whether the colour channels are sRGB-encoded. */
  srgb: boolean;
  /** RGBA bytes, to show until a tile has arrived. */
  meanColor: readonly number[];
  /** `TILE_SIZE` squared RGBA texels, in rows. Rejects as `readPage` does. */
  readTile(tile: number, signal?: AbortSignal): Promise<Uint8Array>;
}
