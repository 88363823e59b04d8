// What the reference pages take for granted: the files that they name, and the variables that
// they use without making them.

import {gzipSync} from 'node:zlib';
import * as core from 'lumanari';
import * as clusters from 'lumanari/clusters';
import * as scene from 'lumanari/scene';
import {quadrantsPng, squareDocument, terrainPly} from '../scene/files.ts';
import {exrFile, hdrFile} from '../scene/images.ts';
import {cube, placed} from '../support/shapes.ts';
import {IMAGE_SIDE} from './blocks.ts';

const filled = (Kind, length, value) => new Kind(length).fill(value);
const imageOf = texel => Array(8).fill(Array(16).fill(texel));
const texels = () => filled(Uint8Array, IMAGE_SIDE ** 2 * 4, 200);

async function clustersFile() {
  const {mesh} = (await scene.readModel(new Blob([terrainPly(80)]))).parts[0].surfaces[0];
  return clusters.encodeClusters({
    meshes: [await clusters.buildClusters(mesh, {workers: 0})],
    images: [
      clusters.tileImage({width: IMAGE_SIDE, height: IMAGE_SIDE, texels: texels(), srgb: true})
    ]
  });
}

/** A square, with the clip and the names that the pages look up. */
function figureFile() {
  const {document, accessor, material, primitive, mesh, node, glb} = squareDocument();
  material.setName('Paint');
  mesh.setName('Face');
  node.setName('Front wheel');
  const offsets = accessor('VEC3', filled(Float32Array, 12, 0.1));
  primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', offsets));
  const keys = accessor('SCALAR', Float32Array.of(0, 1));
  const sampler = document.createAnimationSampler().setInput(keys).setOutput(keys);
  const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(node);
  document.createAnimation('Walk').addSampler(sampler).addChannel(channel.setTargetPath('weights'));
  return glb();
}

/** By extension, the contents of any file that a page names. */
export const FILES = {
  glb: figureFile,
  ply: () => terrainPly(2),
  'ply.gz': () => gzipSync(terrainPly(2)),
  clusters: clustersFile,
  png: () => quadrantsPng(),
  hdr: () => hdrFile(imageOf([128, 128, 128, 128])),
  exr: () => exrFile(imageOf([0.5, 0.5, 0.5]))
};

export function givenVariables(anari, url) {
  const {positions, indices} = cube();
  const perVertex = (size, value) => filled(Float32Array, (positions.length / 3) * size, value);
  const geometry = anari.newGeometry('triangle', {
    'vertex.position': positions,
    'primitive.index': indices
  });
  const material = anari.newMaterial('matte');
  const light = anari.newLight('point', {position: [0, 3, 3]});
  const world = anari.newWorld({surface: [anari.newSurface({geometry, material})]});
  const camera = anari.newCamera('perspective', {position: [0, 0, 4]});
  const renderer = anari.newRenderer('nanite');
  const frame = anari.newFrame({world, camera, renderer, size: [48, 27]});
  return {
    ...core,
    ...clusters,
    ...scene,
    ...{anari, graphics: anari.device, geometry, material, light, world, camera, renderer, frame},
    ...{positions, indices, normals: positions, uv0: perVertex(2, 0.5), kelvins: perVertex(1, 300)},
    ...{
      joints: new Uint16Array(perVertex(4, 0)),
      weights: perVertex(4, 0.25),
      jointMatrices: placed()
    },
    ...{smile: perVertex(3, 0.1), blink: perVertex(3, -0.1)},
    ...{width: IMAGE_SIDE, height: IMAGE_SIDE, texels: texels(), rgbaBytes: texels()},
    floats: filled(Float32Array, IMAGE_SIDE ** 2 * 3, 0.5),
    url,
    signal: new AbortController().signal,
    onProgress() {}
  };
}
