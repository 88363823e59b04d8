import type {LightState} from '../../../device/index.ts';

type Vector = readonly number[];

const ALIKE_RADIANS = 0.02;

const lengthOf = (a: Vector) => Math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
const distance = (a: Vector, b: Vector) =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
const mix = (a: number, b: number, share: number) => a + (b - a) * share;
/** Holds doubles from the start. */
const newVector = () => [Number.NaN, Number.NaN, Number.NaN];

export const brightnessOf = (color: Vector) => color[0] + color[1] + color[2];

function shineAlike(a: LightState, b: LightState): boolean {
  if (a.kind !== b.kind || a.kind === 'point') return a.kind === b.kind;
  const isTurned = distance(a.edge1, b.edge1) > ALIKE_RADIANS * lengthOf(a.edge1);
  if (a.distribution !== b.distribution || (a.distribution && isTurned)) return false;
  const angles = Math.abs(a.innerAngle - b.innerAngle) + Math.abs(a.outerAngle - b.outerAngle);
  return angles + distance(a.direction, b.direction) < ALIKE_RADIANS;
}

/** From a branch's centre to those of its children. */
const [toA, toB] = [newVector(), newVector()];

/** Some lights summed up, as in `LIGHT_NODE`. It is filled in place, since all may move in every frame. */
export class LightBranch {
  readonly center = newVector();
  /** From the centre. */
  readonly low = newVector();
  readonly high = newVector();
  readonly variances = newVector();
  readonly covariances = newVector();
  readonly intensity = newVector();
  /** With `angle`, the cone that they shine in. */
  axis: Vector = this.center;
  angle = 0;
  radius = 0;
  weight = 0;
  /** The weight, integrated over all directions. */
  flux = 0;
  isAlike = true;
  /** An index into the lights. */
  light = 0;
  hasSurface = false;

  setLeaf(lights: readonly LightState[], light: number): void {
    const {kind, position, radius, edge1, edge2, emission} = lights[light];
    const isQuad = kind === 'quad';
    for (let axis = 0; axis < 3; axis++) {
      this.center[axis] = position[axis];
      this.high[axis] = isQuad ? (Math.abs(edge1[axis]) + Math.abs(edge2[axis])) / 2 : radius;
      this.low[axis] = -this.high[axis];
      this.variances[axis] = 0;
      this.covariances[axis] = 0;
      this.intensity[axis] = emission[axis];
    }
    this.axis = lights[light].direction;
    this.angle = lights[light].outerAngle;
    this.radius = isQuad ? lengthOf(this.high) : radius;
    this.weight = brightnessOf(emission);
    this.flux = this.weight * lights[light].solidAngle;
    this.isAlike = true;
    this.light = light;
    this.hasSurface = radius > 0;
  }

  join(a: LightBranch, b: LightBranch, lights: readonly LightState[]): void {
    this.weight = a.weight + b.weight;
    this.flux = a.flux + b.flux;
    this.#joinPlaces(a, b, this.weight > 0 ? b.weight / this.weight : 0.5);
    this.#joinCones(a, b);
    const {center, variances} = this;
    const variance = variances[0] + variances[1] + variances[2];
    // The brighter and more central of the children's lights stands for them both.
    const remoteA = variance + distance(lights[a.light].position, center) ** 2;
    const remoteB = variance + distance(lights[b.light].position, center) ** 2;
    this.light = a.weight * remoteB >= b.weight * remoteA && a.weight > 0 ? a.light : b.light;
    this.isAlike = a.isAlike && b.isAlike && shineAlike(lights[a.light], lights[b.light]);
    this.hasSurface = a.hasSurface || b.hasSurface;
  }

  #joinPlaces(a: LightBranch, b: LightBranch, share: number): void {
    const {center, low, high} = this;
    let squaredReach = 0;
    for (let axis = 0; axis < 3; axis++) {
      center[axis] = mix(a.center[axis], b.center[axis], share);
      toA[axis] = a.center[axis] - center[axis];
      toB[axis] = b.center[axis] - center[axis];
      low[axis] = Math.min(toA[axis] + a.low[axis], toB[axis] + b.low[axis]);
      high[axis] = Math.max(toA[axis] + a.high[axis], toB[axis] + b.high[axis]);
      squaredReach += Math.max(-low[axis], high[axis]) ** 2;
      this.intensity[axis] = a.intensity[axis] + b.intensity[axis];
    }
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      this.variances[axis] = mix(
        a.variances[axis] + toA[axis] ** 2,
        b.variances[axis] + toB[axis] ** 2,
        share
      );
      this.covariances[axis] = mix(
        a.covariances[axis] + toA[next] * toA[last],
        b.covariances[axis] + toB[next] * toB[last],
        share
      );
    }
    const aroundChildren = Math.max(lengthOf(toA) + a.radius, lengthOf(toB) + b.radius);
    this.radius = Math.min(aroundChildren, Math.sqrt(squaredReach));
  }

  #joinCones(a: LightBranch, b: LightBranch): void {
    const wide = a.angle >= b.angle ? a : b;
    const narrow = wide === a ? b : a;
    this.axis = wide.axis;
    this.angle = wide.angle;
    if (wide.angle >= Math.PI) return;
    const between = 2 * Math.asin(Math.min(distance(a.axis, b.axis) / 2, 1));
    if (between + narrow.angle <= wide.angle) return;
    this.angle = (wide.angle + between + narrow.angle) / 2;
    if (this.angle >= Math.PI || between > Math.PI - 1e-6) {
      this.axis = a.axis;
      this.angle = Math.PI;
      return;
    }
    const turn = this.angle - wide.angle;
    const ofWide = Math.sin(between - turn) / Math.sin(between);
    const ofNarrow = Math.sin(turn) / Math.sin(between);
    this.axis = wide.axis.map((part, axis) => part * ofWide + narrow.axis[axis] * ofNarrow);
  }
}
