// Inputs that are read line by line.
import type { Row, UnreadRows } from './rows.js';
import { InputError, MAX_RECORD_LENGTH, type Source } from './source.js';

/** Whole lines, without their `\n`; `first` is the number of the first. */
export interface Lines {
  first: number;
  lines: string[];
}

class LineSplitter {
  #first = 1;
  #unfinished = '';

  get nextLine(): number {
    return this.#first;
  }

  push(piece: string): Lines {
    const first = this.#first;
    if (this.#unfinished.length > MAX_RECORD_LENGTH) {
      throw new InputError(first, 'the line is longer than 64 MiB, the limit for a document');
    }
    const lines = piece.split('\n');
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    this.#first += lines.length;
    return { first, lines };
  }

  /** Takes the last piece, whose last line may lack its end. */
  end(piece = ''): Lines {
    const whole = this.push(piece);
    if (this.#unfinished !== '') whole.lines.push(this.#unfinished);
    return whole;
  }
}

export async function* splitLines(pieces: AsyncIterable<string>): AsyncGenerator<Lines> {
  const splitter = new LineSplitter();
  for await (const piece of pieces) yield splitter.push(piece);
  yield splitter.end();
}

/**
 * For formats with a record on each line. `toRow` gives nothing for a blank or a bad one. A line
 * `isClean` if it has none of the `marks`, which are much faster to seek in a whole piece.
 */
export async function* recordPerLine(
  source: Source,
  toRow: (text: string, line: number, isClean: boolean) => Row | undefined,
  { lossy, marks }: { lossy: boolean; marks: string[] },
): AsyncGenerator<UnreadRows> {
  const splitter = new LineSplitter();
  const decode = source.decoder({ lossy, nextLine: () => splitter.nextLine });
  const rowsOf = (piece: string, isLast = false): Row[] => {
    const isClean = !marks.some((mark) => piece.includes(mark));
    const { first, lines } = isLast ? splitter.end(piece) : splitter.push(piece);
    const rows: Row[] = [];
    let line = first;
    for (const text of lines) {
      // The first line began in an earlier piece.
      const row = text === '' ? undefined : toRow(text, line, isClean && line > first);
      if (row) rows.push(row);
      line++;
    }
    return rows;
  };
  for await (const chunk of source.bytes()) {
    yield { length: chunk.length, read: () => rowsOf(decode(chunk)) };
  }
  yield { length: 0, read: () => rowsOf(decode(), true) };
}
