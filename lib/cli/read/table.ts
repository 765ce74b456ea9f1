// CSV and TSV: each row under the header is a record.
import { CellSplitter, type Cells, QUOTE_ADVICE } from './cells.js';
import { tableDialect } from './notations.js';
import { addValue, type Fields, type Row, setField, type UnreadRows } from './rows.js';
import { countLines, type Source } from './source.js';
import { findLayout, type Layout } from './table-layout.js';
import { withoutTerminalCodes } from './terminal-codes.js';

const SAMPLE_LINES = 200;
const SAMPLE_LENGTH = 2 ** 20;
const TOTALS = /^(?:grand |sub)?(?:totals?|sum):?$/i;

function toRow(source: Source, { names, repeatsNames }: Layout, row: Cells): Row | undefined {
  const { cells, line } = row;
  let width = cells.length;
  while (cells[width - 1] === '') width--;
  if (width === 0) return undefined;
  if (row.isSpoilt) {
    const spoilt = `lines ${line} to ${row.nextLine - 1}`;
    source.reject(line, `a quote is not closed, which spoils ${spoilt}; ${QUOTE_ADVICE}`);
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
  if (TOTALS.test(cells.find(Boolean) as string)) {
    source.warn(line, 'this looks like a row of totals; it is imported like any other');
  }
  const fields: Fields = {};
  const set = repeatsNames ? addValue : setField;
  for (let at = 0; at < width; at++)
    if (cells[at] !== '')
      set(fields, names[at] as string, withoutTerminalCodes(cells[at] as string));
  return { line, fields };
}

export async function* readTable(
  source: Source,
  usualDelimiter: string,
): AsyncGenerator<UnreadRows> {
  const decode = source.decoder();
  const chunks = source.bytes()[Symbol.asyncIterator]();
  const sampleLines = SAMPLE_LINES + (source.options.headerLine ?? 0);
  let sample = '';
  while (sample.length < SAMPLE_LENGTH && countLines(sample) < sampleLines) {
    const next = await chunks.next();
    if (next.done) break;
    sample += decode(next.value);
  }
  const layout = findLayout(source, sample, usualDelimiter);
  source.dialect = tableDialect(layout.delimiter, source.dates, source.options);
  source.columns = layout.names;

  const splitter = new CellSplitter(layout.delimiter, source.options.quotes !== false);
  const rowsOf = (piece: string, isLast = false): Row[] => {
    const rows: Row[] = [];
    for (const cells of splitter.push(piece, isLast)) {
      const row = cells.line < layout.firstLine ? undefined : toRow(source, layout, cells);
      if (row) rows.push(row);
    }
    return rows;
  };
  yield { length: sample.length, read: () => rowsOf(sample) };
  for await (const chunk of { [Symbol.asyncIterator]: () => chunks })
    yield { length: chunk.length, read: () => rowsOf(decode(chunk)) };
  yield { length: 0, read: () => rowsOf(decode(), true) };
}
