// The JSON in a manifest. Readers ignore keys that they do not know, so later writers may add some.

import * as v from 'valibot';
import type {TiledImage} from '../clusters/streamed.ts';
import {checkLimit} from './limits.ts';

const number = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const upTo = (most: number) => v.pipe(count, v.maxValue(most));
const positiveCount = v.pipe(count, v.minValue(1));
const coordinate = v.pipe(v.number(), v.safeInteger());
const name = v.optional(v.string());

/** Keeps a renderer from walking a hierarchy for ever. Eight children a node never come near it. */
const DEEPEST_HIERARCHY = 64;

const plainParameter = v.union([number, v.boolean(), v.string(), v.array(number)]);
const plainParameters = v.optional(v.record(v.string(), plainParameter));
const sampler = v.object({subtype: v.string(), image: count, parameters: plainParameters});

const mesh = v.object({
  origin: v.strictTuple([number, number, number]),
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

const description = v.object({
  meshes: v.array(mesh),
  images: v.array(image),
  materials: v.array(
    v.object({
      name,
      subtype: v.string(),
      parameters: v.optional(v.record(v.string(), v.union([plainParameter, sampler])))
    })
  ),
  surfaces: v.array(v.object({name, mesh: count, material: count, parameters: plainParameters})),
  instances: v.array(
    v.object({name, surfaces: v.array(count), placementCount: count, parameters: plainParameters})
  ),
  extras: v.optional(v.record(v.string(), v.unknown()))
});

export type MeshEntry = v.InferOutput<typeof mesh>;
export type ImageEntry = v.InferOutput<typeof image>;
export type Description = v.InferOutput<typeof description>;

function parse<Schema extends v.GenericSchema>(schema: Schema, input: unknown, owner: string) {
  const result = v.safeParse(schema, input, {abortEarly: true});
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`${owner} has a bad "${v.getDotPath(issue) ?? ''}". ${issue.message}.`);
}

function checkSize({width, height}: ImageEntry): void {
  checkLimit('texels along the side of an image', Math.max(width, height));
}

export function describeImage({width, height, srgb, meanColor}: TiledImage): ImageEntry {
  const entry = parse(image, {width, height, srgb, meanColor: [...meanColor]}, 'An image');
  checkSize(entry);
  return entry;
}

export function parseDescription(text: string): Description {
  const parsed = parse(description, JSON.parse(text), 'The model');
  parsed.images.forEach(checkSize);
  return parsed;
}

/** Throws unless a reader will take the text. Typed arrays and vectors become lists. */
export function stringifyDescription(value: Record<keyof Description, unknown>): string {
  const text = JSON.stringify(value, (_, own) =>
    ArrayBuffer.isView(own) ? [...(own as Uint8Array)] : own
  );
  parseDescription(text);
  return text;
}
