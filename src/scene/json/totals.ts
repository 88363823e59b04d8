// A few words of a description can ask for gigabytes. Each entry has limits of its own; these are
// for all entries together, and are checked before anything is made.

import type {ANARIArray} from 'lumanari';
import {type Path, SceneError} from './errors.ts';
import {
  COMPONENT_TYPES,
  type GeometryEntry,
  type InstanceEntry,
  MOST_PLACEMENTS,
  type SceneDescription
} from './format/description.ts';
import type {Resources} from './resources.ts';

const MOST_GENERATED_VERTICES = 2 ** 25;
const MOST_INFLATED_BYTES = 2 ** 32;
const NUMBERS_A_PLACEMENT = Object.entries({
  position: 3,
  rotation: 3,
  scale: 3,
  matrix: 16,
  transform: 16
});

function checkTotal(counts: [Path, number][], most: number, what: string): void {
  let total = 0;
  for (const [path, count] of counts) {
    total += count;
    if (total > most) throw new SceneError(path, `with it, the scene has over ${most} ${what}`);
  }
}

/** Of the shapes that are made of rings. Others have few. */
function vertexCountOf({generator, segments = 0, '@@type': subtype}: GeometryEntry): number {
  if (subtype === 'sphere') return (segments as number) ** 2 / 2;
  if (generator?.['@@type'] !== 'torus') return 0;
  return (generator.majorSegments ?? 1) * (generator.minorSegments ?? 1);
}

export function checkDescribedTotals({geometries = {}, arrays = {}}: SceneDescription): void {
  checkTotal(
    Object.entries(geometries).map(([id, entry]) => [['geometries', id], vertexCountOf(entry)]),
    MOST_GENERATED_VERTICES,
    'generated vertices'
  );
  checkTotal(
    Object.entries(arrays).map(([id, {compression, length = 0, componentType = 'float32'}]) => [
      ['arrays', id],
      compression ? length * COMPONENT_TYPES[componentType].BYTES_PER_ELEMENT : 0
    ]),
    MOST_INFLATED_BYTES,
    'bytes in compressed arrays'
  );
}

function numberCountOf(value: unknown, arrays: ReadonlyMap<string, ANARIArray>): number {
  const list = (typeof value === 'string' ? arrays.get(value)?.state.data : value) as number[][];
  return (list?.length ?? 0) * (list?.[0]?.length ?? 1);
}

/** Entries may share a long array, and a model has placements of its own within each. */
export function checkPlacementTotal(description: SceneDescription, {arrays, models}: Resources) {
  const {instances = [], distributions = []} = description;
  const countOf = (entry: InstanceEntry) => {
    let count = 1;
    for (const [key, size] of NUMBERS_A_PLACEMENT) {
      if (entry[key]) count = Math.max(count, Math.floor(numberCountOf(entry[key], arrays) / size));
    }
    const inner = models.get(entry.model ?? '')?.scene.world.state.instance;
    return count * (inner?.reduce((sum, {state}) => sum + state.count, 0) || 1);
  };
  checkTotal(
    [
      ...instances.map((entry, at): [Path, number] => [['instances', at], countOf(entry)]),
      ...distributions.map(({count}, at): [Path, number] => [['distributions', at], count])
    ],
    2 * MOST_PLACEMENTS,
    'placements'
  );
}
