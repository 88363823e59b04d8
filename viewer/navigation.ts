import {OrbitControls, type OrbitPosition} from '@luma.gl/engine';
import {Vector3} from '@math.gl/core';
import type {ANARICamera, ANARIDevice, Bounds} from 'lumanari';
import {frameBounds, type Scene} from 'lumanari/scene';
import {isForView} from './ui/input.ts';
import {freeWidth} from './ui/page.ts';

/** How far the camera may zoom from where it starts, as a factor, so that no unit is assumed. */
const ZOOM_RANGE = 1e4;
const RADIANS_A_PIXEL = 0.006;
const ZOOM_A_WHEEL_PIXEL = 0.001;
/** In distances to the pivot, a second. */
const SPEED = 0.6;
const SPRINT = 4;
/** By the key's place on the keyboard: a step to the right, up and forward. */
const STEPS: Record<string, number[]> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyQ: [0, -1, 0],
  KeyE: [0, 1, 0]
};

export type UpAxis = 'y' | 'z';

/** Turns a vector for which y is up into one for which `axis` is. */
export function upright(axis: UpAxis, [x, y, z]: readonly number[]): OrbitPosition {
  return axis === 'y' ? [x, y, z] : [x, -z, y];
}

function withYUp(axis: UpAxis, [x, y, z]: readonly number[]): OrbitPosition {
  return axis === 'y' ? [x, y, z] : [x, z, -y];
}

/** How far ahead of a camera the scene is. From within it, that is some way across. */
function reachOf({state: {position, forward}}: ANARICamera, bounds: Bounds | null): number {
  if (!bounds) return 1;
  const ahead = new Vector3(bounds.min).add(bounds.max).scale(0.5).subtract(position).dot(forward);
  return Math.max(ahead, new Vector3(bounds.min).distance(bounds.max) / 8) || 1;
}

/**
 * Orbits a pivot, or flies. A scene's own camera is shown as it is, with its roll, lens and
 * animation, until the user moves; a camera of the viewer's then goes on from there.
 */
export class Navigation {
  camera: ANARICamera;
  readonly #anari: ANARIDevice;
  readonly #controls: OrbitControls;
  readonly #pressed = new Set<string>();
  #upAxis: UpAxis = 'y';
  #isFlying = false;
  #isSprinting = false;
  #isFollowing = false;
  #bounds: Bounds | null = null;
  /** The controls as they last were, with y up. */
  #last = {key: '', eye: new Vector3(), distance: 1, cameraVersion: 0};

  constructor(anari: ANARIDevice, canvas: HTMLCanvasElement) {
    this.#anari = anari;
    this.camera = anari.newCamera('perspective');
    this.#controls = new OrbitControls(canvas, {
      enablePan: true,
      rotateSpeed: RADIANS_A_PIXEL,
      // Negative, so that the scene follows the pointer up and down as it does sideways.
      pitchSpeed: -RADIANS_A_PIXEL
    });
    window.addEventListener('keydown', event => {
      this.#isSprinting = event.shiftKey;
      if (event.code in STEPS && isForView(event)) this.#pressed.add(event.code);
    });
    window.addEventListener('keyup', ({code, shiftKey}) => {
      this.#isSprinting = shiftKey;
      this.#pressed.delete(code);
    });
    window.addEventListener('blur', () => this.#pressed.clear());
  }

  get upAxis(): UpAxis {
    return this.#upAxis;
  }

  set upAxis(axis: UpAxis) {
    if (axis === this.#upAxis) return;
    this.#upAxis = axis;
    this.frame(this.#bounds);
  }

  /** In flight, a drag turns the camera where it stands, and the wheel sets its speed. */
  set isFlying(isFlying: boolean) {
    this.#isFlying = isFlying;
    const zoomSpeed = isFlying ? -ZOOM_A_WHEEL_PIXEL : ZOOM_A_WHEEL_PIXEL;
    this.#controls.setProps({zoomSpeed, enablePan: !isFlying});
  }

  /** From a scene's first camera, if it has one. Only a JSON scene's says which way is up. */
  start({cameras: [camera], bounds}: Scene, isDescribed: boolean): void {
    const [, y, z] = Array.from((isDescribed && camera?.getParameter('up')) || [0, 1, 0]);
    this.#upAxis = y === 0 && z > 0 ? 'z' : 'y';
    if (camera) this.follow(camera, bounds);
    else this.frame(bounds);
  }

  /** Shows all of a box. */
  frame(bounds: Bounds | null): void {
    const aspect = freeWidth() / this.#controls.canvas.clientHeight || 1;
    const options = {aspect, up: upright(this.#upAxis, [0, 1, 0])};
    this.follow(this.#anari.newCamera('perspective', frameBounds(bounds, options)), bounds);
  }

  follow(camera: ANARICamera, bounds: Bounds | null): void {
    this.camera = camera;
    this.#bounds = bounds;
    this.#isFollowing = true;
    const {position, forward} = camera.state;
    const distance = reachOf(camera, bounds);
    this.#controls.setProps({
      minDistance: distance / ZOOM_RANGE,
      maxDistance: distance * ZOOM_RANGE
    });
    this.#aim(position, new Vector3(position).addScaledVector(forward, distance));
    this.#remember();
  }

  /** Turns to a point, and orbits that from now on. */
  pivotOn(point: readonly number[]): void {
    this.#aim(this.camera.state.position, point);
    // This is no zoom.
    this.#last.distance = this.#controls.distance;
  }

  /** Applies the input since the last call. Returns whether the camera has moved. */
  update(seconds: number): boolean {
    const controls = this.#controls;
    if (this.#keyOfControls() === this.#last.key && this.#pressed.size === 0) {
      const isAnimated = this.#isFollowing && this.camera.version !== this.#last.cameraVersion;
      if (isAnimated) this.follow(this.camera, this.#bounds);
      return isAnimated;
    }
    const toPivot = new Vector3(controls.props.target).subtract(controls.getEyePosition());
    const eye = new Vector3(this.#isFlying ? this.#last.eye : controls.getEyePosition());
    eye.addScaledVector(this.#stepAlong(toPivot), seconds * SPEED * controls.distance);
    controls.setProps({target: [...eye.clone().add(toPivot)] as OrbitPosition});
    this.#commit(eye, toPivot);
    this.#remember();
    return true;
  }

  #stepAlong(toPivot: Vector3): Vector3 {
    const forward = toPivot.clone().normalize();
    const axes = [forward.clone().cross([0, 1, 0]).normalize(), [0, 1, 0], forward];
    const step = new Vector3();
    for (const code of this.#pressed)
      for (const [axis, amount] of STEPS[code].entries()) step.addScaledVector(axes[axis], amount);
    return step.scale(this.#isSprinting ? SPRINT : 1);
  }

  #commit(eye: Vector3, toPivot: Vector3): void {
    const {perspective, height} = this.camera.state;
    if (this.#isFollowing) {
      this.camera = perspective
        ? this.#anari.newCamera('perspective', {fovy: 2 * Math.atan(height / 2)})
        : this.#anari.newCamera('orthographic');
    }
    this.#isFollowing = false;
    const [position, direction, up] = [eye, toPivot, [0, 1, 0]].map(v => upright(this.#upAxis, v));
    const zoom = this.#isFlying ? 1 : this.#controls.distance / this.#last.distance;
    const lens = perspective ? {} : {height: height * zoom};
    this.camera.setParameters({position, direction, up, ...lens}).commitParameters();
  }

  #aim(position: readonly number[], pivot: readonly number[]): void {
    const target = withYUp(this.#upAxis, pivot);
    const [x, y, z] = new Vector3(withYUp(this.#upAxis, position)).subtract(target);
    const [yaw, pitch] = [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))];
    this.#controls.setProps({target, yaw, pitch, distance: Math.hypot(x, y, z)});
  }

  #keyOfControls(): string {
    const {yaw, pitch, distance, props} = this.#controls;
    return [yaw, pitch, distance, props.target].join();
  }

  #remember(): void {
    this.#last = {
      key: this.#keyOfControls(),
      eye: new Vector3(this.#controls.getEyePosition()),
      distance: this.#controls.distance,
      cameraVersion: this.camera.version
    };
  }
}
