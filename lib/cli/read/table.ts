// CSV and TSV: each row under the header is a record.
import { CsvError, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { tableDialect } from './notations.js';
import { countLines, type Fields, InputError, type Row, type Source, setField } from './source.js';
import { findLayout, type Layout, type Parsed, parserOptions } from './table-layout.js';

const SAMPLE_LINES = 200;
const SAMPLE_LENGTH = 2 ** 20;
const QUOTE_ADVICE = 'if quotes are plain text in this file, give --no-quotes';

/** Lenient quoting lets `5" disk` through, but would also let a stray quote swallow the next rows. */
function swallowsRows({ record, raw }: Parsed, delimiter: string): boolean {
  if (!record.some((cell) => cell.startsWith('"') && cell.includes('\n'))) return false;
  try {
    parseAll(raw, { delimiter, trim: true });
    return false;
  } catch {
    return true;
  }
}

function toRow(
  source: Source,
  { names, delimiter }: Layout,
  parsed: Parsed,
  line: number,
): Row | undefined {
  const cells = parsed.record.map((cell) => cell.trim());
  const width = cells.findLastIndex(Boolean) + 1;
  if (width === 0) return undefined;
  if (swallowsRows(parsed, delimiter)) {
    const last = line + countLines(parsed.raw.trimEnd());
    source.reject(
      line,
      `a quote is not closed, which spoils lines ${line} to ${last}; ${QUOTE_ADVICE}`,
    );
    return undefined;
  }
  if (width > names.length) {
    source.reject(line, `the row has ${width} cells, but the header has ${names.length}`);
    return undefined;
  }
  if (cells.length < names.length && !names[cells.length]?.startsWith('column_')) {
    source.warn(
      line,
      `the row has only ${cells.length} of ${names.length} cells; in such rows the last columns count as empty`,
      'short',
    );
  }
  if (/^(?:grand |sub)?(?:totals?|sum):?$/i.test(cells.find(Boolean) as string)) {
    source.warn(line, 'this looks like a row of totals; it is imported like any other');
  }
  const fields: Fields = {};
  for (const [at, cell] of cells.entries())
    if (cell !== '') setField(fields, names[at] as string, cell);
  return { line, fields };
}

async function takeSample(pieces: AsyncIterator<string>, lines: number): Promise<string> {
  let sample = '';
  while (sample.length < SAMPLE_LENGTH && countLines(sample) < lines) {
    const next = await pieces.next();
    if (next.done) break;
    sample += next.value;
  }
  return sample;
}

export async function* readTable(source: Source, usualDelimiter: string): AsyncGenerator<Row[]> {
  const pieces = source.text();
  const sample = await takeSample(pieces, SAMPLE_LINES + (source.options.headerLine ?? 0));
  const layout = findLayout(source, sample, usualDelimiter);
  source.dialect = tableDialect(layout.delimiter, source.options);
  source.looseNames = true;

  const rows: Row[] = [];
  let line = layout.firstLine;
  const collect = (parsed: Parsed): null => {
    const row = toRow(source, layout, parsed, line);
    if (row) rows.push(row);
    line += countLines(parsed.raw);
    return null;
  };
  const parser = parse({
    ...parserOptions(layout.delimiter, source.options),
    on_record: collect as never,
  });
  parser.on('error', () => {}); // Each write's callback gets the error too.
  const feed = async (text?: string): Promise<Row[]> => {
    const error = await new Promise((done) =>
      text === undefined ? parser.end(done) : parser.write(text, done),
    );
    if (!error) return rows.splice(0);
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === 'CSV_NON_TRIMABLE_CHAR_AFTER_CLOSING_QUOTE'
        ? 'has text after its closing quote'
        : 'has a quote that is never closed';
    throw new InputError(line, `a cell of this row ${cause}; ${QUOTE_ADVICE}`);
  };

  yield await feed(
    sample
      .split('\n')
      .slice(layout.firstLine - 1)
      .join('\n'),
  );
  for await (const piece of pieces) yield await feed(piece);
  yield await feed();
}
