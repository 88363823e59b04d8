// Turns the keys that the format adds to cameras, textures and lights into parameters.

import {Matrix4, Vector3} from '@math.gl/core';
import {compose} from '../animation/choreography.ts';
import {displacementOf, motionsOf} from '../animation/motions.ts';
import {CAMERA_POSITION} from '../animation/tracks.ts';
import type {Parameters} from '../committed.ts';
import type {CameraEntry, LightEntry, TextureEntry} from '../format/description.ts';
import type {Table} from '../tables.ts';

export const ORBIT_SPEED = 0.1;
export const STRENGTHS = ['intensity', 'irradiance', 'power', 'radiance', 'scale'];

const WRAP_MODES = {
  repeat: 'repeat',
  'clamp-to-edge': 'clampToEdge',
  'mirror-repeat': 'mirrorRepeat'
};

export function aimOf(camera: CameraEntry, time: number): Parameters {
  const {position = CAMERA_POSITION, target = [0, 0, 0], orbit, up = [0, 1, 0]} = camera;
  const away = new Vector3(position).subtract(target);
  const direction = camera.direction ?? (away.len() > 0 ? [...away].map(x => 0 - x) : [0, 0, -1]);
  if (!orbit) return {position, direction};
  const turn = new Matrix4().rotateAxis(time * (orbit.speed ?? ORBIT_SPEED), up as number[]);
  return {
    position: [...away.transformAsVector(turn).add(target)],
    direction: [...new Vector3(direction).transformAsVector(turn)]
  };
}

/** Column-major, of (u, v, 1). The parts are those of glTF's KHR_texture_transform. */
function coordinateTransformOf({transform, offset, rotation, scale}: TextureEntry) {
  if (!offset && !scale && rotation === undefined) return transform;
  const [cosine, sine] = [Math.cos(rotation ?? 0), Math.sin(rotation ?? 0)];
  const [u, v] = scale ?? [1, 1];
  return [u * cosine, -u * sine, 0, v * sine, v * cosine, 0, ...(offset ?? [0, 0]), 1];
}

/** What a texture's own parameters override. */
export function lookupOf(texture: TextureEntry): Parameters {
  const {source, sampler, textureCoordinateSet: set} = texture;
  const wrapOf = (mode?: keyof typeof WRAP_MODES) =>
    mode || source ? WRAP_MODES[mode ?? 'repeat'] : undefined;
  const matrix = coordinateTransformOf(texture);
  const [a, b, , c, d, , x, y] = matrix ?? [];
  return {
    wrapMode1: wrapOf(sampler?.addressModeU),
    wrapMode2: wrapOf(sampler?.addressModeV),
    filter: sampler?.magFilter,
    inAttribute: set === undefined ? undefined : `attribute${set}`,
    inTransform: matrix && [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    inOffset: matrix && [x, y, 0, 0]
  };
}

/** The parameters that a light's motions change. */
export function movedLight(
  light: LightEntry,
  table: Table,
  time: number,
  locate: (id: string) => number[]
): Parameters {
  const vectorOf = (name: string) => {
    if (table.has(name)) return (light[name] ?? table.get(name)?.default) as number[];
    throw new Error(
      `a light of subtype ${light['@@type']} has no ${name} for its motion to change`
    );
  };
  const uses = (...kinds: string[]) => motionsOf(light).some(one => kinds.includes(one['@@type']));
  const position = uses('orbit', 'bob', 'follow') ? vectorOf('position') : undefined;
  const {offset, turn, gain} = displacementOf(light, position ?? [0, 0, 0], time, locate);
  const moved: Parameters = position ? {position: [...offset.add(position)]} : {};
  if (uses('spin', 'wobble')) {
    moved.direction = [...compose(undefined, turn).transformAsVector(vectorOf('direction'))];
  }
  if (!uses('pulse')) return moved;
  const known = STRENGTHS.filter(name => table.get(name)?.type === 'float');
  const set = known.filter(name => light[name] !== undefined);
  for (const name of set.length > 0 ? set : known.slice(0, 1)) {
    moved[name] = ((light[name] as number | undefined) ?? 1) * gain;
  }
  return moved;
}
