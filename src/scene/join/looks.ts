// Which surfaces can be drawn with one material, given an atlas and vertex colours.

import {groupBy} from '../group-by.ts';
import {memoize} from '../memoize.ts';
import type {ModelImage, ModelMaterial, ModelMesh, ModelSampler, ModelSurface} from '../model.ts';

/** Along u or v: from a mesh's coordinates to an image's, and the range that is used of those. */
export interface AxisMapping {
  scale: number;
  offset: number;
  least: number;
  greatest: number;
}

/** What surfaces that have the same samplers have in common. */
export interface Look {
  samplers: ModelMaterial['samplers'];
  /** Unset if its images cannot go into an atlas. */
  mapping: [AxisMapping, AxisMapping] | undefined;
  /** Equal for looks that one set of samplers can stand for. */
  kind: string;
}

/** An image that is repeated more often than this would cost too much to be written out. */
const MOST_REPEATS = 4;

/** Only the first set of coordinates is moved into an atlas. */
export function atlasSamplersOf(samplers: Look['samplers']): [string, ModelSampler][] {
  return Object.entries(samplers).filter(([, {inAttribute}]) => inAttribute !== 'attribute1');
}

/** The same for equal values, whatever the order of their keys. */
export function textOf(settings: object): string {
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  return JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Unset if it turns or mirrors, which would change what a normal map means. */
function scalingOf({inTransform, inOffset}: ModelSampler): number[] | undefined {
  const matrix = (inTransform ?? []) as ArrayLike<number | undefined>;
  const shift = (inOffset ?? [0, 0]) as ArrayLike<number>;
  const scales = [matrix[0] ?? 1, matrix[5] ?? 1];
  if (matrix[1] || matrix[4] || scales.some(scale => !(scale > 0))) return undefined;
  return [...scales, shift[0] + (matrix[12] ?? 0), shift[1] + (matrix[13] ?? 0)];
}

function rangeOf(meshes: readonly ModelMesh[], axis: number): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (const {uv0} of meshes) {
    if (!uv0) return [-Infinity, Infinity];
    for (let at = axis; at < uv0.length; at += 2) {
      if (uv0[at] < least) least = uv0[at];
      if (uv0[at] > greatest) greatest = uv0[at];
    }
  }
  return [least, greatest];
}

function mappingOf(samplers: Look['samplers'], meshes: readonly ModelMesh[]): Look['mapping'] {
  const scalings = atlasSamplersOf(samplers).map(([, sampler]) => scalingOf(sampler));
  const [scaling] = scalings;
  // With no image, all its vertices go to one point.
  const point = {scale: 0, offset: 0.5, least: 0.5, greatest: 0.5};
  if (scalings.length === 0) return [point, point];
  if (!scaling || scalings.some(other => String(other) !== String(scaling))) return undefined;
  const [u, v] = [0, 1].map(axis => {
    const [scale, offset] = [scaling[axis], scaling[axis + 2]];
    const [least, greatest] = rangeOf(meshes, axis).map(value => value * scale + offset);
    return {scale, offset, least, greatest};
  });
  const [across, down] = [u, v].map(({least, greatest}) => Math.max(Math.abs(greatest - least), 1));
  return across * down <= MOST_REPEATS ? [u, v] : undefined;
}

/** The settings of a sampler that still apply once its image is in an atlas. */
export function settingsInAtlas({filter, outTransform, outOffset}: ModelSampler) {
  return {filter: filter === 'linear' ? undefined : filter, outTransform, outOffset};
}

export function findLooks(surfaces: readonly ModelSurface[]): Map<ModelSurface, Look> {
  let imageCount = 0;
  const numberOf = memoize((_: ModelImage) => imageCount++);
  const exactly = (sampler: ModelSampler) => textOf({...sampler, image: numberOf(sampler.image)});
  const inAtlas = (sampler: ModelSampler, name: string) => {
    if (sampler.inAttribute === 'attribute1') return exactly(sampler);
    const text = textOf(settingsInAtlas(sampler));
    // A white cell stands in where a surface has no colour map.
    return name === 'baseColorTexture' && text === textOf({}) ? undefined : text;
  };
  const describe = (samplers: Look['samplers'], text: typeof inAtlas) =>
    textOf(
      Object.fromEntries(Object.entries(samplers).map(([name, each]) => [name, text(each, name)]))
    );

  const looks = new Map<ModelSurface, Look>();
  for (const alike of groupBy(surfaces, ({material}) => describe(material.samplers, exactly))) {
    const {samplers} = alike[0].material;
    const mapping = mappingOf(
      samplers,
      alike.map(({mesh}) => mesh)
    );
    const look = {samplers, mapping, kind: describe(samplers, mapping ? inAtlas : exactly)};
    for (const surface of alike) looks.set(surface, look);
  }
  return looks;
}
