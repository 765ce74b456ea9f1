// Works out from a table's first lines how it is split, where its header is, and what the columns
// are called.
import { partsOf } from '../dates/reader.js';
import { fieldName } from '../field-names.js';
import { CellSplitter, type Cells } from './cells.js';
import { isPlaceholder, NUMBER_NOTATIONS } from './notations.js';
import { InputError, type ReadOptions, type Source } from './source.js';

export interface Layout {
  delimiter: string;
  /** The field of each column. Columns with the same heading share one. */
  names: string[];
  repeatsNames: boolean;
  /** The line on which the data begin. */
  firstLine: number;
}

interface SampleRow extends Cells {
  filled: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 60;
const MAX_TITLE_ROWS = 10;

/** The rows that hold something, as far as the text can be split. */
function sampleRows(text: string, delimiter: string, options: ReadOptions): SampleRow[] {
  const rows: SampleRow[] = [];
  let left = SAMPLE_ROWS + (options.headerLine ?? 0);
  try {
    for (const row of new CellSplitter(delimiter, options.quotes !== false).push(text, true)) {
      const filled = row.cells.filter(Boolean).length;
      if (filled > 0) rows.push({ ...row, filled });
      if (--left === 0) break;
    }
  } catch (error) {
    // The wrong delimiter, or a fault that the full read will report.
    if (!(error instanceof InputError)) throw error;
  }
  return rows;
}

/** The commonest number of cells. */
function usualWidth(rows: SampleRow[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** The delimiter that splits the most rows evenly. Decimal commas can split all but the header. */
function bestDelimiter(text: string, options: ReadOptions, fallback: string): string {
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  if (declared) return declared;
  const scored = DELIMITERS.map((delimiter) => {
    const rows = sampleRows(text, delimiter, options);
    const width = usualWidth(rows.filter((row) => row.cells.length > 1));
    const even = rows.filter((row) => row.cells.length === width);
    // One unsplit first row may be a title, but is the header of a single column if the next is no header.
    const headed = even[0] === rows[0] || even[0]?.cells.some((cell) => /^\p{L}/u.test(cell));
    const split = rows.filter((row) => row.cells.length > 1).length;
    const plausible =
      headed &&
      (even[0] === rows[0] || even.length > 1) &&
      (split * 2 >= rows.length || even.at(-1) === rows.at(-1));
    return { delimiter, width, score: plausible ? even.length + split : 0 };
  });
  const [best] = scored.sort((a, b) => b.score - a.score || b.width - a.width);
  return best && best.score > 0 ? best.delimiter : fallback;
}

function isNumber(cell = ''): boolean {
  return NUMBER_NOTATIONS.some(({ read }) => read(cell) !== undefined);
}

function isDate(cell = ''): boolean {
  return !isNumber(cell) && partsOf(cell) !== undefined;
}

function isWords({ cells }: SampleRow): boolean {
  return !cells.some((cell) => isNumber(cell) || isDate(cell));
}

/** A year may head a column, and so may a date unless there are dates under it. */
function findDatum(header: SampleRow, next: SampleRow | undefined): string | undefined {
  return header.cells.find((cell, at) =>
    isNumber(cell) ? !/^(?:19|20)\d\d$/.test(cell) : isDate(cell) && isDate(next?.cells[at]),
  );
}

/**
 * A row of words after an early gap. It may be data after an empty row, so it is the header only
 * if it is fuller than all above it, or stands over a column of numbers, or the first row is no header.
 */
function headerAfterGap(rows: SampleRow[]): SampleRow | undefined {
  return rows.slice(0, MAX_TITLE_ROWS).find((row, at) => {
    const [above, below] = [rows.slice(0, at), rows.slice(at + 1)];
    if (!above[0] || above.at(-1)?.nextLine === row.line || !isWords(row)) return false;
    const headsValues = (cell: string, column: number): boolean =>
      !isPlaceholder(cell) &&
      below.length > 0 &&
      below.every(({ cells }) => isNumber(cells[column]) || isDate(cells[column]));
    const isFullest = above.every(({ filled }) => filled < row.filled) && above[0].cells[0] !== '';
    return (
      isFullest ||
      (above.every(({ filled }) => filled <= row.filled) &&
        (!isWords(above[0]) || (above.every(isWords) && row.cells.some(headsValues))))
    );
  });
}

/** Passes over titles and notes: rows that are set apart from the table, or much narrower. */
function findHeader(rows: SampleRow[]): SampleRow | undefined {
  const width = usualWidth(rows.slice(rows.findIndex((row) => row.filled > 1)));
  const fullest = Math.min(width, Math.max(...rows.map((row) => row.filled)));
  // A header may lack a heading or two, as over a column of row numbers.
  const isWide = ({ filled, cells }: SampleRow): boolean =>
    filled * 2 > fullest || (filled * 2 === fullest && cells[0] === '');
  return headerAfterGap(rows) ?? rows.find(isWide);
}

function layoutOf(delimiter: string, headings: string[], firstLine: number): Layout {
  const names = headings.map((heading, at) => fieldName(heading) || `column_${at + 1}`);
  return { delimiter, names, repeatsNames: new Set(names).size < names.length, firstLine };
}

export function findLayout(source: Source, text: string, usualDelimiter: string): Layout {
  const { options } = source;
  const delimiter = options.delimiter ?? bestDelimiter(text, options, usualDelimiter);
  const rows = sampleRows(text, delimiter, options).filter(
    (row) => row.line > 1 || !/^sep=.?$/i.test(row.cells[0] ?? ''),
  );
  if (options.columns && options.headerLine === undefined) {
    return layoutOf(delimiter, options.columns, 1);
  }
  const header = options.headerLine
    ? rows.find((row) => row.line === options.headerLine)
    : findHeader(rows);
  if (!header) {
    if (options.headerLine)
      throw new InputError(options.headerLine, 'there is no header on this line');
    return layoutOf(delimiter, [], 1);
  }
  if (options.headerLine === undefined) {
    const datum = findDatum(header, rows[rows.indexOf(header) + 1]);
    if (datum !== undefined) {
      throw new InputError(
        header.line,
        `this looks like data ("${datum}"), not a header; name the columns with --columns, or the header's line with --header-line`,
      );
    }
    for (const { line, cells } of rows.slice(0, rows.indexOf(header))) {
      const title = cells.filter(Boolean).join(' ').slice(0, 60);
      source.warn(
        line,
        `"${title}" is above the header on line ${header.line} and is left out (see --header-line)`,
        `${line}`,
      );
    }
  }
  return layoutOf(delimiter, options.columns ?? header.cells, header.nextLine);
}
