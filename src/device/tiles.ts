// Divides a picture of any size into frames that a device can render.

import type {CameraState} from '../objects/camera.ts';
import type {ANARIFrame} from './frame.ts';
import type {Channel, FrameStatistics, GpuStatistics, MappedChannel} from './runtime.ts';

export interface TileOptions<Name extends Channel = Channel> {
  /** Of the whole picture, in pixels. */
  width: number;
  height: number;
  /** The longest side of a tile, before its margin. Lowered to what the device allows. Default 512. */
  tileSize?: number;
  /** Frames that each tile accumulates. Default 1. */
  frames?: number;
  /** Default `color`. */
  channel?: Name;
  /** Chooses which of the `count` tiles to render, by their places in the order. Unset, all. */
  select?: (index: number, count: number) => boolean;
  signal?: AbortSignal;
  /** Called with the share of the chosen tiles' pixels that is done. */
  onProgress?: (share: number) => void;
}

/** In pixels from the picture's top left. */
export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Tile<Name extends Channel = Channel> extends Rectangle, MappedChannel<Name> {
  /** Its place, row by row from 0, among the `count` tiles of the whole picture. */
  index: number;
  count: number;
  /** Of the tile's last frame, margin included. */
  statistics: FrameStatistics & GpuStatistics;
}

interface Tiling<Name extends Channel = Channel> extends TileOptions<Name> {
  tileSize: number;
  channel: Name;
  /** Of the whole picture. */
  camera: CameraState;
  /** Pixels that are rendered around a tile, for its filters to read. */
  margin: number;
  /** The longest side of a frame. */
  limit: number;
  newFrame(camera: CameraState, rendered: Rectangle): ANARIFrame;
}

/** Frames start at multiples of this, so that the cells of their image pyramids coincide. */
const ALIGNMENT = 64;

function* spansOf(length: number, {tileSize, margin, limit}: Tiling) {
  const most = length <= limit ? length : limit - 2 * margin - ALIGNMENT;
  if (most < 1) throw new Error(`A margin of ${margin} pixels leaves no room for a tile.`);
  const step = Math.min(tileSize, most);
  for (let start = 0; start < length; start += step) {
    const end = Math.min(start + step, length);
    // No margin passes the picture's edge, where filters must end as they do in a single frame.
    const from =
      margin > 0 ? Math.max(Math.floor((start - margin) / ALIGNMENT), 0) * ALIGNMENT : start;
    yield {start, length: end - start, from, span: Math.min(end + margin, length) - from};
  }
}

/** Row by row: what each tile keeps, and what is rendered for it. */
function* tilesOf(tiling: Tiling): Generator<{kept: Rectangle; rendered: Rectangle}> {
  for (const row of spansOf(tiling.height, tiling)) {
    for (const column of spansOf(tiling.width, tiling)) {
      yield {
        kept: {x: column.start, y: row.start, width: column.length, height: row.length},
        rendered: {x: column.from, y: row.from, width: column.span, height: row.span}
      };
    }
  }
}

function cameraOfTile({camera, ...whole}: Tiling, {x, y, width, height}: Rectangle): CameraState {
  const [left, bottom, right, top] = camera.imageRegion;
  const across = (column: number) => left + ((right - left) * column) / whole.width;
  const down = (row: number) => top - ((top - bottom) * row) / whole.height;
  return {...camera, imageRegion: [across(x), down(y + height), across(x + width), down(y)]};
}

/** The pixels of `kept`, out of those of `rendered`. */
function crop<Name extends Channel>(
  {data}: MappedChannel<Name>,
  rendered: Rectangle,
  kept: Rectangle
): MappedChannel<Name>['data'] {
  const components = data.length / (rendered.width * rendered.height);
  const rowLength = kept.width * components;
  const cropped = data.slice(0, rowLength * kept.height) as typeof data;
  for (let row = 0; row < kept.height; row++) {
    const start = ((kept.y - rendered.y + row) * rendered.width + kept.x - rendered.x) * components;
    cropped.set(data.subarray(start, start + rowLength), row * rowLength);
  }
  return cropped;
}

function areaOf({width, height}: Rectangle): number {
  return width * height;
}

export async function* renderTiles<Name extends Channel>(
  tiling: Tiling<Name>
): AsyncGenerator<Tile<Name>> {
  const {frames, signal, channel, select = () => true} = tiling;
  const tiles = Array.from(tilesOf(tiling), (tile, index) => ({...tile, index}));
  const count = tiles.length;
  const chosen = tiles.filter(({index}) => select(index, count));
  const pixels = chosen.reduce((sum, {kept}) => sum + areaOf(kept), 0);
  let pixelsDone = 0;
  const open: ANARIFrame[] = [];
  try {
    for (const {kept, rendered, index} of chosen) {
      // A new frame has no history of another tile.
      const frame = tiling.newFrame(cameraOfTile(tiling, rendered), rendered);
      open.push(frame);
      const onProgress = (share: number) =>
        tiling.onProgress?.((pixelsDone + share * areaOf(kept)) / pixels);
      await frame.settle({frames, signal, onProgress});
      // Only now, since a world that no frame shows loses its GPU memory.
      if (open.length > 1) open.shift()?.destroy();
      const data = crop(await frame.map(channel), rendered, kept);
      pixelsDone += areaOf(kept);
      yield {...kept, index, count, data, statistics: await frame.readStatistics()};
    }
  } finally {
    for (const frame of open) frame.destroy();
  }
}
