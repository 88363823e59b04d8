import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {tracedFrameOf} from '../raytrace/traced.ts';
import {useDevice} from '../support/gpu.ts';

const folder = process.env.LUMANARI_REFERENCE;
if (!folder)
  throw new Error('Set LUMANARI_REFERENCE to a folder of scenes with path-traced pictures.');
const {compare, readPfm} = await import(join(folder, 'compare.mjs'));

const context = useDevice({portable: true});

test.each(['cornell', 'courtyard', 'sunroom', 'thinwall'])(
  'raytrace matches Cycles in %s',
  {timeout: 900_000},
  async name => {
    const {anari, graphics} = context;
    const scene = JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
    const world = anari.newWorld({
      surface: scene.surfaces.map(({positions, indices, color, emissive}) =>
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
      light: scene.lights.map(({type, ...parameters}) => anari.newLight(type, parameters))
    });
    const sky = {ambientColor: scene.sky, ambientRadiance: 1, background: scene.sky};
    // A software driver traces a quarter of the pixels, which leaves twice the noise in each cell.
    const size = graphics.info.gpuType === 'cpu' ? scene.size.map(side => side / 2) : scene.size;
    const frame = tracedFrameOf(anari, world, scene.camera, {...sky, maxBounces: 32}, size);
    await frame.settle({frames: 512});

    const {bias, error} = compare(
      await frame.map('radiance'),
      readPfm(join(folder, `${name}.pfm`))
    );
    console.log(`${name}: bias ${(100 * bias).toFixed(2)}%, error ${(100 * error).toFixed(2)}%`);
    expect(Math.abs(bias)).toBeLessThan(0.02);
    expect(error).toBeLessThan(0.04);
  }
);
