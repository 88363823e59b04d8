// A triangle is one byte: which open edge it lies across (its gate), where its third vertex (its
// tip) comes from, and which of its corners is first. The order of triangles is kept.

import {MAX_CLUSTER_VERTICES} from '../format.ts';
import {type Channels, malformed} from './channels.ts';
import {Frontier, NO_EDGE} from './frontier.ts';

const TIP_NEW = 0;
const TIP_BEFORE_GATE = 1;
const TIP_AFTER_GATE = 2;
const TIP_GIVEN = 3;
const TIP_BITS = 2;

/** From this rank on, the rest of the rank follows in `corners`. */
const FAR_RANK = 20;
const NO_GATE = ((FAR_RANK + 1) * 3) << TIP_BITS;

/** The corner after each, twice round. */
const CORNERS = Uint8Array.of(0, 1, 2, 0, 1);

export class Connectivity {
  readonly frontier = new Frontier();
  /**
   * By vertex, three earlier ones to predict it from: the ends of the gate that brought it in, and
   * the vertex behind that gate. Without a gate all three are one vertex, or -1 for vertex 0.
   */
  readonly guides = new Int8Array(3 * MAX_CLUSTER_VERTICES);
  /** One more than the highest vertex so far. */
  #fresh = 0;
  #vertexCount = 0;

  write(channels: Channels, triangles: Uint8Array, vertexCount: number): void {
    this.#reset(vertexCount);
    for (let at = 0; at < triangles.length; at += 3) {
      let gate = NO_EDGE;
      let corner = 0;
      for (let other = 0; other < 3; other++) {
        const edge = this.frontier.find(triangles[at + CORNERS[other + 1]], triangles[at + other]);
        if (edge <= gate) continue;
        gate = edge;
        corner = other;
      }
      const tip = triangles[at + CORNERS[corner + 2]];
      const symbol = gate === NO_EDGE ? NO_GATE : this.#describe(channels, gate, corner, tip);
      this.#code(channels, channels.triangles.byte(symbol), gate, triangles, at);
    }
  }

  read(channels: Channels, triangles: Uint8Array, vertexCount: number): void {
    this.#reset(vertexCount);
    for (let at = 0; at < triangles.length; at += 3) {
      const symbol = channels.triangles.byte(0);
      let gate = NO_EDGE;
      if (symbol < NO_GATE) {
        const rank = ((symbol >> TIP_BITS) / 3) | 0;
        gate = this.frontier.atRank(rank < FAR_RANK ? rank : rank + channels.corners.unsigned(0));
        if (gate === NO_EDGE) malformed('a triangle across an edge that is not open');
      }
      this.#code(channels, symbol, gate, triangles, at);
    }
  }

  #reset(vertexCount: number): void {
    this.frontier.reset(vertexCount);
    this.#fresh = 0;
    this.#vertexCount = vertexCount;
    for (let vertex = 0; vertex < vertexCount; vertex++) this.#guide(vertex, vertex - 1);
  }

  #guide(vertex: number, a: number, b = a, behind = a): void {
    this.guides[vertex * 3] = a;
    this.guides[vertex * 3 + 1] = b;
    this.guides[vertex * 3 + 2] = behind;
  }

  #describe(channels: Channels, gate: number, corner: number, tip: number): number {
    const {frontier} = this;
    let kind = TIP_GIVEN;
    if (tip === this.#fresh) kind = TIP_NEW;
    else if (tip === frontier.previous[frontier.from[gate]]) kind = TIP_BEFORE_GATE;
    else if (tip === frontier.next[frontier.to[gate]]) kind = TIP_AFTER_GATE;
    const rank = frontier.rankOf(gate);
    if (rank >= FAR_RANK) channels.corners.unsigned(rank - FAR_RANK);
    return ((Math.min(rank, FAR_RANK) * 3 + corner) << TIP_BITS) | kind;
  }

  #code(channels: Channels, symbol: number, gate: number, triangles: Uint8Array, at: number) {
    if (gate === NO_EDGE) {
      this.#codeWithoutGate(channels, triangles, at);
      return;
    }
    const {frontier} = this;
    const corner = (symbol >> TIP_BITS) % 3;
    const kind = symbol & ((1 << TIP_BITS) - 1);
    const a = frontier.to[gate];
    const b = frontier.from[gate];
    const tipAt = at + CORNERS[corner + 2];
    let tip = this.#fresh;
    if (kind === TIP_BEFORE_GATE) tip = frontier.previous[b];
    else if (kind === TIP_AFTER_GATE) tip = frontier.next[a];
    else if (kind === TIP_GIVEN) tip = channels.corners.near(triangles[tipAt], tip);
    if (this.#isNew(tip)) this.#guide(tip, a, b, frontier.opposite[gate]);

    triangles[at + corner] = a;
    triangles[at + CORNERS[corner + 1]] = b;
    triangles[tipAt] = tip;
    frontier.close(gate);
    frontier.add(b, tip, a);
    frontier.add(tip, a, b);
  }

  #codeWithoutGate(channels: Channels, triangles: Uint8Array, at: number): void {
    const known = this.#fresh;
    let neighbour = -1;
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = channels.corners.near(triangles[corner], this.#fresh);
      if (!this.#isNew(vertex) && vertex < known) neighbour = vertex;
      triangles[corner] = vertex;
    }
    for (let corner = 0; corner < 3; corner++) {
      const vertex = triangles[at + corner];
      if (vertex >= known && neighbour >= 0) this.#guide(vertex, neighbour);
      const following = triangles[at + CORNERS[corner + 1]];
      this.frontier.add(vertex, following, triangles[at + CORNERS[corner + 2]]);
    }
  }

  #isNew(vertex: number): boolean {
    if (vertex < 0 || vertex >= this.#vertexCount)
      malformed("an index past its cluster's vertices");
    if (vertex < this.#fresh) return false;
    this.#fresh = vertex + 1;
    return true;
  }
}
