import {mat4, vec3} from '@math.gl/core';
import {equalContents} from '../objects/array.ts';
import {matrixOf, type Placements, valueAt} from '../objects/instance.ts';
import type {LightState} from '../objects/light.ts';
import {IDENTITY} from '../objects/matrices.ts';
import {LARGEST_FLOAT, type Vector3} from '../objects/parameter.ts';
import type {InstanceEntry} from './world-layout.ts';

type Triple = [number, number, number];

const cross = (a: Vector3, b: Vector3) => vec3.cross([], [...a], [...b]) as Triple;
const scaled = (vector: Vector3, factor: number) => vec3.scale([], [...vector], factor) as Triple;
const normalized = (vector: Vector3) => vec3.normalize([], [...vector]) as Triple;

/** The unit vector across `a` and `b` on the side of `guide`. */
function across(a: Vector3, b: Vector3, guide: Vector3): Vector3 {
  const normal = normalized(cross(a, b));
  return scaled(normal, vec3.dot([...normal], [...guide]) < 0 ? -1 : 1);
}

function placeShape(light: LightState, matrix: number[]): Partial<LightState> {
  const turned = (vector: Vector3) =>
    vec3.transformMat4([], [...vector], [...matrix.slice(0, 12), 0, 0, 0, 1]) as Triple;
  const direction = normalized(turned(light.direction));
  if (light.kind === 'directional') return {direction};
  if (light.kind !== 'quad' && light.kind !== 'hdri') {
    return {direction, radius: light.radius * Math.cbrt(Math.abs(mat4.determinant(matrix)))};
  }
  const [edge1, edge2] = [turned(light.edge1), turned(light.edge2)];
  if (light.kind === 'quad') {
    const area = Math.hypot(...cross(edge1, edge2));
    const radius = Math.sqrt(area / Math.PI);
    return {edge1, edge2, direction: across(edge1, edge2, direction), radius};
  }
  // The image turns and mirrors, but does not stretch.
  const right = across(direction, edge2, edge1);
  return {edge1: right, edge2: normalized(edge2), direction: across(edge2, right, direction)};
}

function placeLight(light: LightState, matrix: number[]): LightState {
  const position = vec3.transformMat4([], [...light.position], matrix) as Triple;
  const placed = {...light, ...placeShape(light, matrix), position};
  if (light.keepsRadiance) {
    const growth = (placed.radius / light.radius) ** 2;
    placed.emission = scaled(
      light.emission,
      Math.min(growth, LARGEST_FLOAT / Math.max(1, ...light.emission))
    );
  }
  return placed;
}

function isSameLight(a: LightState, b: LightState): boolean {
  for (const name in a) {
    const [one, other] = [a[name as keyof LightState], b[name as keyof LightState]];
    if (one === other) continue;
    if (!Array.isArray(one) || !equalContents(one, other as Vector3)) return false;
  }
  return true;
}

/** A world's lights in world space, once for each visible placement of their instances. */
export class WorldLights {
  /** A light that stays the same, at the same place in the list, stays the same object. */
  placed: readonly LightState[] = [];
  /** What each of those was made from. */
  readonly #sources: {state: LightState; placements: Placements; index: number}[] = [];

  /** Returns whether any is another. */
  update(instances: readonly InstanceEntry[]): boolean {
    const sources = this.#sources;
    const placed: LightState[] = [];
    for (const {placements, lights} of instances) {
      for (let index = 0; index < placements.count; index++) {
        if (!valueAt(placements.visible, index)) continue;
        for (const {state} of lights) {
          const old = this.placed[placed.length];
          const source = sources[placed.length];
          if (
            source?.state === state &&
            source.placements === placements &&
            source.index === index
          ) {
            placed.push(old);
            continue;
          }
          sources[placed.length] = {state, placements, index};
          const light =
            placements.transforms === IDENTITY
              ? state
              : placeLight(state, matrixOf(placements, index));
          placed.push(old && isSameLight(light, old) ? old : light);
        }
      }
    }
    sources.length = placed.length;
    if (equalContents(placed, this.placed)) return false;
    this.placed = placed;
    return true;
  }
}
