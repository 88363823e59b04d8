// Readers see one buffer: the coarsening, the lights, the grids of the suns, a directory of the
// resident pages, and their texels. What decides on the pages has buffers of its own.

import {orderedBitsWgsl} from '../../../wgsl/common/ordered-bits.ts';
import {shadowFilterWgsl} from '../../../wgsl/shadows/filter.ts';
import {shadowTapWgsl} from '../../../wgsl/shadows/lookup.ts';
import {shadowMapsWgsl, shadowReceiverWgsl, shadowTexelWgsl} from '../../../wgsl/shadows/maps.ts';
import {bind, constantsWgsl, Layout, loaderWgsl, type Source, structWgsl} from '../../gpu/index.ts';
import {shadingStructSource} from '../materials/source.ts';
import {viewSource} from '../view/view-buffer.ts';

/** Texels along a page's side, and the threads of the software rasteriser, which scan a column each. */
export const PAGE_SIZE = 64;
/** Of a sun's clipmap. A cube has fewer. */
export const LEVELS = 32;
export const SWEEP_TURNS = 16;
export const THREADS = 64;
export const FIRST_LIGHT = 4;
export const LIGHT_KINDS = ['none', 'sun', 'sphere', 'quad'] as const;

export const SHADOW_LIGHT = new Layout('ShadowLight', {
  /** A sun's follows the view, so that floats are finest where they are seen. */
  originHigh: 'vec3f',
  /** Another whenever the light's pages would be. Never 0. */
  id: 'u32',
  originLow: 'vec3f',
  kind: 'u32',
  forward: 'vec3f',
  /** Of a sun, at distance 1. */
  radius: 'f32',
  /** The other axes of a sun; half the sides of a quad. */
  right: 'vec3f',
  finestLevel: 'i32',
  up: 'vec3f',
  coarsestLevel: 'i32',
  /** What is nearer than this to its centre, or to its plane, casts no shadow. */
  clearance: 'f32',
  /** The address of a sun's `ShadowGrid` for each level, coarsest first. */
  grids: 'u32'
});

export const SHADOW_GRID = new Layout('ShadowGrid', {page: 'vec2u', offset: 'vec2f'});

/** A slot of the directory. */
export const SHADOW_ENTRY = new Layout('ShadowEntry', {
  fingerprint: 'u32',
  /** 0 if the page is not resident. */
  texels: 'u32',
  depthShift: 'f32'
});

export const SHADOW_SETTINGS = new Layout('ShadowSettings', {
  /** From the origin of the suns. */
  sceneCenter: 'vec3f',
  /** 0 where there are no shadows. */
  lightCount: 'u32',
  sceneHalfSize: 'vec3f',
  /** The near plane of the cubes. */
  nearest: 'f32',
  /** In pixels: how far the view may draw a surface from the true one. */
  viewError: 'f32',
  directory: 'u32',
  /** A power of two. */
  slotCount: 'u32',
  texels: 'u32',
  pageCount: 'u32',
  pageWords: 'u32',
  holdsAllRoots: 'u32',
  layerCount: 'u32',
  /** Counts the frames in which pages were chosen. */
  time: 'u32',
  changeCount: 'u32',
  hasFinerGeometry: 'u32',
  hasOtherMaterials: 'u32',
  /** See `PageSweep`. */
  sweepTurn: 'u32'
});

/** What a page of the pool holds. */
export const POOLED_PAGE = new Layout('PooledPage', {
  key: 'vec3u',
  /** 0 if nothing. */
  lightId: 'u32',
  /** Of its light, when it was drawn. */
  originHigh: 'vec3f',
  lastUsed: 'u32',
  originLow: 'vec3f',
  nearnessPerDepth: 'f32',
  /** Of a quad. */
  lightNormal: 'vec3f',
  clearance: 'f32',
  /** Whether it was drawn with less detail than it should have. */
  isProvisional: 'u32',
  /** Whether that was for want of room in the lists. */
  hasOverflowed: 'u32',
  /** Whether any of its casters is masked or sheer. */
  showsMaterials: 'u32'
});

/** A box in which casters have changed. */
export const CHANGE = new Layout('Change', {
  centerHigh: 'vec3f',
  centerLow: 'vec3f',
  halfSize: 'vec3f'
});

/** Counts of pages, cleared each frame. The lengths of the spare lists follow, then each rank's count. */
export const TALLIES = new Layout('Tallies', {
  requested: 'u32',
  resident: 'u32',
  missing: 'u32',
  redrawn: 'u32',
  /** Of the resident ones that an earlier frame drew coarse, for want of room in its lists. */
  overflowed: 'u32',
  /** By how many levels all shadows are coarser than they should be. */
  coarsening: 'u32'
});

/** In the order in which their pages are taken. */
export const SPARE_LISTS = ['empty', 'old', 'recent'];
const FIRST_RANK_TALLY = TALLIES.words + SPARE_LISTS.length;
export const TALLY_WORDS = FIRST_RANK_TALLY + LEVELS;
export const REQUEST_WORDS = 8;

export const shadowSettingsBindings = {shadowSettings: bind.uniform(SHADOW_SETTINGS)};

/** For every pass that reads shadows. */
export const shadowBindings = {...shadowSettingsBindings, shadowMaps: bind.read('array<vec4u>')};

/** Packs and unpacks texels. */
export const texelSource: Source = [
  constantsWgsl('SHADOW', {
    PAGE_SIZE,
    LEVELS,
    THREADS,
    SWEEP_TURNS,
    FIRST_LIGHT,
    COARSENING_WORD: 0,
    MAX_PROBES: 64
  }),
  orderedBitsWgsl,
  shadowTexelWgsl
];

/** Finds points in the maps. Needs `shadowBindings`. */
export const mapsSource: Source = [
  viewSource,
  texelSource,
  constantsWgsl('SHADOW_KIND', LIGHT_KINDS),
  [SHADOW_LIGHT, SHADOW_ENTRY].map(layout => loaderWgsl(layout, 'shadowMaps')),
  shadowMapsWgsl,
  shadowReceiverWgsl
];

export const tallySource: Source = [
  constantsWgsl('TALLY', TALLIES.offsets),
  constantsWgsl('SPARE', SPARE_LISTS),
  constantsWgsl('', {FIRST_SPARE_TALLY: TALLIES.words, FIRST_RANK_TALLY})
];

export const pagesBindings = {pages: bind.write('array<PooledPage>', structWgsl(POOLED_PAGE))};

/** Defines `shadowReceiverAt` and `unshadowedShare`. Needs a world's features. */
export const shadowSource: Source = [
  mapsSource,
  shadingStructSource,
  shadowTapWgsl,
  shadowFilterWgsl
];
