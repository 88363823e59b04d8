import {readFile} from 'node:fs/promises';
import sharp from 'sharp';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {GLTFLoader, type GLTFParser} from 'three/addons/loaders/GLTFLoader.js';
import * as THREE from 'three/webgpu';
import type {Lighting} from '../harness/interiors.ts';
import {grey, newSun} from './three-setup.ts';

/** three.js leaves images to the browser, so under Node they are decoded for it. */
function decodeImages(parser: GLTFParser) {
  return {
    name: 'images',
    async loadTexture(index: number) {
      const {bufferView} = parser.json.images[parser.json.textures[index].source];
      const image = sharp(await parser.loadBufferView(bufferView));
      const {data, info} = await image.ensureAlpha().raw().toBuffer({resolveWithObject: true});
      return Object.assign(new THREE.DataTexture(new Uint8Array(data), info.width, info.height), {
        wrapS: THREE.RepeatWrapping,
        wrapT: THREE.RepeatWrapping,
        magFilter: THREE.LinearFilter,
        minFilter: THREE.LinearFilter,
        needsUpdate: true
      });
    }
  };
}

/** The meshes of a GLB file, under these lights. */
export async function loadLitModel(path: string, {lamps, sun}: Lighting): Promise<THREE.Scene> {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(decodeImages);
  const model = await loader.parseAsync(new Uint8Array(await readFile(path)).buffer, '');
  const scene = new THREE.Scene().add(model.scene);
  for (const {position, intensity} of lamps) {
    const lamp = new THREE.PointLight(grey(1), intensity);
    lamp.position.fromArray(position);
    scene.add(lamp);
  }
  return sun ? scene.add(newSun(sun)) : scene;
}
