import {Vector3 as Vector} from '@math.gl/core';
import {ANARIObject, defineSubtype} from './object.ts';
import {
  direction,
  float,
  type Inputs,
  limit,
  numbers,
  ParameterFault,
  positive,
  type Values,
  type Vector3,
  vector3
} from './parameter.ts';

export interface CameraState {
  perspective: boolean;
  position: Vector3;
  /** An orthonormal basis. */
  right: Vector3;
  up: Vector3;
  forward: Vector3;
  /** Height of the image: at distance 1 in perspective, in scene units otherwise. */
  height: number;
  aspect: number | undefined;
  near: number | undefined;
  far: number | undefined;
  /** Left, bottom, right and top of the part of the image to render, from 0 to 1. */
  imageRegion: readonly number[];
  apertureRadius: number;
  focusDistance: number;
}

const common = {
  position: vector3({description: 'Where it is, kept in double precision.', default: [0, 0, 0]}),
  direction: direction({description: 'The way it looks.', default: [0, 0, -1]}),
  up: direction({description: 'Points to the top of the image.', default: [0, 1, 0]}),
  aspect: positive({description: "Width over height. Unset, the frame's."}),
  near: float({description: 'Clips what is nearer. Unset, only what is behind the camera.'}),
  far: limit({description: 'Clips what is farther. Unset, nothing.'}),
  imageRegion: numbers(4)({
    description: 'Left, bottom, right and top of the part of the image to render.',
    default: [0, 0, 1, 1]
  }),
  apertureRadius: float({
    description: 'Radius of the lens, for depth of field in `raytrace`. 0 keeps everything sharp.',
    default: 0,
    minimum: 0
  }),
  focusDistance: positive({
    description: 'How far along `direction` the plane lies that the lens keeps sharp.',
    default: 1
  })
};

const PARALLEL_SINE = 1e-9;

function cameraState(
  values: Values<typeof common>,
  perspective: boolean,
  height: number
): CameraState {
  const {position, direction: forward, aspect, near, far, imageRegion} = values;
  const right = new Vector(forward).cross(values.up);
  if (right.len() < PARALLEL_SINE) {
    throw new ParameterFault('must not be parallel to "direction"; choose another', 'up');
  }
  if (perspective && near !== undefined && near < 0) {
    throw new ParameterFault(`must not be negative in perspective, but is ${near}`, 'near');
  }
  if (far !== undefined && far <= (near ?? 0)) {
    throw new ParameterFault(`must be greater than "near" (${near ?? 0}), not ${far}`, 'far');
  }
  const [left, bottom, rightEdge, top] = imageRegion;
  if (rightEdge <= left || top <= bottom) {
    throw new ParameterFault('must have right above left, and top above bottom', 'imageRegion');
  }
  const up = right.normalize().clone().cross(forward);
  return {
    perspective,
    position,
    right: [right.x, right.y, right.z],
    up: [up.x, up.y, up.z],
    forward,
    height,
    aspect,
    near,
    far,
    imageRegion,
    apertureRadius: values.apertureRadius,
    focusDistance: values.focusDistance
  };
}

export const cameraSubtypes = {
  perspective: defineSubtype({
    description: 'A pinhole camera or, with an aperture, a thin lens.',
    parameters: {
      ...common,
      fovy: positive({description: 'Full vertical angle in radians.', default: Math.PI / 3})
    },
    finalize(values) {
      if (values.fovy >= Math.PI) {
        throw new ParameterFault(`must be in radians, below π, not ${values.fovy}`, 'fovy');
      }
      return cameraState(values, true, 2 * Math.tan(values.fovy / 2));
    }
  }),

  orthographic: defineSubtype({
    description: 'A camera with parallel rays.',
    parameters: {
      ...common,
      height: positive({description: 'Height of the image in scene units.', default: 1})
    },
    finalize: values => cameraState(values, false, values.height)
  })
};

export type CameraSubtype = keyof typeof cameraSubtypes;
export type CameraParameters<Name extends CameraSubtype = CameraSubtype> = Inputs<
  (typeof cameraSubtypes)[Name]['parameters']
>;

export class ANARICamera extends ANARIObject<
  CameraParameters<'perspective'> & CameraParameters<'orthographic'>,
  CameraState
> {}
