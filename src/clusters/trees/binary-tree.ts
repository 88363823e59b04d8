// Wald, Boulos and Shirley, "Ray Tracing Deformable Scenes Using Dynamic Bounding Volume
// Hierarchies", 2007: the surface area heuristic, swept over lists that are sorted once.

/** A box is its least x, y and z, then its greatest. */
export const BOX_FLOATS = 6;

/** Levels beyond those of a balanced tree. It bounds the stack that a ray needs. */
const SPARE_DEPTH = 6;

/** Inner nodes, each before its children. A negative child is the complement of an item's index. */
export interface BinaryTree {
  /** Two a node. */
  children: Int32Array;
  areas: Float32Array;
}

/** Half of it, which compares as well. */
export function surfaceArea(x: number, y: number, z: number): number {
  return x * y + y * z + z * x;
}

/** Each axis's order of the items, one after another. */
function sortByCenters(boxes: Float32Array, count: number): Uint32Array {
  const orders = new Uint32Array(3 * count);
  // A key holds a centre and its item, since numbers sort much faster than pairs.
  const keys = new Float64Array(count);
  for (let axis = 0; axis < 3; axis++) {
    let [least, greatest] = [Infinity, -Infinity];
    for (let item = 0; item < count; item++) {
      keys[item] = boxes[item * BOX_FLOATS + axis] + boxes[item * BOX_FLOATS + axis + 3];
      least = Math.min(least, keys[item]);
      greatest = Math.max(greatest, keys[item]);
    }
    const stepsPerUnit = 2 ** 28 / (greatest - least || 1);
    for (let item = 0; item < count; item++) {
      keys[item] = Math.floor((keys[item] - least) * stepsPerUnit) * count + item;
    }
    keys.sort();
    for (let at = 0; at < count; at++) {
      orders[axis * count + at] = keys[at] - Math.floor(keys[at] / count) * count;
    }
  }
  return orders;
}

class Sweeper implements BinaryTree {
  readonly children: Int32Array;
  readonly areas: Float32Array;
  readonly #boxes: Float32Array;
  readonly #count: number;
  readonly #orders: Uint32Array;
  readonly #fromStart: Float32Array;
  readonly #fromEnd: Float32Array;
  readonly #isLeft: Uint8Array;
  readonly #rightItems: Uint32Array;
  #nodeCount = 0;

  constructor(boxes: Float32Array, count: number) {
    this.children = new Int32Array(2 * (count - 1));
    this.areas = new Float32Array(count - 1);
    this.#boxes = boxes;
    this.#count = count;
    this.#orders = sortByCenters(boxes, count);
    this.#fromStart = new Float32Array(count);
    this.#fromEnd = new Float32Array(count);
    this.#isLeft = new Uint8Array(count);
    this.#rightItems = new Uint32Array(count);
  }

  /** Builds the subtree of `size` items from `first` on, in at most `depth` levels. */
  build(first: number, size: number, depth: number): number {
    if (size === 1) return ~this.#orders[first];
    const node = this.#nodeCount++;
    const largestSide = Math.min(size - 1, 2 ** (depth - 1));
    let bestCost = Infinity;
    let bestAxis = 0;
    let leftSize = size >> 1;
    for (let axis = 0; axis < (size > 2 ? 3 : 1); axis++) {
      const start = axis * this.#count + first;
      this.#sweep(start, 1, size, this.#fromStart);
      this.#sweep(start + size - 1, -1, size, this.#fromEnd);
      for (let left = size - largestSide; left <= largestSide; left++) {
        const right = size - left;
        const cost = this.#fromStart[left - 1] * left + this.#fromEnd[right - 1] * right;
        // Coincident items cost the same however they are split, and are best split evenly.
        if (cost > bestCost || (cost === bestCost && left > right)) continue;
        bestCost = cost;
        bestAxis = axis;
        leftSize = left;
      }
    }
    this.areas[node] = this.#fromStart[size - 1];
    if (size > 2) this.#partition(first, size, bestAxis, leftSize);
    this.children[2 * node] = this.build(first, leftSize, depth - 1);
    this.children[2 * node + 1] = this.build(first + leftSize, size - leftSize, depth - 1);
    return node;
  }

  /** The areas around the first one, two, three... items of a run. */
  #sweep(start: number, stride: number, size: number, areas: Float32Array): void {
    const boxes = this.#boxes;
    const orders = this.#orders;
    let lowX = Infinity;
    let lowY = Infinity;
    let lowZ = Infinity;
    let highX = -Infinity;
    let highY = -Infinity;
    let highZ = -Infinity;
    for (let index = 0; index < size; index++) {
      const at = orders[start + index * stride] * BOX_FLOATS;
      if (boxes[at] < lowX) lowX = boxes[at];
      if (boxes[at + 1] < lowY) lowY = boxes[at + 1];
      if (boxes[at + 2] < lowZ) lowZ = boxes[at + 2];
      if (boxes[at + 3] > highX) highX = boxes[at + 3];
      if (boxes[at + 4] > highY) highY = boxes[at + 4];
      if (boxes[at + 5] > highZ) highZ = boxes[at + 5];
      areas[index] = surfaceArea(highX - lowX, highY - lowY, highZ - lowZ);
    }
  }

  /** Splits the other axes' runs as this one's is split, and keeps them sorted. */
  #partition(first: number, size: number, splitAxis: number, leftSize: number): void {
    const orders = this.#orders;
    const isLeft = this.#isLeft;
    const rightItems = this.#rightItems;
    for (let index = 0; index < size; index++) {
      isLeft[orders[splitAxis * this.#count + first + index]] = +(index < leftSize);
    }
    for (let axis = 0; axis < 3; axis++) {
      if (axis === splitAxis) continue;
      const start = axis * this.#count + first;
      let left = 0;
      for (let index = 0; index < size; index++) {
        const item = orders[start + index];
        rightItems[index - left] = item;
        orders[start + left] = item;
        left += isLeft[item];
      }
      for (let index = left; index < size; index++)
        orders[start + index] = rightItems[index - left];
    }
  }
}

/** `count` is at least 2. */
export function buildBinaryTree(boxes: Float32Array, count: number): BinaryTree {
  const sweeper = new Sweeper(boxes, count);
  sweeper.build(0, count, Math.ceil(Math.log2(count)) + SPARE_DEPTH);
  return sweeper;
}
