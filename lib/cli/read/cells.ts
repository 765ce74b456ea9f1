// Cuts the text of a table into rows of cells, with their line numbers. Quoting is that of RFC 4180,
// and lenient as spreadsheets are: a quote opens a cell only at its start, so `5" disk` is text.
import { countLines, InputError, MAX_RECORD_LENGTH } from './source.js';

export const QUOTE_ADVICE = 'if quotes are plain text in this file, give --no-quotes';

export interface Cells {
  line: number;
  nextLine: number;
  /** Without the spaces around them. */
  cells: string[];
  /** Whether a stray quote has drawn the following lines into this row. */
  isSpoilt: boolean;
}

const QUOTE = 0x22;
const SPACE = 0x20;
const TAB = 0x09;

/** The offset of the quote that closes the one at `open`, or -1. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at !== -1 && text.charCodeAt(at + 1) === QUOTE) at = text.indexOf('"', at + 2);
  return at;
}

export class CellSplitter {
  /** The text from the start of the first row that is not yet whole, which is on `#line`. */
  #text = '';
  #line = 1;
  /** Where in `#text` the next row begins. */
  #at = 0;
  /** The last delimiter found, so that a row without one does not search the rest again. */
  #nextDelimiter = -1;
  /** A row that is not whole is tried again once its text has doubled, which keeps the work linear. */
  #retryLength = 0;

  constructor(
    private readonly delimiter: string,
    private readonly quotes: boolean,
  ) {}

  /** The rows that `piece` completes. With `isLast`, the text ends there. */
  *push(piece: string, isLast = false): Generator<Cells> {
    this.#text += isLast ? `${piece}\n` : piece;
    if (!isLast && this.#text.length < this.#retryLength) return;
    this.#nextDelimiter = -1;
    for (let row = this.#row(); row; row = this.#row()) yield row;
    this.#text = this.#text.slice(this.#at);
    this.#at = 0;
    this.#retryLength = Math.min(this.#text.length * 2, MAX_RECORD_LENGTH);
    if (isLast ? this.#text !== '' : this.#text.length > MAX_RECORD_LENGTH) {
      const fault = isLast ? 'has a quote that is never closed' : 'is longer than 64 MiB';
      throw new InputError(this.#line, `a cell of this row ${fault}; ${QUOTE_ADVICE}`);
    }
  }

  /** Undefined if the text ends before the row does. */
  #row(): Cells | undefined {
    const text = this.#text;
    const line = this.#line;
    const row: Cells = { line, nextLine: line + 1, cells: [], isSpoilt: false };
    let at = this.#at;
    let lineEnd = text.indexOf('\n', at);
    while (lineEnd !== -1) {
      const open = this.#openingQuote(at);
      const close = open === -1 ? at - 1 : closingQuote(text, open);
      if (open !== -1 && close === -1) return undefined;
      const spansLines = close > lineEnd;
      if (spansLines) {
        row.nextLine += countLines(text.slice(open, close));
        lineEnd = text.indexOf('\n', close);
        if (lineEnd === -1) return undefined;
      }
      const end = Math.min(this.#delimiterFrom(close + 1), lineEnd);
      const rest = text.slice(close + 1, end).trim();
      if (open === -1) {
        row.cells.push(rest);
      } else if (rest === '') {
        const quoted = text.slice(open + 1, close);
        row.cells.push((quoted.includes('"') ? quoted.replaceAll('""', '"') : quoted).trim());
      } else if (this.delimiter === '\t') {
        // Tab-separated files seldom quote, so a cell there may go on after a quoted word.
        row.cells.push(text.slice(open, end).trim());
        row.isSpoilt ||= spansLines;
      } else {
        throw new InputError(
          line,
          `a cell of this row has text after its closing quote; ${QUOTE_ADVICE}`,
        );
      }
      at = end + 1;
      if (end === lineEnd) {
        this.#at = at;
        this.#line = row.nextLine;
        return row;
      }
    }
    return undefined;
  }

  /** The offset of the quote that opens the cell at `start`, or -1. */
  #openingQuote(start: number): number {
    if (!this.quotes) return -1;
    const skipsBlanks = this.delimiter !== '\t' && this.delimiter !== ' ';
    let at = start;
    let code = this.#text.charCodeAt(at);
    while (skipsBlanks && (code === SPACE || code === TAB)) code = this.#text.charCodeAt(++at);
    return code === QUOTE ? at : -1;
  }

  #delimiterFrom(start: number): number {
    if (this.#nextDelimiter < start) {
      const found = this.#text.indexOf(this.delimiter, start);
      this.#nextDelimiter = found === -1 ? this.#text.length : found;
    }
    return this.#nextDelimiter;
  }
}
