import type {TextScanner} from '../input/text-scanner.ts';
import {CornerTable} from '../meshes/corner-table.ts';
import {NumberList} from '../meshes/number-list.ts';
import {triangulate} from '../meshes/triangulate.ts';
import {decodeColors, flipV, pick, pickVertices, vertexCompactor} from '../meshes/vertices.ts';
import type {ModelMesh} from '../model.ts';

/** Stands for the coordinates or normal of a corner that has none. */
const ABSENT = 0xffffffff;
const WITH_COORDINATES = 1;
const WITH_NORMALS = 2;

export interface ObjMesh {
  material: string | undefined;
  mesh: ModelMesh;
}

/** Collects the `v`, `vt`, `vn` and `f` statements of an OBJ file. */
export class ObjGeometry {
  /** Of faces with fewer than three corners. */
  shortFaceCount = 0;
  readonly #scanner: TextScanner;
  readonly #positions = new NumberList(Float64Array);
  readonly #colors = new NumberList(Float32Array);
  readonly #coordinates = new NumberList(Float32Array);
  readonly #normals = new NumberList(Float32Array);
  readonly #corners = new CornerTable();
  /** For each material, a list of triangles for each set of attributes. */
  readonly #triangles = new Map<string | undefined, NumberList<Uint32Array>[]>();
  #current: NumberList<Uint32Array>[] = [];
  readonly #key = new Uint32Array(2);
  readonly #polygonPositions: number[] = [];
  readonly #polygonVertices: number[] = [];
  readonly #extras = new Float64Array(4);

  constructor(scanner: TextScanner) {
    this.#scanner = scanner;
    this.useMaterial(undefined);
  }

  get positionCount(): number {
    return this.#positions.length / 3;
  }

  useMaterial(name: string | undefined): void {
    this.#current = this.#triangles.get(name) ?? [];
    this.#triangles.set(name, this.#current);
  }

  readPosition(): void {
    this.#readNumbers(this.#positions, 3);
    let count = 0;
    while (count < 4 && this.#scanner.hasWord()) this.#extras[count++] = this.#scanner.readNumber();
    // One more number is a weight, which only curves use.
    if (count < 3) return;
    this.#padColors();
    const start = this.#colors.length - 4;
    for (let channel = 0; channel < 3; channel++) {
      this.#colors.data[start + channel] = this.#extras[channel];
    }
  }

  readCoordinates(): void {
    this.#readNumbers(this.#coordinates, 1);
    this.#coordinates.push(this.#scanner.hasWord() ? this.#scanner.readNumber() : 0);
  }

  readNormal(): void {
    this.#readNumbers(this.#normals, 3);
  }

  readFace(): void {
    const scanner = this.#scanner;
    const key = this.#key;
    let attributes = WITH_COORDINATES | WITH_NORMALS;
    let count = 0;
    for (; scanner.hasWord(); count++) {
      const position = this.#readIndex(this.positionCount, 'vertex');
      key[0] = this.#readOptionalIndex(this.#coordinates.length / 2, 'texture coordinate');
      key[1] = this.#readOptionalIndex(this.#normals.length / 3, 'normal');
      if (key[0] === ABSENT) attributes &= ~WITH_COORDINATES;
      if (key[1] === ABSENT) attributes &= ~WITH_NORMALS;
      this.#polygonPositions[count] = position;
      this.#polygonVertices[count] = this.#corners.vertexOf(position, key);
    }
    if (count < 3) this.shortFaceCount++;
    this.#current[attributes] ??= new NumberList(Uint32Array);
    const triangles = this.#current[attributes];
    const split = triangulate(this.#positions.data, this.#polygonPositions, count);
    for (let at = 0; at < split.length; at++) triangles.push(this.#polygonVertices[split[at]]);
  }

  finish(): ObjMesh[] {
    const colors = this.#finishColors();
    const byPosition = {positions: this.#positions.data, colors};
    const compact = vertexCompactor(this.#corners.positions.length);
    const meshOf = (indices: Uint32Array, attributes: number): ModelMesh => {
      const used = compact(indices);
      const keysAt = (offset: number) =>
        pick(this.#corners.keys.data, used, 1, {stride: 2, offset});
      const positions = pick(this.#corners.positions.data, used, 1);
      const mesh: ModelMesh = {...pickVertices(byPosition, positions), indices};
      if (attributes & WITH_NORMALS) mesh.normals = pick(this.#normals.data, keysAt(1), 3);
      if (attributes & WITH_COORDINATES) {
        mesh.uv0 = pick(this.#coordinates.data, keysAt(0), 2);
        flipV(mesh.uv0);
      }
      return mesh;
    };
    return [...this.#triangles].flatMap(([material, lists]) =>
      lists.flatMap((list, attributes) =>
        list.length > 0 ? [{material, mesh: meshOf(list.finish(), attributes)}] : []
      )
    );
  }

  #readNumbers(list: NumberList<Float32Array | Float64Array>, count: number): void {
    for (let index = 0; index < count; index++) {
      if (!this.#scanner.hasWord()) throw this.#scanner.error(`${count} numbers are needed`);
      list.push(this.#scanner.readNumber());
    }
  }

  /** Indices count from 1, or back from the last element so far. */
  #readIndex(count: number, what: string): number {
    const written = this.#scanner.readNumber();
    const index = written < 0 ? count + written : written - 1;
    if (index >>> 0 === index && index < count) return index;
    throw this.#scanner.error(`a face names ${what} ${written}, but ${count} come before it`);
  }

  #readOptionalIndex(count: number, what: string): number {
    const scanner = this.#scanner;
    if (!scanner.acceptSlash() || !scanner.isInNumber) return ABSENT;
    if (count > 0) return this.#readIndex(count, what);
    // Some exporters write indices for attributes that they leave out.
    scanner.readNumber();
    return ABSENT;
  }

  /** Gives every position so far a colour, which is NaN until it is set. */
  #padColors(): void {
    const start = this.#colors.extend(this.positionCount * 4 - this.#colors.length);
    this.#colors.data.fill(Number.NaN, start, this.#colors.length);
  }

  #finishColors(): Float32Array | undefined {
    if (this.#colors.length === 0) return undefined;
    this.#padColors();
    const colors = this.#colors.data.subarray(0, this.#colors.length);
    decodeColors(colors);
    return colors;
  }
}
