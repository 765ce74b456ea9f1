// JSON: each object is a record, and an export's lines keep their keys and labels.
import type { Key } from '../../index.js';
import { changeLeaves, type Leaf, someLeaf } from '../leaves.js';
import { JsonSplitter, type JsonText } from './json-splitter.js';
import { addValue, type Fields, type Row } from './rows.js';
import { countLines, InputError, type Schema, type Source } from './source.js';
import { withoutTerminalCodes } from './terminal-codes.js';

type JsonObject = Record<string, unknown>;

/** How an ESC begins in JSON, which can hold one only as an escape. */
export const ESCAPED_ESC = '\\u001';

const MAX_WRAPPER_DEPTH = 5;
const DOCUMENT_MEMBERS = new Set([
  'id',
  'key',
  'fields',
  'labels',
  'snippet',
  'snippets',
  'schema',
]);
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]*(?:[eE][-+]?\d+)?/g;

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** Quotes the integers that a double cannot hold, so that they keep every digit. */
function quoteLongIntegers(text: string): string {
  return text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

/** Whether `JSON.parse` may have rounded the value. */
function isUnsafe(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** Whether the record has the shape that `export` and `search --json` print, or that `add` takes. */
function isDocument(record: JsonObject): boolean {
  if (!isObject(record.fields)) return false;
  if (record.labels === undefined ? record.id !== undefined : !isStrings(record.labels))
    return false;
  return Object.keys(record).every((member) => DOCUMENT_MEMBERS.has(member));
}

function isSchema(value: unknown): value is Schema {
  const kinds: unknown[] = ['text', 'keyword', 'number', 'date', 'boolean'];
  return (
    isObject(value) &&
    isObject(value.fields) &&
    Object.values(value.fields).every((kind) => kinds.includes(kind))
  );
}

function withoutCodes(leaf: Leaf): Leaf {
  return typeof leaf === 'string' ? withoutTerminalCodes(leaf) : leaf;
}

function documentRow(source: Source, record: JsonObject, line: number): Row {
  if (isSchema(record.schema)) source.schema ??= record.schema;
  return {
    line,
    fields: record.fields as Fields,
    key: (record.key ?? undefined) as Key | undefined,
    labels: record.labels as string[] | undefined,
  };
}

/** Throws a SyntaxError or a RangeError for a bad record. */
function toRow(source: Source, text: string, line: number, isClean: boolean): Row {
  const record: unknown = JSON.parse(text);
  if (!isObject(record)) {
    throw new RangeError(`a record must be a JSON object, not ${text.trim().slice(0, 40)}`);
  }
  const isWhole = isDocument(record);
  let fields = (isWhole ? record.fields : record) as Fields;
  const isRounded = someLeaf(fields, isUnsafe);
  // The walk stopped early, and only a whole one refuses a record that is nested too deeply.
  if (isRounded) someLeaf(fields, () => false);
  if (isWhole) return documentRow(source, record, line);
  if (isRounded) fields = JSON.parse(quoteLongIntegers(text));
  if (!isClean && text.includes(ESCAPED_ESC)) changeLeaves(fields, withoutCodes);
  if (fields[''] !== undefined) {
    addValue(fields, '_', fields['']);
    delete fields[''];
  }
  return { line, fields };
}

/** What is wrong with a record, and on which line. */
export interface Fault {
  line: number;
  fault: string;
}

/** A text that `isClean` is known to have no `ESCAPED_ESC`. */
export function readRecord(
  source: Source,
  text: string,
  line: number,
  isClean = false,
): Row | Fault {
  try {
    return toRow(source, text, line, isClean);
  } catch (error) {
    if (error instanceof RangeError) return { line, fault: error.message };
    if (!(error instanceof SyntaxError)) throw error;
    const position = Number(/at position (\d+)/.exec(error.message)?.[1] ?? 0);
    const cause = error.message.replace(/(?: in JSON)? at position.*| is not valid JSON$/s, '');
    return { line: line + countLines(text.slice(0, position)), fault: `invalid JSON: ${cause}` };
  }
}

function collect(rows: Row[], source: Source, text: string, line: number): void {
  const record = readRecord(source, text, line);
  if ('fault' in record) source.reject(record.line, record.fault);
  else rows.push(record);
}

/** The paths and lengths of the lists of objects in an object. */
function* listsIn(value: JsonObject, prefix: string, depth: number): Generator<[string, number]> {
  for (const [name, inner] of Object.entries(value)) {
    if (Array.isArray(inner) && inner.length > 0 && inner.every(isObject))
      yield [prefix + name, inner.length];
    else if (isObject(inner) && depth < MAX_WRAPPER_DEPTH)
      yield* listsIn(inner, `${prefix}${name}.`, depth + 1);
  }
}

/** The longest list in a lone object, which then looks like a wrapper around the real records. */
function wrappedList(text: string): string | undefined {
  let wrapper: unknown;
  try {
    wrapper = JSON.parse(text);
  } catch {
    return undefined; // Reported as a bad record.
  }
  const lists = isObject(wrapper) ? [...listsIn(wrapper, '', 1)] : [];
  return lists.sort((a, b) => b[1] - a[1])[0]?.[0];
}

export async function* readJson(source: Source): AsyncGenerator<Row[]> {
  const path = source.options.records;
  const splitter = new JsonSplitter(path === undefined || path === '.' ? '' : path);
  // A first record outside any list is held back until a second shows that it is not a wrapper.
  let lone: JsonText | undefined;
  let mayBeLone = path === undefined;
  for await (const piece of source.text()) {
    const rows: Row[] = [];
    for (const record of splitter.push(piece)) {
      if (lone) collect(rows, source, lone.text, lone.line);
      lone = mayBeLone && !record.listed ? record : undefined;
      mayBeLone = false;
      if (!lone) collect(rows, source, record.text, record.line);
    }
    yield rows;
  }
  splitter.end();
  if (!lone) return;
  const list = wrappedList(lone.text);
  if (list !== undefined) {
    throw new InputError(
      lone.line,
      `the file is one object with a list in it; give --records ${list} for a document per item, or --records . for one document`,
    );
  }
  const rows: Row[] = [];
  collect(rows, source, lone.text, lone.line);
  yield rows;
}
