import {Vector3} from '@math.gl/core';
import type {ANARIDevice} from 'lumanari';
import {frameBounds, type LoadOptions, loadScene} from 'lumanari/scene';
import {FOVY, type Scene} from '../scenes/field.ts';

const MODEL_NAME = /\.(ply|obj|gltf|glb|clusters)(\.gz)?$/i;

/** These replace a model's own, whose units differ between exporters by a factor of hundreds. */
const STUDIO_LIGHTS = [
  {direction: [0.6, -1, -0.9], color: [1, 0.96, 0.9], irradiance: 2.6},
  {direction: [-0.8, -0.3, 1], color: [0.8, 0.88, 1], irradiance: 1.4}
];

/** Of files that were chosen together, the one that names the others. */
export function modelAmong(files: File[]): File {
  return files.find(({name}) => MODEL_NAME.test(name)) ?? files[0];
}

/** Loads a model, lights it, and finds a viewpoint that shows all of it. */
export async function loadModel(
  anari: ANARIDevice,
  source: File | string,
  {aspect, ...options}: LoadOptions & {aspect: number}
): Promise<Scene> {
  const {world, bounds} = await loadScene(anari, source, options);
  if (!bounds) throw new Error('The model has no triangles to draw.');
  const light = STUDIO_LIGHTS.map(parameters => anari.newLight('directional', parameters));
  world.setParameters({light}).commitParameters();
  const position = frameBounds(bounds, {aspect, fovy: FOVY}).position;
  const toCenter = new Vector3(bounds.min).add(bounds.max).scale(0.5).subtract(position);
  return {world, viewpoint: {position, direction: [...toCenter]}};
}
