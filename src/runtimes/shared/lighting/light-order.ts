import type {LightState} from '../../../device/index.ts';
import {LIGHT_KINDS} from './layouts.ts';

/** A light's position, then its kind. */
const KEYS = 4;
const KIND = 3;

/** A list of lights that is divided in place, again and again, into the parts of a tree. */
export class LightOrder {
  /** Indices into the lights. */
  readonly members: Uint32Array;
  readonly #keys: Float64Array;
  readonly #spare: Uint32Array;

  /** Of the lights from `first` on. */
  constructor(lights: readonly LightState[], first: number) {
    this.members = new Uint32Array(lights.length - first);
    this.#spare = new Uint32Array(this.members.length);
    this.#keys = new Float64Array(lights.length * KEYS);
    for (let light = first; light < lights.length; light++) {
      const {position, kind} = lights[light];
      this.members[light - first] = light;
      for (let axis = 0; axis < 3; axis++) this.#keys[light * KEYS + axis] = position[axis];
      this.#keys[light * KEYS + KIND] = LIGHT_KINDS.indexOf(kind);
    }
  }

  /**
   * Parts kinds of light; then halves the longest side of their box, or else their number.
   *
   * @returns Where the second part starts.
   */
  split(start: number, end: number): number {
    const {members} = this;
    const keys = this.#keys;
    const kind = keys[members[start] * KEYS + KIND];
    const endOfKind = this.#divide(start, end, KIND, kind, kind + 1);
    if (endOfKind < end) return endOfKind;

    let longestAxis = 0;
    let longest = 0;
    let middle = 0;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = start; at < end; at++) {
        const key = keys[members[at] * KEYS + axis];
        if (key < low) low = key;
        if (key > high) high = key;
      }
      if (high - low <= longest) continue;
      longestAxis = axis;
      longest = high - low;
      middle = (low + high) / 2;
    }
    const endOfHalf = this.#divide(start, end, longestAxis, -Infinity, middle);
    return endOfHalf > start && endOfHalf < end ? endOfHalf : start + ((end - start) >> 1);
  }

  /** Puts first those whose key is from `low` to just under `high`, and keeps both parts in order. */
  #divide(start: number, end: number, key: number, low: number, high: number): number {
    const {members} = this;
    const spare = this.#spare;
    let next = start;
    let spareCount = 0;
    for (let at = start; at < end; at++) {
      const value = this.#keys[members[at] * KEYS + key];
      if (value >= low && value < high) members[next++] = members[at];
      else spare[spareCount++] = members[at];
    }
    for (let at = 0; at < spareCount; at++) members[next + at] = spare[at];
    return next;
  }
}
