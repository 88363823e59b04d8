import {ANARIDevice, ANARIObject} from 'lumanari';
import {expect} from 'vitest';
import {differenceOf} from '../../../bench/harness/difference.ts';
import {newFrame, newStage, SIZE} from './stage.ts';

/** Begins every read at once, so all are of the same drawing. */
export async function pictureOf(frame) {
  const channels = ['radiance', 'depth', 'objectId', 'instanceId'];
  const [radiance, depth, objectId, instanceId] = await Promise.all(
    channels.map(channel => frame.map(channel))
  );
  return {radiance, depth, objectId, instanceId};
}

export async function settledPictureOf(frame, frames = 1) {
  await frame.settle({frames});
  return pictureOf(frame);
}

/** The same objects, as they are committed now, made anew on another ANARI device. */
function rebuild(anari, value, copies = new Map()) {
  if (Array.isArray(value)) return value.map(each => rebuild(anari, each, copies));
  if (!(value instanceof ANARIObject)) return value;
  if (!copies.has(value)) {
    const parameters = Object.fromEntries(
      Object.entries(value.getParameters()).map(([name, each]) => [
        name,
        rebuild(anari, each, copies)
      ])
    );
    const create = anari[`new${value.type[0].toUpperCase()}${value.type.slice(1)}`].bind(anari);
    const hasSubtype = value.type === 'renderer' || value.subtype !== 'default';
    copies.set(value, hasSubtype ? create(value.subtype, parameters) : create(parameters));
  }
  return copies.get(value);
}

/** What a frame would show had nothing ever happened to it or to its device. */
async function freshPictureOf(frame, frames = 1) {
  const anari = new ANARIDevice(frame.device.device, {onStatus() {}});
  try {
    return await settledPictureOf(rebuild(anari, frame), frames);
  } finally {
    anari.destroy();
  }
}

export function expectSameSurfaces(picture, expected) {
  expect(picture.objectId).toEqual(expected.objectId);
  expect(picture.instanceId).toEqual(expected.instanceId);
  const isApart = (depth, at) => Math.abs(depth - expected.depth.data[at]) > 1e-4 * depth;
  expect([...picture.depth.data.filter(isApart)]).toEqual([]);
}

function expectSameRadiance(picture, expected, {tolerance}) {
  const cells = tolerance < 0.01 ? SIZE[0] : 4;
  const {error} = differenceOf(picture.radiance, expected.radiance, {cells});
  expect(error).toBeLessThan(tolerance);
}

export function expectSamePicture(picture, expected, runtime) {
  expectSameSurfaces(picture, expected);
  expectSameRadiance(picture, expected, runtime);
}

/** For frames with jitter, whose pixels see other surfaces from one frame to the next. */
export async function expectSameLight(frame, other, runtime) {
  expectSameRadiance(await settledPictureOf(frame, 16), await settledPictureOf(other, 16), runtime);
}

/** Settles a frame, and holds it to the same scene built afresh. */
export async function expectAsAfresh(frame, runtime, frames = 1) {
  const picture = await settledPictureOf(frame, frames);
  expectSamePicture(picture, await freshPictureOf(frame, frames), runtime);
  return picture;
}

/** The pictures of the untouched stage, each rendered once, and checks against them. */
export class StagePictures {
  readonly #context;
  readonly #isThorough: boolean;
  readonly #pictures = new Map();

  constructor(context, {isThorough}) {
    this.#context = context;
    this.#isThorough = isThorough;
  }

  of(runtime) {
    if (!this.#pictures.has(runtime)) {
      const {anari} = this.#context;
      this.#pictures.set(runtime, freshPictureOf(newFrame(anari, runtime, newStage(anari).world)));
    }
    return this.#pictures.get(runtime);
  }

  async expectSettledIn(frame, runtime): Promise<void> {
    expectSamePicture(await settledPictureOf(frame), await this.of(runtime), runtime);
  }

  /** Lumen takes seconds to settle, so a quick run checks its next frame, and not its light. */
  async expectIn(frame, runtime): Promise<void> {
    if (this.#isThorough || runtime.subtype !== 'lumen')
      return this.expectSettledIn(frame, runtime);
    frame.render();
    expectSameSurfaces(await pictureOf(frame), await this.of(runtime));
  }
}
