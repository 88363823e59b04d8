// Scenes with radiance from Blender Cycles, and the measure of how far a picture is from it.

import {readFileSync} from 'node:fs';
import {join} from 'node:path';

const folder = process.env.LUMANARI_REFERENCE;
if (!folder)
  throw new Error('Set LUMANARI_REFERENCE to a folder of scenes with path-traced pictures.');
const {compare, readPfm} = await import(join(folder, 'compare.mjs'));

export const REFERENCES = ['cornell', 'courtyard', 'sunroom', 'thinwall'];

export function readReference(name) {
  const scene = JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
  return {...scene, truth: readPfm(join(folder, `${name}.pfm`))};
}

export function worldOfReference(anari, {surfaces, lights}) {
  return anari.newWorld({
    surface: surfaces.map(({positions, indices, color, emissive}) =>
      anari.newSurface({
        geometry: anari.newGeometry('triangle', {
          'vertex.position': positions,
          'primitive.index': indices
        }),
        material: anari.newMaterial('physicallyBased', {
          baseColor: color,
          emissive,
          metallic: 0,
          specular: 0
        })
      })
    ),
    light: lights.map(({type, ...parameters}) => anari.newLight(type, parameters))
  });
}

export const skyOf = ({sky}) => ({ambientColor: sky, ambientRadiance: 1, background: sky});

/** Prints what it returns. */
export function differenceIn(name, picture, truth) {
  const {bias, error} = compare(picture, truth);
  console.log(`${name}: bias ${(100 * bias).toFixed(2)}%, error ${(100 * error).toFixed(2)}%`);
  return {bias, error};
}
