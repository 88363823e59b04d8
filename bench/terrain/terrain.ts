import {writeFile} from 'node:fs/promises';
import alea from 'alea';
import {createNoise2D} from 'simplex-noise';
import type {Viewpoint} from '../../examples/scenes/field.ts';

/** In cells, which are a unit wide. The shortest keeps every triangle worth drawing from close by. */
const WAVELENGTHS = [2048, 512, 128, 32, 8];
const HEIGHT_PER_WAVELENGTH = 0.07;
const FLIGHT_HEIGHT = 40;
/** Of the terrain's side. */
const FLIGHT_RADIUS = 0.3;
/** The camera looks down by this much for each unit ahead. */
const FLIGHT_DIP = 0.45;
/** A count of 3, and three 32-bit indices. */
const FACE_BYTES = 13;

/** A square height field about the y axis, of which no part repeats. */
export class Terrain {
  /** Cells along a side. */
  readonly side: number;
  /** Known once it is written. */
  lowest = Infinity;
  readonly #noise = createNoise2D(alea('terrain'));

  constructor(leastTriangleCount: number) {
    this.side = Math.ceil(Math.sqrt(leastTriangleCount / 2));
  }

  get triangleCount(): number {
    return 2 * this.side ** 2;
  }

  heightAt(x: number, z: number): number {
    let height = 0;
    for (const wavelength of WAVELENGTHS) {
      height += wavelength * this.#noise(x / wavelength + wavelength, z / wavelength);
    }
    return HEIGHT_PER_WAVELENGTH * height;
  }

  /** One circle, low over the ground. */
  flight(frames: number): Viewpoint[] {
    return Array.from({length: frames}, (_, frame) => {
      const angle = (2 * Math.PI * frame) / frames;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const [x, z] = [cos, sin].map(value => value * FLIGHT_RADIUS * this.side);
      return {
        position: [x, this.heightAt(x, z) + FLIGHT_HEIGHT, z],
        direction: [-sin, -FLIGHT_DIP, cos]
      };
    });
  }

  /** As a binary PLY file, a row at a time. */
  writePly(path: string): Promise<void> {
    return writeFile(path, this.#plyChunks());
  }

  *#plyChunks(): Generator<string | Uint8Array> {
    yield [
      'ply',
      'format binary_little_endian 1.0',
      `element vertex ${(this.side + 1) ** 2}`,
      ...['x', 'y', 'z'].map(axis => `property float ${axis}`),
      `element face ${this.triangleCount}`,
      'property list uchar uint vertex_indices',
      'end_header\n'
    ].join('\n');
    for (let row = 0; row <= this.side; row++) yield this.#vertexRow(row);
    for (let row = 0; row < this.side; row++) yield this.#faceRow(row);
  }

  #vertexRow(row: number): Uint8Array {
    const {side} = this;
    const positions = new Float32Array((side + 1) * 3);
    for (let column = 0; column <= side; column++) {
      const [x, z] = [column - side / 2, row - side / 2];
      const y = this.heightAt(x, z);
      this.lowest = Math.min(this.lowest, y);
      positions.set([x, y, z], column * 3);
    }
    return new Uint8Array(positions.buffer);
  }

  #faceRow(row: number): Uint8Array {
    const {side} = this;
    const faces = new DataView(new ArrayBuffer(2 * side * FACE_BYTES));
    const write = (face: number, a: number, b: number, c: number) => {
      const at = face * FACE_BYTES;
      faces.setUint8(at, 3);
      faces.setUint32(at + 1, a, true);
      faces.setUint32(at + 5, b, true);
      faces.setUint32(at + 9, c, true);
    };
    for (let column = 0; column < side; column++) {
      const here = row * (side + 1) + column;
      const next = here + side + 1;
      write(2 * column, here, next, next + 1);
      write(2 * column + 1, here, next + 1, here + 1);
    }
    return new Uint8Array(faces.buffer);
  }
}
