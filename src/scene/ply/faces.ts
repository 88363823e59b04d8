import {CornerTable} from '../meshes/corner-table.ts';
import {NumberList} from '../meshes/number-list.ts';
import {triangulate} from '../meshes/triangulate.ts';
import {
  decodeColors,
  flipV,
  pick,
  pickVertices,
  type Vertices,
  vertexCompactor
} from '../meshes/vertices.ts';
import type {ModelMesh} from '../model.ts';
import {COLOR_NAMES, findProperties, findProperty, type PlyElement, whiteOf} from './header.ts';
import type {Run} from './records.ts';
import type {VertexReader} from './vertices.ts';

/** Collects the records of a `face` element as triangles, in a list for each texture. */
export class FaceReader {
  readonly #element: PlyElement;
  readonly #vertices: VertexReader;
  readonly #vertexCount: number;
  readonly #textureCount: number;
  readonly #properties;
  readonly #triangles = new Map<number, NumberList<Uint32Array>>();
  readonly #corners = new CornerTable();
  /** What a face gives a corner: u and v, then RGBA, each if the file has them. */
  readonly #cornerValues: Float32Array;
  readonly #cornerKey: Uint32Array;
  readonly #polygon: number[] = [];

  constructor(
    element: PlyElement,
    vertices: VertexReader,
    counts: {vertices: number; textures: number}
  ) {
    this.#element = element;
    this.#vertices = vertices;
    this.#vertexCount = counts.vertices;
    this.#textureCount = counts.textures;
    const indices = findProperty(element, ['vertex_indices', 'vertex_index'], true);
    if (indices < 0) throw new Error('the faces must have the list "vertex_indices"');
    const coordinates = findProperty(element, ['texcoord'], true);
    const texture = counts.textures > 0 ? findProperty(element, ['texnumber']) : -1;
    const colors = findProperties(element, COLOR_NAMES);
    this.#properties = {indices, coordinates, texture, colors};
    this.#cornerValues = new Float32Array((coordinates < 0 ? 0 : 2) + (colors ? 4 : 0));
    this.#cornerKey = new Uint32Array(this.#cornerValues.buffer);
  }

  reserve(): void {
    if (this.#properties.texture < 0) this.#trianglesOf(0).reserve(this.#element.count * 3);
  }

  consume(run: Run): void {
    const {indices, texture} = this.#properties;
    const isPlain = this.#cornerKey.length === 0 && texture < 0;
    if (isPlain && run.lengthOf(indices) === 3) this.#addTriangles(run);
    else this.#addPolygons(run);
  }

  /** By `texnumber`, which is -1 for faces that have no texture. */
  finish(fileVertices: Vertices): Map<number, ModelMesh> {
    const vertices = this.#cornerKey.length > 0 ? this.#splitVertices(fileVertices) : fileVertices;
    const lists = [...this.#triangles].filter(([, list]) => list.length > 0);
    const compact = vertexCompactor(lists.length > 1 ? vertices.positions.length / 3 : 0);
    return new Map(
      lists.map(([texture, list]) => {
        const indices = list.finish();
        const own = lists.length > 1 ? pickVertices(vertices, compact(indices)) : vertices;
        return [texture, {...own, indices}];
      })
    );
  }

  #trianglesOf(texture: number): NumberList<Uint32Array> {
    let triangles = this.#triangles.get(texture);
    if (!triangles) {
      triangles = new NumberList(Uint32Array, this.#element.count * 3);
      this.#triangles.set(texture, triangles);
    }
    return triangles;
  }

  #checkedIndices(run: Run): Float64Array {
    const size = run.lengthOf(this.#properties.indices);
    const indices = run.column(this.#properties.indices);
    for (let at = 0; at < run.count * size; at++) {
      const vertex = indices[at];
      if (vertex >>> 0 === vertex && vertex < this.#vertexCount) continue;
      const face = run.first + Math.floor(at / size);
      throw new Error(`face ${face} names vertex ${vertex}, but there are ${this.#vertexCount}`);
    }
    return indices;
  }

  /** The way that most large scans take, straight from the file into the result. */
  #addTriangles(run: Run): void {
    const triangles = this.#trianglesOf(0);
    const start = triangles.extend(run.count * 3);
    const {data, length} = triangles;
    if (!run.isInteger(this.#properties.indices)) {
      data.set(this.#checkedIndices(run).subarray(0, run.count * 3), start);
      return;
    }
    const vertexCount = this.#vertexCount;
    run.copy(this.#properties.indices, data, start, 3);
    for (let at = start; at < length; at++) {
      // A negative index has wrapped, so the error comes from the numbers as they were stored.
      if (data[at] >= vertexCount) this.#checkedIndices(run);
    }
  }

  #addPolygons(run: Run): void {
    const size = run.lengthOf(this.#properties.indices);
    const indices = this.#checkedIndices(run);
    const {positions} = this.#vertices;
    if (size > 3 && positions.length === 0) {
      throw new Error('polygons come before their vertices; save the vertices first');
    }
    const {coordinates, texture, colors} = this.#properties;
    const hasCoordinates = coordinates >= 0 && run.lengthOf(coordinates) === 2 * size;
    const uvs = hasCoordinates ? run.column(coordinates) : undefined;
    const textures = texture < 0 ? undefined : run.column(texture);
    const channels = colors?.map(property => run.column(property));
    const polygon = this.#polygon;
    const values = this.#cornerValues.fill(0);

    for (let face = 0; face < run.count; face++) {
      for (let corner = 0; corner < size; corner++) polygon[corner] = indices[face * size + corner];
      const split = triangulate(positions.data, polygon, size);
      for (let channel = 0; channels && channel < 3; channel++) {
        values[values.length - 4 + channel] = channels[channel][face];
      }
      for (let corner = 0; values.length > 0 && corner < size; corner++) {
        if (uvs) {
          values[0] = uvs[(face * size + corner) * 2];
          values[1] = uvs[(face * size + corner) * 2 + 1];
        }
        polygon[corner] = this.#corners.vertexOf(polygon[corner], this.#cornerKey);
      }
      const number = textures ? Math.floor(textures[face]) : 0;
      const isKnown = number === 0 || (number > 0 && number < this.#textureCount);
      const isMapped = isKnown && (coordinates < 0 || hasCoordinates);
      const triangles = this.#trianglesOf(isMapped ? number : -1);
      for (let at = 0; at < split.length; at++) triangles.push(polygon[split[at]]);
    }
  }

  #splitVertices(fileVertices: Vertices): Vertices {
    const {coordinates, colors} = this.#properties;
    const sources = this.#corners.positions.finish();
    const vertices = pickVertices(fileVertices, sources);
    const values = new Float32Array(this.#corners.keys.data.buffer);
    const stride = this.#cornerKey.length;
    const all = sources.map((_, vertex) => vertex);
    if (coordinates >= 0) {
      vertices.uv0 = pick(values, all, 2, {stride});
      flipV(vertices.uv0);
    }
    // MeshLab writes white faces beside a scan's vertex colours.
    if (colors && !vertices.colors) {
      vertices.colors = pick(values, all, 4, {stride, offset: stride - 4});
      decodeColors(vertices.colors, whiteOf(this.#element.properties[colors[0]]));
    }
    return vertices;
  }
}
