/** V8 copies a shorter slice of a string. A longer one points into the whole, and keeps it alive. */
const SHORTEST_SHARED_SLICE = 13;

/** A reply being read. That of a synchronous call is valid only until the next call. */
export class Reply {
  #numbers: Float64Array;
  #text: string;
  #nextNumber = 0;
  #nextUnit = 0;

  constructor(numbers: Float64Array, text: string) {
    this.#numbers = numbers;
    this.#text = text;
  }

  number(): number {
    return this.#numbers[this.#nextNumber++] as number;
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  string(): string {
    const start = this.#nextUnit;
    const length = this.number() | 0;
    this.#nextUnit = start + length;
    const slice = this.#text.slice(start, this.#nextUnit);
    if (length < SHORTEST_SHARED_SLICE || length * 2 > this.#text.length) return slice;
    // Slicing a concatenation flattens it, which copies the characters out of the reply.
    return ` ${slice}`.slice(1);
  }

  /** Like `string`, but gives `likely` itself if they are equal, which V8 has already looked up. */
  name(likely: string): string {
    const length = this.#numbers[this.#nextNumber];
    if (length !== likely.length || !this.#text.startsWith(likely, this.#nextUnit))
      return this.string();
    this.#nextNumber++;
    this.#nextUnit += length;
    return likely;
  }

  optionalString(): string | undefined {
    return this.flag() ? this.string() : undefined;
  }

  numbers(): number[] {
    const count = this.number() | 0;
    const source = this.#numbers;
    const start = this.#nextNumber;
    const values = new Array<number>(count);
    for (let i = 0; i < count; i++) values[i] = source[start + i] as number;
    this.#nextNumber = start + count;
    return values;
  }

  strings(): string[] {
    const values: string[] = [];
    for (let left = this.number(); left > 0; left--) values.push(this.string());
    return values;
  }

  list<T>(readItem: (reply: Reply) => T): T[] {
    const items: T[] = [];
    for (let left = this.number(); left > 0; left--) items.push(readItem(this));
    return items;
  }
}
