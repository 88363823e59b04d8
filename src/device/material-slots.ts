import type {ANARIMaterial, MaterialMap} from '../objects/material.ts';
import type {ANARIObject} from '../objects/object.ts';

/** Gives each material of a world a slot that is its own for as long as any surface uses it. */
export class MaterialSlots {
  /** By slot; undefined where a slot is free. */
  readonly materials: (ANARIMaterial | undefined)[] = [];
  readonly #uses = new Map<ANARIObject, {slot: number; count: number}>();
  readonly #slotsOfSamplers = new Map<ANARIObject, Set<number>>();
  /** By slot, as they were when it last changed. */
  readonly #maps: (readonly MaterialMap[])[] = [];
  readonly #free: number[] = [];
  readonly #changed: number[] = [];

  isUsed(object: ANARIObject): boolean {
    return this.#uses.has(object) || this.#slotsOfSamplers.has(object);
  }

  /** Counts the slots of a material or sampler that has been committed as changed. */
  noteCommit(object: ANARIObject): void {
    const slot = this.#uses.get(object)?.slot;
    if (slot !== undefined) this.#changed.push(slot);
    for (const user of this.#slotsOfSamplers.get(object) ?? []) this.#changed.push(user);
  }

  acquire(material: ANARIMaterial): number {
    const use = this.#uses.get(material) ?? {slot: this.#fill(material), count: 0};
    this.#uses.set(material, use);
    use.count++;
    return use.slot;
  }

  release(slot: number): void {
    const material = this.materials[slot] as ANARIMaterial;
    const use = this.#uses.get(material);
    if (!use || --use.count > 0) return;
    this.#uses.delete(material);
    this.materials[slot] = undefined;
    this.#free.push(slot);
    this.#changed.push(slot);
    while (this.materials.length > 0 && !this.materials.at(-1)) this.materials.pop();
  }

  /** The slots that were filled, freed or committed to since the last call. */
  takeChanged(): number[] {
    for (const slot of this.#changed) this.#followSamplers(slot);
    return this.#changed.splice(0);
  }

  #followSamplers(slot: number): void {
    const users = this.#slotsOfSamplers;
    const maps = this.materials[slot]?.state.maps ?? [];
    if (maps === this.#maps[slot]) return;
    for (const {sampler} of this.#maps[slot] ?? []) {
      const slots = users.get(sampler);
      if (slots?.delete(slot) && slots.size === 0) users.delete(sampler);
    }
    for (const {sampler} of maps) users.set(sampler, (users.get(sampler) ?? new Set()).add(slot));
    this.#maps[slot] = maps;
  }

  #fill(material: ANARIMaterial): number {
    let slot = this.#free.pop();
    // The list may have shrunk past a free slot.
    while (slot !== undefined && slot >= this.materials.length) slot = this.#free.pop();
    slot ??= this.materials.length;
    this.materials[slot] = material;
    this.#changed.push(slot);
    return slot;
  }
}
