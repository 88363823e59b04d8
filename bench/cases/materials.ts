import type {ANARIDevice, ANARIFrame, ANARIGeometry, ANARIMaterial} from 'lumanari';
import {fieldTransforms, newStage, type Scene} from '../../examples/scenes/field.ts';
import {newMeshGeometry} from '../../examples/scenes/meshes.ts';
import type {Case, Check} from '../harness/case.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';
import {resultOf, timeFrames} from '../harness/timing.ts';

/** Holds a thousand objects. */
const FULL_FIELD = 32;
const MOST_MATERIALS = 1000;
const IMAGE_SIDE = 256;

/** Red names the material, so that the check can tell which one a pixel shows. */
const redOf = (index: number) => 0.1 + (0.8 * ((index * 389) % MOST_MATERIALS)) / MOST_MATERIALS;

/** Stripes in green and blue. */
function newStripes(anari: ANARIDevice, index: number) {
  const data = Uint8Array.from({length: IMAGE_SIDE * IMAGE_SIDE * 4}, (_, at) =>
    at % 4 === 1 || at % 4 === 2 ? ((at >> 10) * (3 + (index % 7)) + at * index * 64) & 0xff : 0xff
  );
  const image = anari.newArray({data, dimensions: [IMAGE_SIDE, IMAGE_SIDE]});
  return anari.newSampler('image2D', {image, inAttribute: 'objectPosition', wrapMode1: 'repeat'});
}

function newMaterial(anari: ANARIDevice, index: number, isTextured: boolean): ANARIMaterial {
  return anari.newMaterial('physicallyBased', {
    baseColor: [redOf(index), 0.2 + (index % 7) / 10, 0.2 + (index % 11) / 15],
    baseColorTexture: isTextured ? newStripes(anari, index) : undefined,
    metallic: (index % 3) / 2,
    roughness: 0.2 + (index % 5) / 6
  });
}

/** A surface for each object, however many materials there are, so that only those differ. */
function newScene(
  anari: ANARIDevice,
  geometry: ANARIGeometry,
  size: number,
  materials: ANARIMaterial[]
): Scene {
  const transforms = fieldTransforms(size);
  const instances = Array.from({length: size * size}, (_, index) => {
    const id = index % materials.length;
    const surface = anari.newSurface({geometry, material: materials[id], id});
    const transform = transforms.subarray(16 * index, 16 * index + 16);
    return anari.newInstance({group: anari.newGroup({surface}), transform});
  });
  return newStage(anari, size, instances);
}

async function checkMaterials(frame: ANARIFrame, count: number): Promise<Check> {
  const [{data: ids}, {data: albedo}] = [await frame.map('objectId'), await frame.map('albedo')];
  const seen = new Set<number>();
  let wrong = 0;
  for (const [pixel, id] of ids.entries()) {
    if (id >= count) continue;
    seen.add(id);
    if (Math.abs(albedo[pixel * 3] - redOf(id)) > 0.002) wrong++;
  }
  return {
    passed: wrong === 0 && seen.size > count / 10,
    description: `${seen.size} materials in view, ${wrong} pixels with another's colour`
  };
}

async function measure(
  session: Session,
  anari: ANARIDevice,
  scene: Scene,
  work: string,
  count: number
) {
  const {frame, timed} = newTimedFrame(session, {anari, scene});
  try {
    await frame.settle();
    const times = await timeFrames(timed, scene.viewpoint, session.options);
    return {
      times,
      milliseconds: resultOf(times).value,
      check: await checkMaterials(frame, count),
      picture: await session.savePicture(work, await frame.map('color'))
    };
  } finally {
    frame.destroy();
  }
}

export const materials: Case = {
  description: 'A field with a material for each object, against the same field with one',
  async *run(session) {
    const anari = await session.device();
    const geometry = newMeshGeometry(anari, await session.dragon());
    const size = Math.min(FULL_FIELD, session.options.largeField);
    const most = Math.min(size * size, MOST_MATERIALS);
    for (const isTextured of [false, true]) {
      const kind = isTextured ? 'textured materials' : 'materials';
      const all = Array.from({length: most}, (_, index) => newMaterial(anari, index, isTextured));
      const measureFirst = (count: number) =>
        measure(
          session,
          anari,
          newScene(anari, geometry, size, all.slice(0, count)),
          `${count} ${kind}`,
          count
        );
      const [one, many] = [await measureFirst(1), await measureFirst(most)];
      yield {
        work: `${most} ${kind} against 1`,
        value: many.milliseconds / one.milliseconds,
        unit: '×',
        bar: 'at most 1.2 ×',
        times: many.times,
        checks: [one.check, many.check],
        picture: many.picture,
        details: {withOne: one.times}
      };
    }
  }
};
