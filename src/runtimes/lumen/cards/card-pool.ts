import type {Buffer} from '@luma.gl/core';
import {type Gpu, nativeBuffer, WORD_BYTES} from '../../gpu/index.ts';
import type {CardTables} from './card-tables.ts';
import {CARD_STRIDE, REQUEST_SLOTS, REQUEST_WORDS} from './layouts.ts';

/** At least this many slots of the index for each card, so that few searches take a second step. */
const INDEX_ROOM = 3;
/** Tables get this many times the room that they need, so that the cards seldom move for them. */
const TABLE_ROOM = 2;
/** However short memory is. Fewer would not cover a room. */
const FEWEST_CARDS = 1024;

/** The buffers of the cards. They grow as cards are asked for, and keep what they hold. */
export class CardPool {
  capacity = 0;
  cards!: Buffer;
  lists!: Buffer;
  readonly #gpu: Gpu;
  #tableWords = 0;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
  }

  get bytes(): number {
    return this.capacity && this.cards.byteLength + this.lists.byteLength;
  }

  /** Where each list starts. Those from the turns on are made anew each frame. */
  get listAddresses() {
    const {capacity} = this;
    const uses = REQUEST_SLOTS * REQUEST_WORDS;
    const indexMask = 2 ** Math.ceil(Math.log2(capacity * INDEX_ROOM)) - 1;
    const [free, turns, index] = [1, 2, 3].map(before => uses + before * capacity);
    return {uses, free, turns, index, indexMask};
  }

  get tableAddress(): number {
    return this.capacity * CARD_STRIDE;
  }

  /** The most cards that one binding holds beside the tables, and that the GPU has memory for. */
  mostCardsBeside({words}: CardTables): number {
    const tableWords = Math.max(this.#tableWords, TABLE_ROOM * words.u32.length);
    const {largestBinding, memory} = this.#gpu;
    const affordable = Math.max(memory.budgetLimitBytes / WORD_BYTES / CARD_STRIDE, FEWEST_CARDS);
    return Math.min((largestBinding / WORD_BYTES - tableWords) / CARD_STRIDE, affordable);
  }

  /** Makes room, uploads the tables and clears the frame's lists. Call it between passes. */
  begin(capacity: number, {words: {u32: words}, dirty}: CardTables): void {
    const {encoder, uploads} = this.#gpu;
    const isResized = capacity !== this.capacity || words.length > this.#tableWords;
    if (isResized) this.#resize(capacity, TABLE_ROOM * words.length);
    const {start, end} = isResized ? {start: 0, end: words.length} : dirty;
    if (start < end)
      uploads.write(this.cards, this.tableAddress + start, words.subarray(start, end));
    encoder.clearBuffer(nativeBuffer(this.lists), this.listAddresses.turns * WORD_BYTES);
  }

  /** Drops every card. */
  clear(): void {
    if (this.capacity > 0) this.#gpu.retire(this.cards, this.lists);
    this.capacity = 0;
  }

  destroy(): void {
    if (this.capacity === 0) return;
    this.cards.destroy();
    this.lists.destroy();
  }

  #resize(capacity: number, tableWords: number): void {
    const gpu = this.#gpu;
    const {cards, lists} = this;
    const kept = Math.min(this.capacity, capacity);
    this.clear();
    this.capacity = capacity;
    this.#tableWords = tableWords;
    const {uses, index, indexMask} = this.listAddresses;
    this.cards = gpu.createBuffer('cards', (this.tableAddress + tableWords) * WORD_BYTES);
    this.lists = gpu.createBuffer('card lists', (index + indexMask + 1) * WORD_BYTES);
    if (kept === 0) return;
    const copy = (from: Buffer, to: Buffer, words: number) =>
      gpu.encoder.copyBufferToBuffer(
        nativeBuffer(from),
        0,
        nativeBuffer(to),
        0,
        words * WORD_BYTES
      );
    copy(cards, this.cards, kept * CARD_STRIDE);
    copy(lists, this.lists, uses + kept);
  }
}
