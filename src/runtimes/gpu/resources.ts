// A frame binds the same few sets of resources as the frame before. Each is put together once.

import type {Merged} from '../../common/records.ts';
import type {Resource} from './bindings.ts';

/** A value for each sequence of named objects, kept for as long as all of those live. */
export class Trail<Value> {
  value: Value | undefined;
  readonly #name: string;
  #next: WeakMap<object, Trail<Value>> | undefined;
  /** The step to the same object under another name. */
  #sibling: Trail<Value> | undefined;

  constructor(name = '') {
    this.#name = name;
  }

  after(key: object, name = ''): Trail<Value> {
    this.#next ??= new WeakMap();
    let step = this.#next.get(key);
    if (!step) {
      step = new Trail(name);
      this.#next.set(key, step);
    }
    while (step.#name !== name) {
      step.#sibling ??= new Trail(name);
      step = step.#sibling as Trail<Value>;
    }
    return step;
  }
}

/** Resources that never change, so that the object can stand for all of them. */
export class Combined {}

const combinations = new Trail<Combined>();

/**
 * Puts sets of resources together, with later ones taking precedence. The same resources give the
 * same frozen object, which programs and further combinations recognise in one step.
 *
 * @example
 * kernel.dispatch(pass, combine(scene.resources, {output}), workgroups);
 */
export function combine<Parts extends (object | undefined)[]>(
  ...parts: Parts
): Readonly<Merged<Parts>> {
  let trail = combinations;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index] as Record<string, Resource>;
    if ((part as object) instanceof Combined) trail = trail.after(part);
    else for (const name in part) trail = trail.after(part[name], name);
  }
  trail.value ??= Object.freeze(Object.assign(new Combined(), ...parts));
  return trail.value as Merged<Parts>;
}
