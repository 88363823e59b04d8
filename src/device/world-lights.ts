import {mat4, vec3} from '@math.gl/core';
import {valueAt} from '../objects/instance.ts';
import type {LightState} from '../objects/light.ts';
import type {InstanceEntry} from './world-layout.ts';

function placeLight(light: LightState, matrix: number[]): LightState {
  const position: [number, number, number] = [0, 0, 0];
  const direction: [number, number, number] = [0, 0, 0];
  vec3.transformMat4(position, [...light.position], matrix);
  vec3.transformMat4(direction, [...light.direction], [...matrix.slice(0, 12), 0, 0, 0, 1]);
  vec3.normalize(direction, direction);
  const scale = light.kind === 'directional' ? 1 : Math.cbrt(Math.abs(mat4.determinant(matrix)));
  return {...light, position, direction, radius: light.radius * scale};
}

/** Every light in world space, once for each visible placement of its instance. */
export function placeLights(instances: readonly InstanceEntry[]): LightState[] {
  const placed: LightState[] = [];
  for (const {placements, lights} of instances) {
    for (let index = 0; lights.length > 0 && index < placements.count; index++) {
      if (!valueAt(placements.visible, index)) continue;
      const matrix = Array.from({length: 16}, (_, at) => placements.transforms[index * 16 + at]);
      for (const light of lights) placed.push(placeLight(light.state, matrix));
    }
  }
  return placed;
}
