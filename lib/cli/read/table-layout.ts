// Works out from a table's first lines how it is split, where its header is, and what the columns
// are called.
import { type Options, parse } from 'csv-parse/sync';
import { fieldName } from '../field-names.js';
import { iso, isPlaceholder, tableDialect } from './notations.js';
import {
  countLines,
  InputError,
  MAX_RECORD_LENGTH,
  type ReadOptions,
  type Source,
} from './source.js';

export interface Layout {
  delimiter: string;
  names: string[];
  /** The line on which the data begin. */
  firstLine: number;
}

/** What csv-parse gives under `parserOptions`. */
export interface Parsed {
  record: string[];
  raw: string;
}

interface SampleRow {
  line: number;
  nextLine: number;
  cells: string[];
  filled: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 60;
const MAX_TITLE_ROWS = 10;
const NUMBERS = tableDialect(';', {}).number;

export function parserOptions(delimiter: string, { quotes }: ReadOptions): Options {
  return {
    delimiter,
    record_delimiter: '\n',
    quote: quotes === false ? null : '"',
    relax_quotes: true,
    relax_column_count: true,
    // Tab-separated files seldom quote, so a cell there may go on after a quoted word.
    trim: delimiter !== '\t',
    max_record_size: MAX_RECORD_LENGTH,
    raw: true,
  };
}

/** The rows that hold something, as far as the text can be parsed. */
function sampleRows(text: string, delimiter: string, options: ReadOptions): SampleRow[] {
  const rows: SampleRow[] = [];
  let line = 1;
  const keep = ({ record, raw }: Parsed): null => {
    const cells = record.map((cell) => cell.trim());
    const filled = cells.filter(Boolean).length;
    const nextLine = line + Math.max(1, countLines(raw));
    if (filled > 0) rows.push({ line, nextLine, cells, filled });
    line = nextLine;
    return null;
  };
  try {
    const to = SAMPLE_ROWS + (options.headerLine ?? 0);
    parse(text, { ...parserOptions(delimiter, options), to, on_record: keep as never });
  } catch {
    // The wrong delimiter, or a fault that the full read will report.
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
  return NUMBERS.some(({ read }) => read(cell) !== undefined);
}

function isDate(cell = ''): boolean {
  return iso.read(cell) !== undefined;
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

function columnNames(source: Source, headings: string[], line: number): string[] {
  const names = new Set<string>();
  for (const [at, heading] of headings.entries()) {
    const plain = fieldName(heading) || `column_${at + 1}`;
    let name = plain;
    for (let copy = 2; names.has(name); copy++) name = `${plain}_${copy}`;
    if (name !== plain)
      source.warn(
        line,
        `two columns are headed "${heading}"; column ${at + 1} is the field ${name}`,
      );
    names.add(name);
  }
  return [...names];
}

export function findLayout(source: Source, text: string, usualDelimiter: string): Layout {
  const { options } = source;
  const delimiter = options.delimiter ?? bestDelimiter(text, options, usualDelimiter);
  const rows = sampleRows(text, delimiter, options).filter(
    (row) => row.line > 1 || !/^sep=.?$/i.test(row.cells[0] ?? ''),
  );
  if (options.columns && options.headerLine === undefined) {
    return { delimiter, names: columnNames(source, options.columns, 1), firstLine: 1 };
  }
  const header = options.headerLine
    ? rows.find((row) => row.line === options.headerLine)
    : findHeader(rows);
  if (!header) {
    if (options.headerLine)
      throw new InputError(options.headerLine, 'there is no header on this line');
    return { delimiter, names: [], firstLine: 1 };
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
  const names = columnNames(source, options.columns ?? header.cells, header.line);
  return { delimiter, names, firstLine: header.nextLine };
}
