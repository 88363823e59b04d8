interface Gap {
  start: number;
  end: number;
}

/** First-fit allocation of ranges from 0 up to a limit, which keeps what is in use low. */
export class RangeAllocator {
  /** Sorted, and never touching each other or `#top`. */
  readonly #gaps: Gap[] = [];
  #top = 0;

  /** The end of the highest range in use. */
  get top(): number {
    return this.#top;
  }

  allocate(length: number, limit: number): number | undefined {
    const index = this.#gaps.findIndex(({start, end}) => end - start >= length);
    const start = index < 0 ? this.#top : this.#gaps[index].start;
    if (start + length > limit) return undefined;
    if (index < 0) this.#top += length;
    else if (start + length === this.#gaps[index].end) this.#gaps.splice(index, 1);
    else this.#gaps[index].start += length;
    return start;
  }

  free(start: number, length: number): void {
    const gaps = this.#gaps;
    let low = 0;
    for (let high = gaps.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (gaps[middle].start < start) low = middle + 1;
      else high = middle;
    }
    const gap = {start, end: start + length};
    if (gaps[low]?.start === gap.end) gap.end = gaps.splice(low, 1)[0].end;
    if (gaps[low - 1]?.end === gap.start) gap.start = gaps.splice(--low, 1)[0].start;
    if (gap.end === this.#top) this.#top = gap.start;
    else gaps.splice(low, 0, gap);
  }
}
