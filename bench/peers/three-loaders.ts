import {readFile} from 'node:fs/promises';
import type {BufferGeometry, Mesh, Object3D} from 'three';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {OBJLoader} from 'three/addons/loaders/OBJLoader.js';
import {PLYLoader} from 'three/addons/loaders/PLYLoader.js';
import {STLLoader} from 'three/addons/loaders/STLLoader.js';

function geometriesOf(root: Object3D): BufferGeometry[] {
  return root.getObjectsByProperty('isMesh', true).map(mesh => (mesh as Mesh).geometry);
}

async function read(path: string): Promise<BufferGeometry[]> {
  if (path.endsWith('.obj'))
    return geometriesOf(new OBJLoader().parse(await readFile(path, 'utf8')));
  const {buffer} = await readFile(path);
  if (path.endsWith('.ply')) return [new PLYLoader().parse(buffer)];
  if (path.endsWith('.stl')) return [new STLLoader().parse(buffer)];
  return geometriesOf((await new GLTFLoader().parseAsync(buffer, '')).scene);
}

/** Loads a model, and counts the triangles of all its placements. */
export async function countWithThree(path: string): Promise<number> {
  const counts = (await read(path)).map(
    ({index, attributes}) => (index ?? attributes.position).count
  );
  return counts.reduce((sum, count) => sum + count / 3, 0);
}
