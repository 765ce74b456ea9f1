// The index that an import fills: creates it to suit the first records, and makes later ones suit it.
import { type FieldKind, Index } from '../../index.js';
import { matchingName } from '../field-names.js';
import { type Fields, type ReadOptions, type Row, type Source, setField } from '../read/source.js';
import { Columns } from './columns.js';
import { MAIL_KEYWORDS } from './threads.js';
import { type Run, Writer } from './writer.js';

export interface ImportOptions extends ReadOptions {
  key?: string[];
  label?: string[];
  ifAbsent?: boolean;
  keywords?: string[];
  numbers?: string[];
  dates?: string[];
  text?: string[];
}

function fieldsOf(rows: Row[]): Set<string> {
  const names = new Set<string>();
  for (const { fields } of rows) for (const name in fields) names.add(name);
  return names;
}

/** `written` has the values before conversion, which may have moved one to another field. */
function setKey(source: Source, row: Row, names: string[], written: Fields): boolean {
  const key: (string | number)[] = [];
  for (const wanted of names) {
    const name = matchingName(wanted, Object.keys(written));
    const value = name === undefined ? undefined : (row.fields[name] ?? written[name]);
    if (value == null || value === '' || Array.isArray(value)) {
      const found = Array.isArray(value) ? 'a list' : 'none';
      source.reject(row.line, `--key needs one value in ${wanted}, and this record has ${found}`);
      return false;
    }
    key.push(value instanceof Date ? value.getTime() : (value as string | number));
  }
  row.key = key;
  return true;
}

export class Target {
  readonly writer: Writer;
  readonly #options: ImportOptions;
  readonly #kinds = new Map<string, FieldKind>();
  readonly #columns = new WeakMap<Source, Columns>();
  readonly #refused = new Set<string>();

  constructor(directory: string, options: ImportOptions, first: Run) {
    this.#options = options;
    const keywords = this.#askedKinds(first).flatMap(([name, kind]) =>
      kind === 'keyword' ? name : [],
    );
    const { store, foldAccents } = first.source.schema ?? {};
    const creation = { keywords: [...new Set(keywords)], store, foldAccents };
    const index = Index.open(directory, Index.exists(directory) ? {} : creation);
    this.writer = new Writer(index, options.ifAbsent ?? false);
    for (const [name, kind] of Object.entries(index.stats().fields)) this.#kinds.set(name, kind);
  }

  get isShared(): boolean {
    return this.writer.index.stats().openHandles > 1;
  }

  /** Whether the rows bring no field whose kind or notation a larger sample should decide. */
  isSettled({ source, rows }: Run): boolean {
    return this.#columns.get(source)?.isSettled(rows) ?? false;
  }

  /** Gives the rows their final names, kinds, labels and keys. Rows that can have no key are rejected. */
  prepare(run: Run): Run {
    const { source, rows, isMail } = run;
    const { key, label } = this.#options;
    if (source.looseNames) this.#useKnownNames(rows);
    for (const [name, kind] of this.#askedKinds(run)) {
      const actual = this.#kinds.get(name) ?? (kind === 'keyword' ? 'text' : kind);
      this.#kinds.set(name, actual);
      if (actual === kind || this.#refused.has(name)) continue;
      this.#refused.add(name);
      source.warn(
        0,
        `${name} is a ${actual} field in this index, and cannot become a ${kind} field`,
      );
    }
    if (label) for (const row of rows) row.labels = [...(row.labels ?? []), ...label];

    const written = key && !isMail ? rows.map((row) => ({ ...row.fields })) : undefined;
    const columns = this.#columns.get(source) ?? new Columns(source, this.#kinds);
    this.#columns.set(source, columns);
    columns.fit(rows);
    if (!key || !written) return run;
    return {
      ...run,
      rows: rows.filter((row, at) => setKey(source, row, key, written[at] as Fields)),
    };
  }

  /** The kinds that options, mail or an export ask for. */
  #askedKinds({ source, rows, isMail }: Run): [string, FieldKind][] {
    const { keywords, numbers, dates, text } = this.#options;
    const asked = Object.entries({ keyword: keywords, number: numbers, date: dates, text }).flatMap(
      ([kind, names = []]) =>
        names.map((name): [string, FieldKind] => [
          matchingName(name, [...this.#kinds.keys(), ...fieldsOf(rows)]) ?? name,
          kind as FieldKind,
        ]),
    );
    if (isMail) for (const name of MAIL_KEYWORDS) asked.push([name, 'keyword']);
    return [...asked, ...Object.entries(source.schema?.fields ?? {})];
  }

  /** A heading `title` fills the field `Title` of an index that has one. */
  #useKnownNames(rows: Row[]): void {
    for (const name of fieldsOf(rows)) {
      const known = matchingName(name, [...this.#kinds.keys()]) ?? name;
      if (known === name) continue;
      for (const { fields } of rows) {
        setField(fields, known, fields[name]);
        delete fields[name];
      }
    }
  }
}
