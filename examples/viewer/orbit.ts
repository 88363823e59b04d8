import {OrbitControls, type OrbitPosition} from '@luma.gl/engine';
import {Vector3} from '@math.gl/core';
import type {Viewpoint} from '../scenes/field.ts';

/** How far the camera may zoom from where it starts, as a factor, so that no unit is assumed. */
const ZOOM_RANGE = 1e4;
const RADIANS_A_PIXEL = 0.006;

/** Mouse, wheel and touch control of a viewpoint that turns about the tip of its `direction`. */
export class Orbit {
  readonly #controls: OrbitControls;

  constructor(canvas: HTMLCanvasElement) {
    this.#controls = new OrbitControls(canvas, {
      enablePan: true,
      rotateSpeed: RADIANS_A_PIXEL,
      // Negative, so that the scene follows the pointer up and down as it does sideways.
      pitchSpeed: -RADIANS_A_PIXEL
    });
  }

  get viewpoint(): Viewpoint {
    const position = this.#controls.getEyePosition();
    const direction = new Vector3(this.#controls.props.target).subtract(position);
    return {position, direction: [...direction]};
  }

  set viewpoint({position, direction}: Viewpoint) {
    const [x, y, z] = direction;
    const distance = Math.hypot(x, y, z);
    this.#controls.setProps({
      target: [...new Vector3(position).add(direction)] as OrbitPosition,
      yaw: Math.atan2(-x, -z),
      pitch: Math.atan2(-y, Math.hypot(x, z)),
      distance,
      minDistance: distance / ZOOM_RANGE,
      maxDistance: distance * ZOOM_RANGE
    });
  }
}
