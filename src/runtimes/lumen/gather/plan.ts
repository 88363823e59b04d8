// How many probes and rays a frame gets, and where.

import {merge, roundUp} from '../../gpu/index.ts';
import type {IlluminationJob} from '../job.ts';
import type {Quality} from '../parameters.ts';
import {MOST_RAYS, RAY_GROUP} from '../rays/layouts.ts';
import {PROBE_TEXELS} from './layouts.ts';

/** The sides, in pixels, of a probe's tile and of a square that shares a reflection ray. */
const SIDES: Record<Quality, {spacing: number; squareSide: number}> = {
  low: {spacing: 24, squareSide: 4},
  medium: {spacing: 16, squareSide: 2},
  high: {spacing: 12, squareSide: 1}
};

/** Room for probes at edges, as a share of the tiles. A small frame is mostly edges, and gets more. */
const EXTRA_PROBES = {share: 0.5, smallFrameShare: 2, smallFrameCount: 512};
const WORLD_PROBES = {fewest: 256, most: 4096};
/** A world probe is traced in each frame for so many tiles. */
const TILES_PER_WORLD_UPDATE = 32;
/** Roberts' sequence, by which the probes of successive frames spread over their tiles. */
const JITTER_STEPS = [0.7548776662, 0.569840291];

/** The reach, in pixels, of what a pixel takes from probes and their neighbours. */
export function gatherReach(quality: Quality): number {
  return 3 * SIDES[quality].spacing;
}

function gridOf(size: readonly number[], side: number): number[] {
  return size.map(pixels => Math.ceil(pixels / side));
}

/** Where a frame's rays would not fit one batch, its tiles grow. */
function planProbes({gBuffer, options, frameIndex}: IlluminationJob) {
  for (let {spacing} = SIDES[options.quality]; ; spacing += 2) {
    const tiles = gridOf(gBuffer.size, spacing);
    const count = tiles[0] * tiles[1];
    const {share, smallFrameShare, smallFrameCount} = EXTRA_PROBES;
    const extras = Math.max(share * count, Math.min(smallFrameShare * count, smallFrameCount));
    const extraProbeCount = roundUp(extras, tiles[0]);
    if ((count + extraProbeCount) * PROBE_TEXELS > MOST_RAYS) continue;
    const worldProbes = 2 ** Math.ceil(Math.log2(count));
    return {
      spacing,
      tiles,
      jitter: JITTER_STEPS.map(step => Math.floor(((frameIndex * step) % 1) * spacing)),
      extraProbeCount,
      worldProbeCount: Math.min(Math.max(worldProbes, WORLD_PROBES.fewest), WORLD_PROBES.most),
      worldUpdateCount: Math.min(Math.ceil(count / TILES_PER_WORLD_UPDATE), WORLD_PROBES.fewest)
    };
  }
}

/** Whether mirrors are traced to triangles, which can be shaded where they are hit. */
export function lightsHits({scene, options}: Pick<IlluminationJob, 'scene' | 'options'>): boolean {
  return scene.features.HAS_SPECULAR && options.tracing === 'triangles';
}

/** How many rays a square may have. */
export function raysPerSquare(job: Pick<IlluminationJob, 'scene' | 'options'>): number {
  const {HAS_SPECULAR, HAS_EMISSION} = job.scene.features;
  return Number(HAS_SPECULAR) + Number(HAS_EMISSION) + Number(lightsHits(job));
}

function planSquares(job: IlluminationJob) {
  for (let {squareSide} = SIDES[job.options.quality]; ; squareSide++) {
    const squares = gridOf(job.gBuffer.size, squareSide);
    const squareRayCount = roundUp(squares[0] * squares[1], RAY_GROUP);
    if (squareRayCount * raysPerSquare(job) > MOST_RAYS) continue;
    // Each pixel in turn, and diagonally first.
    const [x, row] = [job.frameIndex, Math.floor(job.frameIndex / squareSide)];
    const squareJitter = [x % squareSide, (x + row) % squareSide];
    return {squareSide, squares, squareRayCount, squareJitter};
  }
}

export function planGather(job: IlluminationJob) {
  return merge(planProbes(job), planSquares(job), {lightsHits: Number(lightsHits(job))});
}
