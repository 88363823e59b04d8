// Small operations on plain data that every frame does many times.

/** The properties of all the parts. A part that may be unset adds none that can be relied on. */
export type Merged<Parts extends readonly unknown[]> = Parts extends readonly [
  infer First,
  ...infer Rest
]
  ? (undefined extends First ? unknown : First) & Merged<Rest>
  : unknown;

/**
 * As `{...first, ...second}`, for code that runs often. In Node 20, a literal that adds to a
 * leading spread gets a new hidden class each time, and all code that reads it misses its caches.
 */
export function merge<Parts extends (object | undefined)[]>(...parts: Parts): Merged<Parts> {
  return Object.assign({}, ...parts);
}

/** Whether two values are the same, or arrays of values that are alike. */
export function areAlike(first: unknown, second: unknown): boolean {
  if (first === second) return true;
  if (!Array.isArray(first) || !Array.isArray(second)) return Object.is(first, second);
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) {
    if (!areAlike(first[index], second[index])) return false;
  }
  return true;
}
