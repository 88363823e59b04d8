/** The lists of items that share a key, in order of first appearance. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item, index: number) => unknown
): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const [index, item] of items.entries()) {
    const key = keyOf(item, index);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
