// Cuts a stream of JSON into the texts of its records, with their line numbers, holding one record
// at a time. It follows only brackets and strings: `JSON.parse` judges each record.
import { InputError, MAX_RECORD_LENGTH } from './source.js';

export interface JsonText {
  text: string;
  line: number;
  /** Whether it is an item of an array. */
  listed: boolean;
}

/** An array or object on the way to the records. */
interface Container {
  closer: ']' | '}';
  path: string;
  /** In an object, the name of the member whose value comes next. */
  member?: string;
}

/** A value that is being passed over, perhaps across several pieces. */
interface Span {
  role: 'record' | 'name' | 'other';
  line: number;
  text: string;
  depth: number;
  inString: boolean;
  escaped: boolean;
}

export class JsonSplitter {
  readonly #containers: Container[] = [];
  #span: Span | undefined;
  #line = 1;
  #found = false;

  /** `target` is the dotted path of the records; the empty path is the top level. */
  constructor(private readonly target: string) {}

  *push(piece: string): Generator<JsonText> {
    let at = 0;
    while (at < piece.length) {
      const span = this.#span ?? this.#step(piece[at] as string);
      if (!span) {
        at++;
        continue;
      }
      const end = this.#pass(span, piece, at);
      if (span.role !== 'other') span.text += piece.slice(at, end);
      if (span.text.length > MAX_RECORD_LENGTH) {
        throw new InputError(
          span.line,
          'the record is longer than 64 MiB; if it wraps a list, name that with --records',
        );
      }
      this.#span = end === undefined ? span : undefined;
      if (end === undefined) return;
      at = end;
      const parent = this.#containers.at(-1);
      if (parent) parent.member = span.role === 'name' ? span.text.slice(1, -1) : undefined;
      if (span.role === 'record')
        yield { text: span.text, line: span.line, listed: parent?.closer === ']' };
    }
  }

  end(): void {
    if (this.#span)
      throw new InputError(this.#span.line, 'the file ends inside the value that begins here');
    const open = this.#containers.at(-1);
    if (open) throw new InputError(this.#line, `the file ends before its closing ${open.closer}`);
    if (this.target !== '' && !this.#found) {
      throw new InputError(undefined, `there is no member "${this.target}" to take records from`);
    }
  }

  /** Handles one character between values. Gives a span if the character begins one. */
  #step(character: string): Span | undefined {
    if (character === '\n') this.#line++;
    if (' \t\n,:'.includes(character)) return undefined;
    const parent = this.#containers.at(-1);
    if (character === parent?.closer) {
      this.#containers.pop();
      const outer = this.#containers.at(-1);
      if (outer) outer.member = undefined;
      return undefined;
    }
    if (!/[[{"\d\-tfn]/.test(character)) {
      throw new InputError(this.#line, `invalid JSON: unexpected ${character}`);
    }
    const span: Span = {
      role: 'name',
      line: this.#line,
      text: '',
      depth: 0,
      inString: false,
      escaped: false,
    };
    if (parent?.closer === '}' && parent.member === undefined) return span;

    const path = [parent?.path, parent?.member].filter(Boolean).join('.');
    const arrived = path === this.target;
    const leadsThere = !arrived && (path === '' || this.target.startsWith(`${path}.`));
    this.#found ||= arrived;
    const enters =
      character === '['
        ? (arrived || leadsThere) && parent?.closer !== ']'
        : character === '{' && leadsThere;
    if (!enters) return { ...span, role: arrived ? 'record' : 'other' };
    this.#containers.push({ closer: character === '[' ? ']' : '}', path });
    return undefined;
  }

  /** The offset just past the span, or undefined if it goes on in the next piece. */
  #pass(span: Span, piece: string, from: number): number | undefined {
    for (let at = from; at < piece.length; at++) {
      const character = piece[at];
      if (span.inString) {
        if (character === '\n')
          throw new InputError(this.#line, 'invalid JSON: a string is not closed');
        if (span.escaped) span.escaped = false;
        else if (character === '\\') span.escaped = true;
        else if (character === '"') {
          span.inString = false;
          if (span.depth === 0) return at + 1;
        }
      } else if (character === '"') span.inString = true;
      else if (character === '{' || character === '[') span.depth++;
      else if (span.depth === 0) {
        if (' \t\n,]}'.includes(character as string)) return at;
      } else if (character === '\n') this.#line++;
      else if ((character === '}' || character === ']') && --span.depth === 0) return at + 1;
    }
    return undefined;
  }
}
