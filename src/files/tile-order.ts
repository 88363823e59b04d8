import {TILE_SIZE} from '../clusters/streamed.ts';

export function tileCountOf({width, height}: {width: number; height: number}): number {
  let count = 1;
  for (let level = 0; Math.max(width, height) >> level > TILE_SIZE / 2; level++) {
    const along = (size: number) => Math.ceil(Math.max(size >> level, 1) / TILE_SIZE);
    count += along(width) * along(height);
  }
  return count;
}
