import type {ANARIFrame} from 'lumanari';
import type {Check} from './case.ts';
import {percent} from './checks.ts';
import {differenceOf} from './difference.ts';
import {newTimedFrame, type Setup} from './measure.ts';
import type {Session} from './session.ts';

const REFERENCE_SAMPLES = 32;
const [BIAS_TOLERANCE, ERROR_TOLERANCE] = [0.03, 0.06];

/** Checks the last picture of a rasteriser against paths that do not bounce. */
export async function checkDirectLight(
  session: Session,
  setup: Setup,
  drawn: ANARIFrame
): Promise<Check[]> {
  const ours = await drawn.map('radiance');
  const parameters = {...setup.parameters, maxBounces: 0, denoise: false};
  const {frame} = newTimedFrame(session, {...setup, renderer: 'raytrace', parameters});
  try {
    await frame.settle({frames: REFERENCE_SAMPLES});
    const truth = await frame.map('radiance');
    // Most of the light lies right beside the lamps, so it is checked with no cell capped too.
    const measures = {
      '': differenceOf(ours, truth),
      'uncapped ': differenceOf(ours, truth, {brightestCell: Infinity})
    };
    return Object.entries(measures).flatMap(([name, {bias, error}]) => [
      {passed: Math.abs(bias) < BIAS_TOLERANCE, description: `${name}bias ${percent(bias)}`},
      {passed: error < ERROR_TOLERANCE, description: `${name}error ${percent(error)}`}
    ]);
  } finally {
    frame.destroy();
  }
}
