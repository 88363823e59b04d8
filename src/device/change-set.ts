/** The placements or slots from `first` to just before `first + count`. */
export interface Span {
  first: number;
  count: number;
}

/** What differs between two versions of a committed world. */
export interface ChangeSet {
  /** Surfaces or placements came, went or moved within the layout, or a geometry changed. */
  topology: boolean;
  /** Placements moved, or changed their visibility or id. */
  transforms: boolean;
  /** A material or sampler changed, or a surface took another material. */
  materials: boolean;
  lights: boolean;
  /** Whether any of the layout's surface entries differ. */
  surfaces: boolean;
  /** Sorted and disjoint. */
  dirtyPlacements: Span[];
  dirtyMaterials: Span[];
}

export const NO_CHANGES: Readonly<ChangeSet> = Object.freeze(emptyChangeSet());

export function emptyChangeSet(): ChangeSet {
  return {
    topology: false,
    transforms: false,
    materials: false,
    lights: false,
    surfaces: false,
    dirtyPlacements: [],
    dirtyMaterials: []
  };
}

/** Sorts spans, joins those that touch, and cuts off what lies past `end`. */
export function mergeSpans(spans: readonly Span[], end: number): Span[] {
  const merged: Span[] = [];
  for (const {first, count} of spans.toSorted((a, b) => a.first - b.first)) {
    const last = merged.at(-1);
    const spanEnd = Math.min(first + count, end);
    if (spanEnd <= first) continue;
    if (!last || first > last.first + last.count) merged.push({first, count: spanEnd - first});
    else last.count = Math.max(last.count, spanEnd - last.first);
  }
  return merged;
}

export function mergeChangeSets(
  sets: readonly ChangeSet[],
  placementCount: number,
  materialCount: number
): ChangeSet {
  return {
    topology: sets.some(set => set.topology),
    transforms: sets.some(set => set.transforms),
    materials: sets.some(set => set.materials),
    lights: sets.some(set => set.lights),
    surfaces: sets.some(set => set.surfaces),
    dirtyPlacements: mergeSpans(
      sets.flatMap(set => set.dirtyPlacements),
      placementCount
    ),
    dirtyMaterials: mergeSpans(
      sets.flatMap(set => set.dirtyMaterials),
      materialCount
    )
  };
}
