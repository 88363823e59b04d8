import {vec3} from '@math.gl/core';
import {
  type ANARIMaterial,
  type Bounds,
  boundsOfRange,
  type ChangeSet,
  emptyBounds,
  includeTransformed,
  indicesOf,
  type SurfaceEntry
} from '../../../device/index.ts';
import {type Block, ROW_WORDS} from '../../gpu/index.ts';
import type {SceneTables} from '../../shared/index.ts';
import {SURFACE_FIELD} from './layouts.ts';
import type {MeshFields, ResidentField} from './mesh-fields.ts';

const NO_FIELD = {low: [0, 0, 0], size: 0, extent: [0, 0, 0], root: 0, shadow: 0};

/** What the global field took from a surface. */
interface Use {
  field: ResidentField | undefined;
  isVeil: boolean;
  isEmissive: boolean;
}

function wayOf({state}: ANARIMaterial): Omit<Use, 'field'> {
  const isVeil = state.isMasked || state.isBlended || state.isTransmissive;
  return {isVeil, isEmissive: state.isEmissive};
}

/** Around all placements of a field, for each range. */
function boxesOf({origin, low, extent, size}: ResidentField, {ranges}: SurfaceEntry): Bounds[] {
  const min = vec3.add([], origin, low);
  const own = {min, max: vec3.scaleAndAdd([], min, extent, size)} as unknown as Bounds;
  return ranges.map(({owner: {placements}}) => {
    const box = emptyBounds();
    for (let at = 0; at < placements.count; at++) {
      includeTransformed(box, own, placements.transforms, 16 * at);
    }
    return box;
  });
}

/** The table that gives each surface slot its mesh's field, and says how its material meets rays. */
export class SurfaceFields {
  /** The slots that let light through. */
  readonly veiled = new Set<number>();
  /** Rises when what those let through may be another share. */
  veilVersion = 0;
  readonly #fields: MeshFields;
  #block: Block | undefined;
  #uses = new WeakMap<object, Use>();
  #slotsOfMaterials = new Map<number, Set<number>>();
  #meshes: unknown;
  /** By slot, the fields of earlier poses. They may reach past the world's boxes of what has changed. */
  readonly #lagging = new Map<number, ResidentField>();
  #laggingBoxes: Bounds[] = [];

  constructor(fields: MeshFields) {
    this.#fields = fields;
  }

  get address(): number {
    return this.#block?.address ?? 0;
  }

  /** Writes the rows that have changed, and returns boxes around the surfaces that rays now meet otherwise. */
  update(scene: SceneTables, changes: ChangeSet, refieldedSlots: readonly number[]): Bounds[] {
    const {surfaces} = scene.world.layout;
    const isLaidOut = scene.surfaces.meshes !== this.#meshes || changes.topology;
    if (isLaidOut) this.#layOut(scene);
    const repainted = indicesOf(changes.dirtyMaterials).flatMap(material => [
      ...(this.#slotsOfMaterials.get(material) ?? [])
    ]);
    const restyled = changes.materials ? indicesOf(changes.dirtySurfaces) : [];
    const slots = isLaidOut
      ? [...surfaces.keys()]
      : [...new Set([...refieldedSlots, ...repainted, ...restyled])].sort((a, b) => a - b);

    const uses = slots.map(slot => this.#write(scene, slot));
    const altered = slots.filter((slot, at) => {
      const [before, now] = [this.#uses.get(surfaces[slot].surface), uses[at]];
      return (
        before?.field !== now.field ||
        (now.field && (before?.isVeil !== now.isVeil || before.isEmissive !== now.isEmissive))
      );
    });
    // Only now, since several slots may hold one surface.
    for (const [at, slot] of slots.entries()) this.#uses.set(surfaces[slot].surface, uses[at]);
    const lagged = this.#laggingBoxes;
    this.#laggingBoxes = [...this.#lagging].flatMap(([slot, field]) =>
      boxesOf(field, surfaces[slot])
    );
    return altered
      .flatMap(slot =>
        surfaces[slot].ranges.flatMap(range => boundsOfRange(scene.world.layout, range) ?? [])
      )
      .concat(lagged, this.#laggingBoxes);
  }

  #layOut({surfaces, world}: SceneTables): void {
    const {heap} = this.#fields;
    this.#meshes = surfaces.meshes;
    heap.free(this.#block);
    this.#block = heap.allocate(world.layout.surfaces.length * SURFACE_FIELD.words);
    this.#slotsOfMaterials = new Map();
    this.veiled.clear();
    this.#lagging.clear();
  }

  #write({surfaces, world: {layout}}: SceneTables, slot: number): Use {
    const {material} = layout.surfaces[slot];
    const field = this.#fields.fieldOf(surfaces.meshes[slot]);
    const {isVeil, isEmissive} = wayOf(layout.materials[material] as ANARIMaterial);
    const slots = this.#slotsOfMaterials.get(material) ?? new Set();
    this.#slotsOfMaterials.set(material, slots.add(slot));
    this.veiled.delete(slot);
    if (isVeil && field && layout.surfaces[slot].ranges.some(({count}) => count > 0)) {
      this.veiled.add(slot);
      this.veilVersion++;
    }
    const isLagging = !!field && field.pose !== surfaces.meshes[slot]?.deformationVersion;
    if (isLagging) this.#lagging.set(slot, field);
    else this.#lagging.delete(slot);
    const row = {
      ...(field ?? NO_FIELD),
      // Each pose has a grid of its own.
      low:
        field?.low.map(
          (least, axis) => field.origin[axis] - surfaces.originOf(slot)[axis] + least
        ) ?? NO_FIELD.low,
      firstRow: (field?.block.address ?? 0) / ROW_WORDS,
      shadow: field?.size ? field.shadow / field.size ** 2 : 0,
      isVeil: Number(isVeil),
      isEmissive: Number(isEmissive),
      isLagging: Number(isLagging),
      veil: 0
    };
    this.#fields.heap.write(this.address + slot * SURFACE_FIELD.words, SURFACE_FIELD.pack([row]));
    return {field, isVeil, isEmissive};
  }
}
