import type {Buffer} from '@luma.gl/core';
import {areAlike, type Gpu, roundUp, WORD_BYTES} from '../../gpu/index.ts';
import {VIEW} from '../view/view-buffer.ts';
import {PAGE_SIZE, POOLED_PAGE, REQUEST_WORDS, SHADOW_ENTRY, SPARE_LISTS} from './layouts.ts';
import type {ShadowLights} from './shadow-lights.ts';

/** What one light needs in most views: oblique surfaces take several texels a pixel. */
const TEXELS_PER_PIXEL = 6;
/** For the coarse levels, which take a few pages each however small the frame. */
const EXTRA_PAGES = 96;
/** The table of requests stays sparse even when several pools' worth are asked for. */
const SLOTS_PER_PAGE = 8;
const MAX_SLOTS = 1 << 18;
/** A view's index has 16 bits. */
const MAX_PAGES = 0xffff;
const ROOT_STEP = 16;
const SHEER_PLANES = 2;

export interface PoolNeeds {
  pixelCount: number;
  lights: ShadowLights;
  hasSheerCasters: boolean;
  budgetBytes: number;
  /** The most pages that a frame has been seen to ask for. */
  mostRequested: number;
}

/** Sizes, and word addresses in the buffer that readers see. */
export interface PoolShape {
  directory: number;
  slotCount: number;
  texels: number;
  pageCount: number;
  pageWords: number;
}

function powerOfTwoAbove(value: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(value, 1)));
}

/** Sizes go in steps, since a pool of another shape starts empty. */
export function shapeOfPool(gpu: Gpu, needs: PoolNeeds): PoolShape {
  const {pixelCount, lights, hasSheerCasters, budgetBytes, mostRequested} = needs;
  const pageWords = PAGE_SIZE ** 2 * (hasSheerCasters ? 1 + SHEER_PLANES : 1);
  const perLight = (pixelCount * TEXELS_PER_PIXEL) / PAGE_SIZE ** 2 + EXTRA_PAGES;
  const roots = powerOfTwoAbove(lights.rootCount);
  const expected = perLight * Math.sqrt(powerOfTwoAbove(lights.castingCount)) + 2 * roots;
  const wanted = powerOfTwoAbove(Math.max(expected, mostRequested));

  const directory = powerOfTwoAbove(Math.max(lights.end, 1024));
  const slotCount = Math.max(Math.min(wanted * SLOTS_PER_PAGE, MAX_SLOTS), 2 * roots);
  const texels = directory + slotCount * SHADOW_ENTRY.words;
  const pagesIn = (bytes: number) => Math.floor((bytes / WORD_BYTES - texels) / pageWords);
  // The coarsest pages lie past the budget if need be: without them, shadows would go missing.
  const allowed = Math.max(pagesIn(budgetBytes), roundUp(lights.rootCount, ROOT_STEP));
  const pageCount = Math.min(wanted, allowed, pagesIn(gpu.largestBinding), MAX_PAGES);
  return {directory, slotCount, texels, pageCount, pageWords};
}

/** The pages of one frame's shadow maps, and the buffers that manage them. */
export class ShadowPool {
  readonly shape: PoolShape;
  readonly buffers: Record<'shadowMaps' | 'requests' | 'pages' | 'spare' | 'views', Buffer>;

  constructor(gpu: Gpu, shape: PoolShape) {
    const {slotCount, texels, pageCount, pageWords} = shape;
    const create = (label: string, words: number) => gpu.createBuffer(label, words * WORD_BYTES);
    this.shape = shape;
    this.buffers = {
      shadowMaps: create('shadow maps', texels + pageCount * pageWords),
      requests: create('shadow requests', slotCount * REQUEST_WORDS),
      pages: create('shadow pages', pageCount * POOLED_PAGE.words),
      spare: create('spare shadow pages', pageCount * SPARE_LISTS.length),
      views: create('views of shadow pages', pageCount * VIEW.words)
    };
  }

  has(shape: PoolShape): boolean {
    return areAlike(Object.values(shape), Object.values(this.shape));
  }

  destroy(): void {
    for (const buffer of Object.values(this.buffers)) buffer.destroy();
  }
}
