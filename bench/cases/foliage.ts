import {Matrix4, Vector3} from '@math.gl/core';
import alea from 'alea';
import type {ANARIDevice, ANARIGroup} from 'lumanari';
import type {SourceMesh} from 'lumanari/clusters';
import {FOVY, type Scene, SUN} from '../../examples/scenes/field.ts';
import {newMeshGeometry} from '../../examples/scenes/meshes.ts';
import type {Case} from '../harness/case.ts';
import {coveredPixels, percent} from '../harness/checks.ts';
import {newTimedFrame} from '../harness/measure.ts';
import type {Session} from '../harness/session.ts';

/** How wide a crown is on the screen. */
const CROWN_PIXELS = [256, 64, 16, 4];
const MOST_CROWNS_A_SIDE = 16;
const CROWN_SPACING = 1.13;
/** The leaves' summed area, which lets about a third of the sky through the crown. */
const LEAF_AREA = 1.8;
const COVERAGE_TOLERANCE = 0.1;

/** A kite of unit length that is folded along its midrib. */
const LEAF = {
  corners: [
    [0, 0, 0],
    [0.3, 0.4, 0.08],
    [0, 1, 0],
    [-0.3, 0.4, 0.08]
  ],
  indices: [0, 1, 2, 0, 2, 3],
  area: 0.3
};

function randomTurn(random: () => number): Matrix4 {
  const angle = () => 2 * Math.PI * random();
  return new Matrix4()
    .rotateY(angle())
    .rotateX(Math.acos(2 * random() - 1))
    .rotateY(angle());
}

/** Separate leaves, scattered through a ball of diameter 1. */
function crown(leafCount: number): SourceMesh {
  const random = alea('crown');
  const length = Math.sqrt(LEAF_AREA / LEAF.area / leafCount);
  const leaves = Array.from({length: leafCount}, () => {
    const stalk = new Vector3(0, Math.cbrt(random()) / 2, 0).transform(randomTurn(random));
    const pose = new Matrix4().translate(stalk).multiplyRight(randomTurn(random)).scale(length);
    return LEAF.corners.flatMap(corner => [...new Vector3(corner).transform(pose)]);
  });
  const indices = leaves.flatMap((_, leaf) =>
    LEAF.indices.map(at => leaf * LEAF.corners.length + at)
  );
  return {positions: Float32Array.from(leaves.flat()), indices: Uint32Array.from(indices)};
}

/** A wall of turned crowns, since one of a few pixels would cover them only by chance. */
function newWall(anari: ANARIDevice, group: ANARIGroup, pixels: number, height: number): Scene {
  const random = alea('wall');
  const fitting = Math.max(Math.floor(height / pixels / CROWN_SPACING), 1);
  const side = Math.min(fitting, MOST_CROWNS_A_SIDE);
  const offset = (index: number) => (index - (side - 1) / 2) * CROWN_SPACING;
  const transform = Array.from({length: side * side}, (_, index) => {
    const center = [offset(index % side), offset(Math.floor(index / side)), 0];
    return [...new Matrix4().translate(center).multiplyRight(randomTurn(random))];
  }).flat();
  const distance = height / pixels / (2 * Math.tan(FOVY / 2));
  return {
    world: anari.newWorld({
      instance: [anari.newInstance({group, transform})],
      light: [anari.newLight('directional', SUN)]
    }),
    viewpoint: {position: [0, 0, distance], direction: [0, 0, -1]}
  };
}

async function draw(session: Session, work: string, scene: Scene, pixelError: number) {
  const anari = await session.device();
  const {frame} = newTimedFrame(session, {anari, scene, parameters: {pixelError}});
  await frame.settle();
  const drawn = {
    ...(await frame.readStatistics()),
    covered: await coveredPixels(frame),
    picture: await session.savePicture(work, await frame.map('color'))
  };
  frame.destroy();
  return drawn;
}

export const foliage: Case = {
  description: 'Coverage of a crown of separate leaves at several distances, against full detail',
  async *run(session) {
    const {leaves, size} = session.options;
    const anari = await session.device();
    const surface = anari.newSurface({
      geometry: newMeshGeometry(anari, crown(leaves)),
      material: anari.newMaterial('matte', {color: [0.08, 0.25, 0.04]})
    });
    const group = anari.newGroup({surface: [surface]});

    for (const pixels of CROWN_PIXELS) {
      const work = `Foliage of ${leaves} leaves, ${pixels} pixels wide`;
      const scene = newWall(anari, group, pixels, size[1]);
      const full = await draw(session, `${work}, full detail`, scene, 0);
      const reduced = await draw(session, work, scene, 1);
      const coverage = reduced.covered / full.covered;
      const share = percent(reduced.drawnTriangleCount / full.drawnTriangleCount);
      yield {
        work,
        value: 100 * coverage,
        unit: "% of full detail's coverage",
        bar: '90 to 110%',
        picture: reduced.picture,
        checks: [
          {
            passed: Math.abs(coverage - 1) <= COVERAGE_TOLERANCE && full.pixelError === 0,
            description: `${reduced.covered} of ${full.covered} pixels, with ${share} of the triangles`
          }
        ],
        details: {full, reduced}
      };
    }
  }
};
