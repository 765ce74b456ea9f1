/** Positions in a request's numbers. */
export const Header = { op: 0, handle: 1, ticket: 2, timeoutMs: 3, size: 4 } as const;

/** Up to this length, a loop copies a string faster than a call into Node does. */
const SHORT_STRING = 28;
/** Buffers that have grown past this many elements are kept only until they are collected. */
const LARGEST_KEPT = 1 << 20;

// A request is taken from here while it is written, so one that a user's getter starts meanwhile
// gets buffers of its own. A request abandoned by a throw is simply collected.
let spare: Request | undefined;
let largeSpare: WeakRef<Request> | undefined;

/** A request being written: a stream of numbers beside a stream of UTF-16 units. */
export class Request {
  numbers = new Float64Array(256);
  numberCount = 0;
  text = new Uint16Array(1024);
  textLength = 0;
  #textBytes = Buffer.from(this.text.buffer);

  static start(op: number): Request {
    const request = spare ?? largeSpare?.deref() ?? new Request();
    spare = largeSpare = undefined;
    const { numbers } = request;
    numbers[Header.op] = op;
    numbers[Header.handle] = 0;
    numbers[Header.ticket] = 0;
    numbers[Header.timeoutMs] = Infinity;
    request.numberCount = Header.size;
    request.textLength = 0;
    return request;
  }

  /** Offers the buffers for reuse, once the core has read them. */
  release(): void {
    if (this.numbers.length <= LARGEST_KEPT && this.text.length <= LARGEST_KEPT) spare = this;
    else largeSpare = new WeakRef(this);
  }

  number(value: number): this {
    if (this.numberCount === this.numbers.length) this.#growNumbers();
    this.numbers[this.numberCount++] = value;
    return this;
  }

  flag(value: boolean): this {
    return this.number(value ? 1 : 0);
  }

  /** Leaves room for a count that is not known yet, and gives its position for `fill`. */
  reserve(): number {
    return this.number(0).numberCount - 1;
  }

  fill(position: number, value: number): this {
    this.numbers[position] = value;
    return this;
  }

  string(value: string): this {
    const { length } = value;
    const start = this.textLength;
    if (start + length > this.text.length) this.#growText(start + length);
    if (length <= SHORT_STRING) {
      const { text } = this;
      for (let i = 0; i < length; i++) text[start + i] = value.charCodeAt(i);
    } else {
      this.#textBytes.write(value, start * 2, length * 2, 'utf16le');
    }
    this.textLength = start + length;
    return this.number(length);
  }

  optionalString(value: string | undefined): this {
    return value === undefined ? this.number(0) : this.number(1).string(value);
  }

  strings(values: readonly string[]): this {
    this.number(values.length);
    for (const value of values) this.string(value);
    return this;
  }

  /** Writes the op and the parts of another request, which is then done with. */
  embed(other: Request): this {
    this.number(other.numbers[Header.op] as number);
    for (let i = Header.size; i < other.numberCount; i++) this.number(other.numbers[i] as number);
    const end = this.textLength + other.textLength;
    if (end > this.text.length) this.#growText(end);
    this.text.set(other.text.subarray(0, other.textLength), this.textLength);
    this.textLength = end;
    other.release();
    return this;
  }

  #growNumbers(): void {
    const numbers = new Float64Array(this.numbers.length * 2);
    numbers.set(this.numbers);
    this.numbers = numbers;
  }

  #growText(needed: number): void {
    const text = new Uint16Array(Math.max(needed, this.text.length * 2));
    text.set(this.text.subarray(0, this.textLength));
    this.text = text;
    this.#textBytes = Buffer.from(text.buffer);
  }
}
