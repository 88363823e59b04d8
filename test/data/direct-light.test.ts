// The rasteriser's lights and shadow maps against rays, with no sky and no bounce in either.

import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {surfaceOf} from '../support/scenes.ts';

const folder = process.env.LUMANARI_REFERENCE;
if (!folder)
  throw new Error('Set LUMANARI_REFERENCE to a folder of scenes with path-traced pictures.');
const {compare} = await import(join(folder, 'compare.mjs'));

const context = useDevice();

/** A level, emissive rectangle as a light that shines down. */
function lampOf({positions, emissive}) {
  const [xs, ys, zs] = [0, 1, 2].map(axis => positions.filter((_, at) => at % 3 === axis));
  const position = [xs, ys, zs].map(values => Math.min(...values));
  const radiance = Math.max(...emissive);
  return {
    type: 'quad',
    position,
    edge1: [0, 0, Math.max(...zs) - position[2]],
    edge2: [Math.max(...xs) - position[0], 0, 0],
    color: emissive.map(channel => channel / radiance),
    radiance
  };
}

test.each(['cornell', 'courtyard', 'sunroom', 'thinwall'])(
  'in %s, nanite has the direct light of raytrace',
  {timeout: 600_000},
  async name => {
    const {anari} = context;
    const scene = JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
    const isLamp = ({emissive}) => emissive?.some(channel => channel > 0);
    const world = anari.newWorld({
      surface: scene.surfaces
        .filter(surface => !isLamp(surface))
        .map(({color, ...mesh}) => surfaceOf(anari, mesh, {color})),
      light: [...scene.lights, ...scene.surfaces.filter(isLamp).map(lampOf)].map(
        ({type, ...parameters}) => anari.newLight(type, parameters)
      )
    });
    const radianceOf = async (subtype, parameters, side, frames) => {
      const camera = anari.newCamera('perspective', scene.camera);
      const renderer = anari.newRenderer(subtype, parameters);
      const frame = anari.newFrame({world, camera, renderer, size: [side, side]});
      await frame.settle({frames});
      return frame.map('radiance');
    };

    const truth = await radianceOf('raytrace', {maxBounces: 0, denoise: false}, 128, 32);
    const {bias, error} = compare(await radianceOf('nanite', {}, 256, 8), truth);
    console.log(`${name}: bias ${(100 * bias).toFixed(2)}%, error ${(100 * error).toFixed(2)}%`);
    expect(Math.abs(bias)).toBeLessThan(0.03);
    expect(error).toBeLessThan(0.06);
  }
);
