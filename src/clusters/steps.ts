/** Work that can be put down at each `yield`, so that a long job need not block its thread. */
export type Steps<Result = void> = Generator<undefined, Result, unknown>;

/** Elements that a plain loop gets through in well under a millisecond. */
const SPAN = 16384;

/** Calls `visit` on consecutive spans of 0 to `count`, with a pause between them. */
export function* inSpans(count: number, visit: (start: number, end: number) => void): Steps {
  for (let start = 0; start < count; start += SPAN) {
    if (start > 0) yield;
    visit(start, Math.min(start + SPAN, count));
  }
}

/** `Array.map`, with a pause after each item. */
export function* mapInSteps<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result
): Steps<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    results.push(map(item, index));
    yield;
  }
  return results;
}

export function withoutPauses<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
