// Places a model: each of its instances gets one in the scene, which follows it.

import type {ANARIGroup, ANARIInstance, ANARIMaterial, ANARIObject, ANARISurface} from 'lumanari';
import type {Clip} from '../../animation/clip.ts';
import type {Variant} from '../../create-scene.ts';
import {memoize} from '../../memoize.ts';
import {type Pose, timeWithin} from '../animation/choreography.ts';
import {
  attributeRows,
  attributesOf,
  committedParameters,
  type Parameters,
  type Placements
} from '../committed.ts';
import {lookUp, type Path, SceneError} from '../errors.ts';
import type {Playback} from '../format/animation.ts';
import type {ModelEntry} from '../format/description.ts';
import type {PosedModel} from '../posed-model.ts';
import type {Draft} from './draft.ts';
import type {References} from './references.ts';
import {products} from './transforms.ts';

/** An entry of `instances` that names a model. */
export interface Placing {
  id: string;
  path: Path;
  isMoving: boolean;
  placementsAt(pose: Pose): Placements;
}

function named<Item extends {name: string}>(items: readonly Item[]) {
  return new Map(items.toReversed().map(item => [item.name.normalize(), item]));
}

/** The parameters of `inner`'s placements within each of `outer`'s, whose values come first. */
function nest(outer: Placements, inner: Placements): Parameters {
  const transform = products(outer.transforms, inner.transforms);
  const length = outer.count * inner.count;
  const outerAt = (placement: number) => Math.floor(placement / inner.count);
  const innerAt = (placement: number) => placement % inner.count;
  const pick = (values: ArrayLike<number>, index: number) => values[index % values.length];
  const ids = outer.ids ?? inner.ids;
  const idAt = outer.ids ? outerAt : innerAt;
  const isShown = (at: number) =>
    pick(outer.visible, outerAt(at)) & pick(inner.visible, innerAt(at));
  const isAllShown = outer.visibleCount * inner.visibleCount === length;
  const parameters: Parameters = {
    transform,
    visible: isAllShown ? undefined : Uint8Array.from({length}, (_, at) => isShown(at)),
    id: ids && Uint32Array.from({length}, (_, at) => pick(ids, idAt(at)))
  };
  for (const [placements, indexOf] of [
    [inner, innerAt],
    [outer, outerAt]
  ] as const) {
    for (const [name, valueAt] of attributesOf(placements)) {
      parameters[name] = attributeRows(length, at => valueAt(indexOf(at)));
    }
  }
  return parameters;
}

/** A model as its entry dresses it. */
export class PlacedModel {
  readonly model: PosedModel;
  readonly clip: Clip | undefined;
  readonly #variant: Variant | undefined;
  readonly #draft: Draft;
  readonly #key: string;
  readonly #path: Path;
  readonly #material: ANARIMaterial | undefined;
  readonly #materials = new Map<string | undefined, ANARIMaterial>();
  #partCount = 0;

  constructor(
    id: string,
    entry: ModelEntry,
    model: PosedModel,
    draft: Draft,
    references: References
  ) {
    const {clips, variants, objects} = model.scene;
    const {clip = clips.length > 0 && 0, variant, material, materials = {}} = entry;
    const path = ['models', id];
    this.model = model;
    this.#draft = draft;
    this.#key = `model ${JSON.stringify(id)}`;
    this.#path = path;
    if (typeof clip === 'number' && clip >= clips.length) {
      throw new SceneError([...path, 'clip'], `the model has ${clips.length} clips`);
    }
    if (typeof clip === 'number') this.clip = clips[clip];
    else if (clip) this.clip = lookUp(named(clips), 'clip', clip, [...path, 'clip']);
    if (variant) this.#variant = lookUp(named(variants), 'variant', variant, [...path, 'variant']);

    const materialOf = (wanted: string, ...keys: string[]) =>
      references.object('material', wanted, [...path, ...keys]) as ANARIMaterial;
    if (material) this.#material = materialOf(material, 'material');
    const own = named([...objects].filter(({object}) => object.type === 'material'));
    for (const [name, replacement] of Object.entries(materials)) {
      lookUp(own, 'material in the model called', name, [...path, 'materials', name]);
      this.#materials.set(name, materialOf(replacement, 'materials', name));
    }
  }

  /** Without a time, it is at rest. */
  pose(time: number | undefined, playback: Playback | undefined): void {
    const clip = time === undefined ? undefined : this.clip;
    this.model.pose(this.#variant, clip, timeWithin(clip?.duration ?? 0, time ?? 0, playback));
  }

  /** One instance for each of the model's, and then one for its lights, if it has any. */
  place({id, path, isMoving, placementsAt}: Placing): ANARIInstance[] {
    const {instance: instances, surface, light} = this.model.scene.world.state;
    const put = (part: number, parametersAt: (pose: Pose) => Parameters) =>
      this.#draft.put<ANARIInstance>(`placement ${part} of ${id}`, {
        type: 'instance',
        path,
        isMoving: isMoving || this.#canChange,
        parametersAt
      });
    const placed = instances.map((inner, part) => {
      const group = inner.state.groups.map(this.#groupFor);
      const name = inner.getParameter('name');
      return put(part, pose => ({name, group, ...nest(placementsAt(pose), inner.state)}));
    });
    if (surface.length + light.length === 0) return placed;
    const group = [this.#groupFor(this.model.scene.world)];
    const once = {count: 1, visibleCount: 1, visible: [1], ids: undefined, groups: []};
    const inner = {...once, transforms: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]};
    return [...placed, put(-1, pose => ({name: id, group, ...nest(placementsAt(pose), inner)}))];
  }

  /** Variants count, since an edit may choose another. */
  get #canChange(): boolean {
    const {clips, variants} = this.model.scene;
    return clips.length + variants.length > 0;
  }

  get #isRestyled(): boolean {
    return this.#material !== undefined || this.#materials.size > 0;
  }

  readonly #groupFor = memoize((inner: Pick<ANARIGroup, 'type' | 'state'>): ANARIGroup => {
    if (inner.type === 'group' && !this.#isRestyled) return inner as ANARIGroup;
    const surface = inner.state.surface.map(this.#surfaceFor);
    return this.#putPart('group', () => ({surface, light: inner.state.light}));
  });

  readonly #surfaceFor = memoize((inner: ANARISurface): ANARISurface => {
    if (!this.#isRestyled) return inner;
    return this.#putPart('surface', () => {
      const {material} = inner.state;
      const replacement =
        this.#materials.get(material.getParameter('name')?.normalize()) ?? this.#material;
      return {...committedParameters(inner), material: replacement ?? material};
    });
  });

  #putPart<Made extends ANARIObject>(type: 'group' | 'surface', parametersAt: () => Parameters) {
    const declaration = {type, path: this.#path, isMoving: this.#canChange, parametersAt};
    return this.#draft.put<Made>(`${this.#key} ${type} ${this.#partCount++}`, declaration);
  }
}
