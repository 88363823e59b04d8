import type {ANARIMaterial} from '../objects/material.ts';
import type {ANARIObject} from '../objects/object.ts';

/** Gives each material of a world a slot that is its own for as long as any surface uses it. */
export class MaterialSlots {
  /** By slot; undefined where a slot is free. */
  readonly materials: (ANARIMaterial | undefined)[] = [];
  readonly #uses = new Map<ANARIObject, {slot: number; count: number}>();
  readonly #free: number[] = [];
  readonly #changed: number[] = [];

  slotOf(material: ANARIObject): number | undefined {
    return this.#uses.get(material)?.slot;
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

  /** The slots that were filled or freed since the last call. */
  takeChanged(): number[] {
    return this.#changed.splice(0);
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
