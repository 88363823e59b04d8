// The JSON in a manifest. Readers ignore keys that they do not know, so later writers may add some.

import * as v from 'valibot';
import type {TiledImage} from '../../clusters/streamed.ts';
import {checkLimit} from '../limits.ts';

const number = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const upTo = (most: number) => v.pipe(count, v.maxValue(most));
const positiveCount = v.pipe(count, v.minValue(1));
const coordinate = v.pipe(v.number(), v.safeInteger());
const point = v.strictTuple([number, number, number]);
const name = v.optional(v.string());

/** Keeps a renderer from walking a hierarchy for ever. Eight children a node never come near it. */
const DEEPEST_HIERARCHY = 64;

/** JSON has no infinity, which parameters such as distances may be. */
const infinity = v.pipe(
  v.object({infinity: v.picklist([-1, 1])}),
  v.transform(({infinity: sign}) => sign * Infinity)
);
const real = v.union([number, infinity]);
const plainParameter = v.union([real, v.boolean(), v.string(), v.array(real)]);
const plainParameters = v.optional(v.record(v.string(), plainParameter));
const sampler = v.object({subtype: v.string(), image: count, parameters: plainParameters});

const mesh = v.object({
  origin: point,
  step: v.pipe(number, v.gtValue(0)),
  /** Of the full-detail mesh, on its grid: the least corner, then the greatest. */
  box: v.pipe(v.array(coordinate), v.length(6)),
  pageCount: positiveCount,
  depth: upTo(DEEPEST_HIERARCHY),
  clusterCount: positiveCount,
  levelCount: positiveCount,
  triangleCount: count,
  sourceTriangleCount: count
});

const image = v.object({
  width: positiveCount,
  height: positiveCount,
  srgb: v.boolean(),
  meanColor: v.pipe(v.array(v.pipe(number, v.minValue(0), v.maxValue(255))), v.length(4))
});

const material = v.object({
  name,
  subtype: v.string(),
  parameters: v.optional(v.record(v.string(), v.union([plainParameter, sampler])))
});
const surface = v.object({name, mesh: count, material: count, parameters: plainParameters});
const instance = v.object({name, placementCount: count, parameters: plainParameters});
const extras = v.optional(v.record(v.string(), v.unknown()));

/** Keyed by index in the whole file. JavaScript lists such keys in rising order. */
const numbered = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(
    v.record(v.pipe(v.string(), v.regex(/^(0|[1-9]\d{0,8})$/)), item),
    v.transform(items =>
      Object.entries(items).map(([key, own]): [number, v.InferOutput<Item>] => [Number(key), own])
    )
  );

export const HEAD = v.object({
  counts: v.object({
    meshes: count,
    images: count,
    materials: count,
    surfaces: count,
    instances: count
  }),
  /** The chunks in the head's own block, and those that the directory lists. */
  firstChunkCount: positiveCount,
  laterChunkCount: count,
  bounds: v.nullable(v.object({min: point, max: point})),
  extras
});

export const CHUNK = v.object({
  meshes: numbered(mesh),
  images: numbered(image),
  materials: numbered(material),
  surfaces: numbered(surface),
  instances: numbered(v.object({...instance.entries, surfaceCount: count})),
  additions: numbered(
    v.object({
      slotGaps: v.array(count),
      surfaces: v.array(count),
      placementGaps: v.array(count),
      lists: v.optional(v.record(v.string(), v.array(real)))
    })
  )
});

export const VERSION_1 = v.object({
  meshes: v.array(mesh),
  images: v.array(image),
  materials: v.array(material),
  surfaces: v.array(surface),
  instances: v.array(v.object({...instance.entries, surfaces: v.array(count)})),
  extras
});

export type MeshEntry = v.InferOutput<typeof mesh>;
export type ImageEntry = v.InferOutput<typeof image>;
export type Head = v.InferOutput<typeof HEAD>;

function parse<Schema extends v.GenericSchema>(schema: Schema, input: unknown, owner: string) {
  const result = v.safeParse(schema, input, {abortEarly: true});
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`${owner} has a bad "${v.getDotPath(issue) ?? ''}". ${issue.message}.`);
}

export function countsOf(lists: Record<keyof Head['counts'], readonly unknown[]>): Head['counts'] {
  return {
    meshes: lists.meshes.length,
    images: lists.images.length,
    materials: lists.materials.length,
    surfaces: lists.surfaces.length,
    instances: lists.instances.length
  };
}

export function checkImageSize({width, height}: ImageEntry): void {
  checkLimit('texels along the side of an image', Math.max(width, height));
}

export function describeImage({width, height, srgb, meanColor}: TiledImage): ImageEntry {
  const entry = parse(image, {width, height, srgb, meanColor: [...meanColor]}, 'An image');
  checkImageSize(entry);
  return entry;
}

export function decodeDescription<Schema extends v.GenericSchema>(
  schema: Schema,
  bytes: Uint8Array
): v.InferOutput<Schema> {
  return parse(schema, JSON.parse(new TextDecoder().decode(bytes)), 'The model');
}

/** Throws unless a reader will take it. Typed arrays and vectors become lists. */
export function encodeDescription(schema: typeof HEAD | typeof CHUNK, value: object): Uint8Array {
  const text = JSON.stringify(value, (_, own) => {
    if (ArrayBuffer.isView(own)) return [...(own as Uint8Array)];
    const isInfinite = own === Infinity || own === -Infinity;
    return isInfinite && schema === CHUNK ? {infinity: Math.sign(own)} : own;
  });
  const bytes = new TextEncoder().encode(text);
  decodeDescription(schema, bytes);
  return bytes;
}
