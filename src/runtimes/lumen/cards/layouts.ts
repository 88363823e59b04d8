// Cards and their texels lie in one buffer, with the host's tables after them. Another has the lists.

import {latticeWgsl} from '../../../wgsl/lumen/cards/lattice.ts';
import {cachedLightWgsl, lookupWgsl, readCardWgsl} from '../../../wgsl/lumen/cards/lookup.ts';
import {cardIndexWgsl, cardTexelWgsl} from '../../../wgsl/lumen/cards/storage.ts';
import {
  bind,
  constantsWgsl,
  Layout,
  loaderWgsl,
  packerWgsl,
  type Source,
  storerWgsl
} from '../../gpu/index.ts';
import {PATCH_SIDE, placementAttributeSource} from '../../shared/index.ts';
import {illuminationSource} from '../job.ts';
import {worldRaySource} from '../rays/layouts.ts';

export const CARD_TEXELS = PATCH_SIDE ** 2;

/** Which cell of which box a card shows, and from which side. */
const CARD_KEY = new Layout('CardKey', {
  /** A placement, or `SHARED_OWNER`. */
  owner: 'u32',
  cellX: 24,
  side: 3,
  level: 5,
  cellY: 24,
  slice: 6,
  cellZ: 24
});

/** A shared card sounds its cell. Then any card surveys its links, and is lit from then on. */
const TASKS = ['none', 'sound', 'survey', 'light'] as const;

/** Its versions are those of `CARD_POOL` when it last did what depends on them. */
const CARD_STATE = new Layout('CardState', {
  isLive: 1,
  /** In its first turn, in which its texels are still another card's. */
  isNew: 1,
  isLit: 1,
  hasMoved: 1,
  hasMaps: 1,
  lacksPages: 1,
  task: 2,
  urgency: 6,
  turnsSinceSurvey: 8,
  turns: 'u32',
  lastTurn: 'u32',
  lastUse: 'u32',
  /** Of its texels, when it was captured. */
  proportions: 'vec3f',
  /** Of its surface and material, or `sharedVersion`. */
  look: 'u32',
  /** A hash of its placement's transform. */
  pose: 'u32',
  lightVersion: 'u32',
  shapeVersion: 'u32',
  pageVersion: 16,
  tileVersion: 16
});

const CARD_TEXEL = new Layout('CardTexel', {
  /** 0 where the card shows nothing, or a hole. */
  height: 16,
  normal: 16,
  links: 'u32',
  albedo: 24,
  /** How far the true surface may be. */
  clearance: 8,
  emission: 'u32',
  direct: 'vec2u',
  indirect: 'vec2u'
});

/** The box is in the space that placements place. */
export const CARD_SURFACE = new Layout('CardSurface', {
  corner: 'vec3f',
  version: 'u32',
  size: 'vec3f'
});

export const CARD_MATERIAL = new Layout('CardMaterial', {version: 'u32'});

/** Placements that a new layout has kept together. */
export const CARD_MOVE = new Layout('CardMove', {first: 'u32', count: 'u32', destination: 'u32'});

export const CARD_POOL = new Layout('CardPool', {
  /** The cube of the shared cards, relative to the view. */
  sharedCorner: 'vec3f',
  sharedSide: 'f32',
  sharedVersion: 'u32',
  texelPerDistance: 'f32',
  /** Addresses in `cards`. There are moves only in a frame with a new layout. */
  surfaces: 'u32',
  materials: 'u32',
  moves: 'u32',
  moveCount: 'u32',
  /** Addresses in `cardLists`, which start with the requests. */
  uses: 'u32',
  free: 'u32',
  turns: 'u32',
  index: 'u32',
  indexMask: 'u32',
  turnCount: 'u32',
  raysPerTexel: 'u32',
  /** The frames for which a card outlasts its last use. */
  lifetime: 'u32',
  lightAge: 'u32',
  lightVersion: 'u32',
  /** Rises when anything moves, comes or goes. */
  shapeVersion: 'u32',
  pageVersion: 'u32',
  tileVersion: 'u32',
  isSettling: 'u32'
});

/** Cleared each frame. The number of cards at each urgency follows. */
export const CARD_TALLIES = new Layout('CardTallies', {
  live: 'u32',
  free: 'u32',
  asked: 'u32',
  turns: 'u32',
  tied: 'u32'
});

export const CARD_STRIDE = CARD_KEY.words + CARD_STATE.words + CARD_TEXELS * CARD_TEXEL.words;
export const REQUEST_SLOTS = 4096;
/** A flag, and a key. */
export const REQUEST_WORDS = 1 + CARD_KEY.words;

/** Beyond `illuminationBindings`. A lookup writes to the lists, so it needs a compute shader. */
export const cacheBindings = {
  cardPool: bind.uniform(CARD_POOL),
  cards: bind.read('array<vec4u>'),
  cardLists: bind.write('array<atomic<u32>>')
};

export const cardWriteBindings = {...cacheBindings, cards: bind.write('array<vec4u>')};

const texelSource: Source = [
  constantsWgsl('', {CARD_SIDE: PATCH_SIDE, CARD_TEXELS, CARD_STRIDE}),
  [CARD_KEY, CARD_STATE, CARD_TEXEL].map(layout => loaderWgsl(layout, 'cards')),
  illuminationSource,
  cardTexelWgsl
];

/** Needs only the binding `cards`, and those of the scene. */
export const texelWriteSource: Source = [
  texelSource,
  [CARD_STATE, CARD_TEXEL].map(layout => storerWgsl(layout, 'cards'))
];

/** Finds and places cards. */
export const cardSource: Source = [
  texelSource,
  constantsWgsl('', {REQUEST_SLOTS, REQUEST_WORDS}),
  constantsWgsl('TASK', TASKS),
  loaderWgsl(CARD_SURFACE, 'cards'),
  packerWgsl(CARD_KEY),
  worldRaySource,
  cardIndexWgsl,
  latticeWgsl
];

/** Reads the light of cards. */
export const lookupSource: Source = [cardSource, readCardWgsl, lookupWgsl];

/** Defines `cachedLightAt(view: View, hit: WorldHit) -> CachedLight`. Needs the scene's features. */
export const cacheSource: Source = [lookupSource, placementAttributeSource, cachedLightWgsl];
