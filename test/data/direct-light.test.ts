// The rasteriser's lights and shadow maps against rays, with no sky and no bounce in either.

import {expect, test} from 'vitest';
import {useDevice} from '../support/gpu.ts';
import {surfaceOf} from '../support/scenes.ts';
import {differenceIn, REFERENCES, readReference} from './references.ts';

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

test.each(REFERENCES)(
  'in %s, nanite has the direct light of raytrace',
  {timeout: 600_000},
  async name => {
    const {anari} = context;
    const scene = readReference(name);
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
    const {bias, error} = differenceIn(name, await radianceOf('nanite', {}, 256, 8), truth);
    expect(Math.abs(bias)).toBeLessThan(0.03);
    expect(error).toBeLessThan(0.06);
  }
);
