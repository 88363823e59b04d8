import {encodeCluster} from '../encode-cluster.ts';
import {MAX_CLUSTER_TRIANGLES, MAX_CLUSTER_VERTICES, RECORD, STREAMS} from '../format.ts';
import {Words} from '../layout.ts';
import {boxOfRows} from '../volumes.ts';
import {type Channel, type Channels, malformed} from './channels.ts';
import {Connectivity} from './connectivity.ts';
import {PageVertices, PRIMITIVE_ID_BIT, vertexStreamsOf} from './page-vertices.ts';
import {codePositions, codeStreams} from './predict.ts';
import {getField, setField} from './records.ts';
import {SharedVertices} from './shared-vertices.ts';
import type {PackedCluster} from './unpack.ts';

/** From this many bits a position, a reference to an equal one is shorter than a residual. */
const COSTLY_POSITION_BITS = 36;

/** Codes a cluster's data, and packs it into a page. It is large, so one serves many pages. */
export class ClusterCoder {
  readonly #vertices = new PageVertices();
  readonly #connectivity = new Connectivity();
  readonly #shared = new SharedVertices(this.#vertices);
  readonly #indices = new Int32Array(3 * MAX_CLUSTER_TRIANGLES);
  readonly #triangles = new Uint8Array(3 * MAX_CLUSTER_TRIANGLES);
  readonly #primitives = new Words(MAX_CLUSTER_TRIANGLES);
  readonly #rows = new Uint32Array(MAX_CLUSTER_VERTICES);
  #steps: number[] = [];
  #lastPrimitive = 0;

  beginPage(): void {
    this.#vertices.mask = -1;
    this.#lastPrimitive = 0;
  }

  /**
   * Fills in the record's box, offset, widths and streams, and writes the data from word `start`.
   *
   * @param source What a writer is to store.
   * @returns The word after the data.
   */
  code(channels: Channels, page: Words, record: number, start: number, source?: PackedCluster) {
    const triangleCount = getField(page.u32, record, 'count');
    const vertexCount = getField(page.u32, record, 'vertexCount');
    if (triangleCount === 0 || triangleCount > MAX_CLUSTER_TRIANGLES) {
      malformed(`a cluster of ${triangleCount} triangles`);
    }
    const vertices = this.#vertices;
    const triangles = this.#triangles.subarray(0, 3 * triangleCount);
    this.#codeLayout(channels.structure, source);
    vertices.addCluster(vertexCount);

    if (source) {
      source.unpack(vertices, this.#indices, this.#primitives.i32);
      this.#triangles.set(this.#indices);
      this.#connectivity.write(channels, triangles, vertexCount);
    } else this.#connectivity.read(channels, triangles, vertexCount);
    vertices.keepBorder(this.#connectivity.frontier);
    if (!source) this.#shared.read(channels.runs);
    else this.#shared.write(channels.runs, source.positionBits < COSTLY_POSITION_BITS ? 3 : 1);

    const {positionSources, streamSources} = this.#shared;
    const topology = {triangles, guides: this.#connectivity.guides, positionSources, streamSources};
    codePositions(channels, vertices, topology);
    codeStreams(channels, vertices, topology);
    if (vertices.mask & PRIMITIVE_ID_BIT) this.#codePrimitives(channels.primitiveId, triangleCount);
    return this.#pack(page, record, start, triangles);
  }

  /** 0 keeps the streams and steps of the cluster before. Otherwise they follow. */
  #codeLayout(channel: Channel, source?: PackedCluster): void {
    const {mask: ownMask = 0, steps = []} = source ?? {};
    const isSame =
      ownMask === this.#vertices.mask && steps.every((bits, at) => bits === this.#steps[at]);
    const mask = channel.unsigned(isSame ? 0 : ownMask + 1) - 1;
    if (mask < 0 && this.#vertices.mask >= 0) return;
    if (mask < 0 || mask >= 1 << STREAMS.length) malformed('unknown streams');
    this.#steps = vertexStreamsOf(mask).map((_, index) => channel.near(steps[index], 0));
    const {f32} = new Words(Uint32Array.from(this.#steps));
    if (!f32.every(Number.isFinite)) malformed('a step that is not finite');
    this.#vertices.setLayout(mask, [...f32]);
  }

  #codePrimitives(channel: Channel, count: number): void {
    const {i32} = this.#primitives;
    for (let triangle = 0; triangle < count; triangle++) {
      this.#lastPrimitive = channel.near(i32[triangle], this.#lastPrimitive);
      i32[triangle] = this.#lastPrimitive;
    }
  }

  #pack(page: Words, record: number, start: number, triangles: Uint8Array): number {
    const table = this.#vertices;
    const rows = this.#rows.subarray(0, table.count - table.first);
    for (let vertex = 0; vertex < rows.length; vertex++) rows[vertex] = table.first + vertex;
    const box = boxOfRows(table.data, table.stride, rows);
    const primitives = this.#primitives.u32.subarray(0, triangles.length / 3);
    const cluster = {vertices: rows, triangles, primitives, box};
    const encoded = encodeCluster(
      cluster,
      table,
      (table.mask & PRIMITIVE_ID_BIT) !== 0,
      page,
      start
    );

    const {offsets} = RECORD;
    for (let axis = 0; axis < 3; axis++) {
      if (box[axis + 3] - box[axis] >= 2 ** 31) malformed('a cluster wider than the grid');
      page.i32[record + offsets.boxMin + axis] = box[axis];
      page.i32[record + offsets.boxMax + axis] = box[axis + 3];
    }
    page.u32[record + offsets.offset] = start - record;
    setField(page.u32, record, 'positionWidths', encoded.positionWidths);
    setField(page.u32, record, 'streams', encoded.streams);
    return encoded.end;
  }
}
