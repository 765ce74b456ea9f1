// One input (a file or standard input) as bytes or text, and the messages about it.
import type { Readable } from 'node:stream';
import type { FieldKind } from '../../index.js';
import { DateReader } from '../dates/reader.js';
import type { Zone } from '../dates/zones.js';
import { type Dialect, jsonDialect, type NotationOptions } from './notations.js';

const { createReadStream, fstatSync, statSync } = process.getBuiltinModule('node:fs');

/** What an export says of the index that it came from. */
export interface Schema {
  fields: Record<string, FieldKind>;
  store?: boolean;
  foldAccents?: boolean;
}

export interface ReadOptions extends NotationOptions {
  format?: string;
  encoding?: string;
  records?: string;
  delimiter?: string;
  headerLine?: number;
  columns?: string[];
  quotes?: boolean;
  /** The zone of times that name none. */
  zone?: Zone;
}

export interface Listener {
  /** Something was read in a way that the user should know of. */
  warn(source: Source, line: number, message: string): void;
  /** One record was left out; reading goes on. */
  reject(source: Source, line: number, message: string): void;
  /** A file or a record is not meant to be imported. `line` is 0 for a whole file. */
  skip(source: Source, line: number, reason: string): void;
  advance(bytes: number): void;
}

/** The rest of the input cannot be read. */
export class InputError extends Error {
  constructor(
    readonly line: number | undefined,
    message: string,
  ) {
    super(message);
  }
}

/** A record past this size cannot become a document, so no reader holds more. */
export const MAX_RECORD_LENGTH = 64 * 2 ** 20;

const HEAD_BYTES = 1024;
/** Just short of the size at which V8 gives each string pages of its own. */
const CHUNK_BYTES = 120 * 1024;
/** A log that is truncated under its writer begins with NULs, as many as it had bytes. */
const HOLE = Buffer.alloc(4);
const BYTE_ORDER_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export class Source {
  readonly dates: DateReader;
  /** How this input spells numbers and dates. Its reader may set it before the first row. */
  dialect: Dialect;
  /** The kinds that the reader knows for fields of its own making, which are not inferred. */
  readonly kinds = new Map<string, FieldKind>();
  schema: Schema | undefined;
  /** The names of a table's columns. Each fills the field that differs from it only in case or spacing. */
  columns: string[] | undefined;
  /** The first bytes, from which the format is told. */
  head = Buffer.alloc(0);
  rejected = 0;

  #stream: Readable | undefined;
  #chunks: AsyncIterator<Buffer> | undefined;
  /** Undefined for a pipe, which is being written now. */
  #modifiedAt: number | undefined;
  readonly #warned = new Set<string>();

  constructor(
    /** `-` is standard input. */
    readonly path: string,
    readonly options: ReadOptions,
    private readonly listener: Listener,
  ) {
    this.dates = new DateReader({
      zone: options.zone,
      writtenAt: () => this.#modifiedAt ?? Date.now(),
      onAmbiguousZone: (name) =>
        this.warn(0, `${name} names several zones, so its times are read as UTC; give --time-zone`),
    });
    this.dialect = jsonDialect(this.dates, options);
  }

  get name(): string {
    return this.path === '-' ? 'standard input' : this.path;
  }

  get #encoding(): string {
    return BYTE_ORDER_MARKS[this.head.toString('hex', 0, 2)] ?? this.options.encoding ?? 'utf-8';
  }

  get headText(): string {
    return new TextDecoder(this.#encoding).decode(this.head).replace(/\r\n?/g, '\n');
  }

  /** Reads the head. On a slow pipe it settles for a whole line, so that `tail -f` is not held up. */
  async open(): Promise<void> {
    const stats = this.path === '-' ? fstatSync(0) : statSync(this.path);
    if (stats.isFile()) this.#modifiedAt = stats.mtimeMs;
    const raw: Readable =
      this.path === '-'
        ? process.stdin
        : createReadStream(this.path, { highWaterMark: CHUNK_BYTES });
    this.#stream = raw;
    this.#chunks = this.#counted(raw);
    await this.#fillHead();
    if (this.head.toString('hex', 0, 2) !== '1f8b') return;
    const { pipeline } = process.getBuiltinModule('node:stream');
    const { createGunzip } = process.getBuiltinModule('node:zlib');
    const compressed = replay(this.head, this.#chunks);
    this.head = Buffer.alloc(0);
    // A failure of either stream surfaces in the iteration.
    this.#chunks = pipeline(compressed, createGunzip({ chunkSize: 65536 }), () => {})[
      Symbol.asyncIterator
    ]();
    await this.#fillHead();
  }

  close(): void {
    this.#stream?.destroy();
  }

  /** Says a thing once for each `topic`: a habit of the file would otherwise flood the terminal. */
  warn(line: number, message: string, topic = message): void {
    if (this.#warned.has(topic)) return;
    this.#warned.add(topic);
    this.listener.warn(this, line, message);
  }

  reject(line: number, message: string): void {
    this.rejected++;
    this.listener.reject(this, line, message);
  }

  skip(line: number, reason: string): void {
    this.listener.skip(this, line, reason);
  }

  bytes(): AsyncIterable<Buffer> {
    return replay(this.head, this.#chunks as AsyncIterator<Buffer>);
  }

  /** The text in pieces, as `decoder` gives it. */
  async *text(): AsyncGenerator<string> {
    const decode = this.decoder();
    for await (const chunk of this.bytes()) {
      const text = decode(chunk);
      if (text !== '') yield text;
    }
    yield decode();
  }

  /**
   * Turns each chunk in turn, and then the end, into text with every line end as `\n`. Unless
   * `lossy`, bytes that are not text are an error. A reader that counts lines anyway gives `nextLine`,
   * which spares counting them twice.
   */
  decoder(options: { lossy?: boolean; nextLine?: () => number } = {}): (chunk?: Buffer) => string {
    const { lossy, nextLine } = options;
    const decoder = new TextDecoder(this.#encoding, { fatal: !lossy });
    let line = 1;
    let afterReturn = false;
    const decode = (chunk?: Buffer): string => {
      try {
        return decoder.decode(chunk, { stream: chunk !== undefined });
      } catch {
        const shown = new TextDecoder(this.#encoding).decode(chunk).replace(/^\ufffd+/, '');
        throw new InputError(
          (nextLine?.() ?? line) + countLines(shown.slice(0, shown.indexOf('\ufffd') + 1)),
          `this is not ${this.#encoding} text; name its encoding, as in --encoding windows-1252`,
        );
      }
    };
    return (chunk) => {
      let text = decode(chunk);
      if (text === '') return text;
      const splitPair = afterReturn && text.startsWith('\n');
      afterReturn = text.endsWith('\r');
      if (splitPair) text = text.slice(1);
      if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
      if (!nextLine) line += countLines(text);
      return text;
    };
  }

  async *#counted(stream: Readable): AsyncGenerator<Buffer> {
    for await (const chunk of stream) {
      this.listener.advance(chunk.length);
      yield chunk;
    }
  }

  async #fillHead(): Promise<void> {
    let isInHole = false;
    while (this.head.length < HEAD_BYTES && !/\S.*\n/.test(this.head.toString('latin1'))) {
      const next = await this.#chunks?.next();
      if (!next || next.done) return;
      const chunk: Buffer = next.value;
      isInHole ||= this.head.length === 0 && chunk.subarray(0, HOLE.length).equals(HOLE);
      const start = isInHole ? chunk.findIndex((byte) => byte !== 0) : 0;
      if (start === -1) continue;
      isInHole = false;
      this.head = Buffer.concat([this.head, chunk.subarray(start)]);
    }
  }
}

async function* replay(head: Buffer, rest: AsyncIterator<Buffer>): AsyncGenerator<Buffer> {
  yield head;
  yield* { [Symbol.asyncIterator]: () => rest };
}
