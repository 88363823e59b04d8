import {vec3} from '@math.gl/core';
import type {LightState, Vector3} from '../../../device/index.ts';
import {areAlike, merge, Words} from '../../gpu/index.ts';
import {lowParts} from '../view/view-buffer.ts';
import {FIRST_LIGHT, LEVELS, LIGHT_KINDS, PAGE_SIZE, SHADOW_GRID, SHADOW_LIGHT} from './layouts.ts';

/** A face of a cube spans 2 at distance 1, so on this level it is one page. */
const COARSEST_CUBE_LEVEL = Math.log2(2 / PAGE_SIZE);
/** 16k texels a face are level -13. A far light goes on to where floats no longer tell texels apart. */
const FINEST_CUBE_LEVEL = -18;
const CUBE_FACES = 6;
/** Four pages cover the scene, and a soft sun's filter reaches into those around them. */
const SUN_ROOTS = 16;
/** A panel in a quad's own plane casts no shadow, though rounding put it this share of its size before it. */
const QUAD_CLEARANCE = 2 ** -10;
/** A wider sun is filtered as if it were this wide, in radians from its centre. */
const WIDEST_SUN = 1.2;
const GRID_WORDS = LEVELS * SHADOW_GRID.words;

const KINDS: Partial<Record<LightState['kind'], (typeof LIGHT_KINDS)[number]>> = {
  directional: 'sun',
  point: 'sphere',
  spot: 'sphere',
  quad: 'quad'
};

/** All that a light's pages depend on. Its colour and a spot's aim are not among it. */
function poseOf({kind, position, direction, radius}: LightState): unknown[] {
  if (kind === 'directional') return [direction];
  return [KINDS[kind], position, radius, kind === 'quad' && direction];
}

/** As the GPU has them, so that the grids are those that it would find. */
function sunAxes(direction: Vector3) {
  const other = Math.abs(direction[1]) < 0.999 ? [0, 1, 0] : [1, 0, 0];
  const right = vec3.normalize([], vec3.cross([], direction as never, other));
  const up = vec3.cross([], right, direction as never);
  return {right: (right as number[]).map(Math.fround), up: (up as number[]).map(Math.fround)};
}

function gridAt(across: number, up: number, level: number) {
  const pageSide = 2 ** level * PAGE_SIZE;
  const x = across / pageSide;
  const y = up / pageSide;
  const page = [Math.floor(x), Math.floor(y)];
  return {page, offset: [(x - page[0]) * PAGE_SIZE, (y - page[1]) * PAGE_SIZE]};
}

function rowOf(light: LightState, id: number, origin = light.position) {
  const kind = KINDS[light.kind] ?? 'none';
  return {
    originHigh: origin,
    originLow: lowParts(origin),
    id,
    kind: LIGHT_KINDS.indexOf(kind),
    forward: light.direction,
    radius: light.radius,
    right: light.edge1.map(part => part / 2),
    up: light.edge2.map(part => part / 2),
    finestLevel: FINEST_CUBE_LEVEL,
    coarsestLevel: COARSEST_CUBE_LEVEL,
    clearance: light.radius * (kind === 'quad' ? QUAD_CLEARANCE : 1),
    grids: 0
  };
}

/** Words for an address of the shadow maps' buffer. */
export type Patch = [address: number, words: Uint32Array];

/** A world's lights as shadows see them. Each keeps its id, and so its pages, until it moves. */
export class ShadowLights {
  rows: readonly LightState[] = [];
  /** How many have maps. */
  castingCount = 0;
  /** The pages of all their coarsest levels. */
  rootCount = 0;
  #sunCount = 0;
  #ids: number[] = [];
  #lastId = 0;
  /** A row for each light, of which those of the suns are not used. */
  #words = new Words(0);

  /** Where their part of the buffer ends. */
  get end(): number {
    return this.#firstGrid + this.#sunCount * GRID_WORDS;
  }

  /** @param rows With the suns first. */
  update(rows: readonly LightState[]): void {
    const isAsBefore = (light: LightState, index: number) =>
      index < this.rows.length &&
      (light === this.rows[index] || areAlike(poseOf(light), poseOf(this.rows[index])));
    this.#ids = rows.map((light, index) =>
      isAsBefore(light, index) ? this.#ids[index] : ++this.#lastId
    );
    this.#words = this.#words.resized(rows.length * SHADOW_LIGHT.words);
    rows.forEach((light, index) => {
      if (light === this.rows[index]) return;
      SHADOW_LIGHT.write(this.#words, index * SHADOW_LIGHT.words, rowOf(light, this.#ids[index]));
    });
    this.rows = rows;
    this.#sunCount = rows.filter(({kind}) => kind === 'directional').length;
    this.castingCount = rows.filter(({kind}) => KINDS[kind]).length;
    this.rootCount = this.#sunCount * SUN_ROOTS + (this.castingCount - this.#sunCount) * CUBE_FACES;
  }

  /** The rows of all but the suns. */
  packLocal(): Patch {
    const first = this.#sunCount * SHADOW_LIGHT.words;
    return [FIRST_LIGHT + first, this.#words.u32.subarray(first)];
  }

  /** The rows and the grids of the suns, about a point near what is seen. */
  packSuns(origin: Vector3, sceneRadius: number): Patch[] {
    const coarsestLevel = Math.ceil(Math.log2((2 * sceneRadius) / PAGE_SIZE));
    const rows = this.rows.slice(0, this.#sunCount).map((light, index) =>
      merge(rowOf(light, this.#ids[index], origin), sunAxes(light.direction), {
        radius: Math.tan(Math.min(light.radius, WIDEST_SUN)),
        finestLevel: coarsestLevel - (LEVELS - 1),
        coarsestLevel,
        grids: this.#firstGrid + index * GRID_WORDS
      })
    );
    const grids = [];
    for (const {right, up} of rows) {
      const x = vec3.dot(right, origin as never);
      const y = vec3.dot(up, origin as never);
      for (let finer = 0; finer < LEVELS; finer++) grids.push(gridAt(x, y, coarsestLevel - finer));
    }
    return [
      [FIRST_LIGHT, SHADOW_LIGHT.pack(rows)],
      [this.#firstGrid, SHADOW_GRID.pack(grids)]
    ];
  }

  get #firstGrid(): number {
    return FIRST_LIGHT + this.rows.length * SHADOW_LIGHT.words;
  }
}
