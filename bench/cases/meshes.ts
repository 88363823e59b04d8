import type {SourceMesh} from 'lumanari/clusters';
import {fieldTransforms, newFieldMaterial, newStage} from '../../examples/scenes/field.ts';
import {newMeshGeometry, parametricMesh} from '../../examples/scenes/meshes.ts';
import type {Case} from '../harness/case.ts';
import {measureField} from '../harness/measure.ts';

const SEGMENTS = 12;
const RINGS = 10;

/** A lumpy ball of 216 triangles, which rests on y = 0 and differs with each seed. */
function pebble(seed: number): SourceMesh {
  return parametricMesh(SEGMENTS, RINGS, (u, v) => {
    const [around, down] = [2 * Math.PI * (u % 1), Math.PI * v];
    const ring = v === 1 ? 0 : Math.sin(down);
    const [x, y, z] = [ring * Math.cos(around), Math.cos(down), ring * Math.sin(around)];
    const lumps =
      Math.sin(3 * x + seed) * Math.sin(4 * y + 1.7 * seed) + Math.sin(5 * z - 2.3 * seed);
    const radius = 0.38 + 0.05 * lumps;
    return [radius * x, 0.35 + radius * y, radius * z];
  });
}

export const meshes: Case = {
  description: 'Distinct small meshes, each with its own geometry, surface, group and instance',
  async *run(session) {
    const count = session.options.meshes;
    const size = Math.ceil(Math.sqrt(count));
    const anari = await session.device();
    const material = newFieldMaterial(anari);
    const transforms = fieldTransforms(size);
    const instances = Array.from({length: count}, (_, index) => {
      const surface = anari.newSurface({geometry: newMeshGeometry(anari, pebble(index)), material});
      const transform = transforms.subarray(index * 16, (index + 1) * 16);
      return anari.newInstance({group: anari.newGroup({surface: [surface]}), transform});
    });
    const scene = newStage(anari, size, instances);
    const work = `${count} distinct meshes`;
    yield* measureField(session, {work, bar: '2 ms', anari, scene, size});
  }
};
