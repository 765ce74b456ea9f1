// The index that an import fills: creates it to suit the first records, and makes later ones suit it.
import { type FieldKind, Index } from '../../index.js';
import { ADDRESS_HEADERS, addressField, matchingName, meantName } from '../field-names.js';
import { forEachLeaf } from '../leaves.js';
import { type Row, setField } from '../read/rows.js';
import type { ReadOptions, Schema, Source } from '../read/source.js';
import { Columns } from './columns.js';
import { withKeys } from './keys.js';
import { Kinds } from './kinds.js';
import { MailWriter } from './mail-writer.js';
import { THREAD_KEYWORDS } from './threads.js';
import { type Run, type Tally, Writer } from './writer.js';

const MAIL_KEYWORDS = [...THREAD_KEYWORDS, ...ADDRESS_HEADERS.map(addressField)];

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
  for (const { fields } of rows) forEachLeaf(fields, (_, name) => names.add(name));
  return names;
}

export class Target {
  readonly index: Index;
  readonly tally: Tally = { added: 0, replaced: 0, present: 0 };
  readonly writer: Writer;
  readonly mailWriter: MailWriter;
  readonly #options: ImportOptions;
  readonly #kinds: Kinds;
  readonly #columns = new WeakMap<Source, Columns>();
  readonly #refused = new Set<string>();

  /** `schema` is that of the first input, if it is an export. */
  constructor(directory: string, options: ImportOptions, schema?: Schema) {
    this.#options = options;
    const { store, foldAccents } = schema ?? {};
    this.index = Index.open(directory, Index.exists(directory) ? {} : { store, foldAccents });
    this.writer = new Writer(this.index, this.tally, options.ifAbsent ?? false);
    this.mailWriter = new MailWriter(this.index, this.tally, options.ifAbsent ?? false);
    this.#kinds = new Kinds(Object.entries(this.index.stats().fields));
  }

  get isShared(): boolean {
    return this.index.stats().openHandles > 1;
  }

  /** Gives the rows their final names, kinds, labels and keys. Rows that can have no key are rejected. */
  prepare(run: Run): Run {
    const { source, rows } = run;
    if (source.columns) this.#useKnownNames(rows);
    this.#declareKinds(run);
    const columns = this.#columns.get(source) ?? new Columns(source, this.#kinds);
    this.#columns.set(source, columns);
    columns.settle(rows);
    return this.#finish(run, columns);
  }

  /** As `prepare`, unless the rows bring a field whose kind or notation a larger sample should decide. */
  prepareIfSettled(run: Run): Run | undefined {
    const columns = this.#columns.get(run.source);
    return columns?.isSettled(run.rows) ? this.#finish(run, columns) : undefined;
  }

  #finish(run: Run, columns: Columns): Run {
    const { source, rows, isMail } = run;
    const { key, label } = this.#options;
    if (label) for (const row of rows) row.labels = [...(row.labels ?? []), ...label];
    const convert = (): void => columns.fit(rows);
    if (key && !isMail) return { ...run, rows: withKeys(source, rows, key, convert) };
    convert();
    return run;
  }

  #declareKinds(run: Run): void {
    const keywords: string[] = [];
    for (const [name, kind] of this.#askedKinds(run)) {
      this.#kinds.asked.add(name);
      const actual = this.#kinds.get(name);
      if (actual === undefined && this.#kinds.hasRoomFor(name)) {
        this.#kinds.set(name, kind);
        if (kind === 'keyword') keywords.push(name);
      } else if (actual && actual !== kind && !this.#refused.has(name)) {
        this.#refused.add(name);
        const message = `${name} is a ${actual} field in this index, and cannot become a ${kind} field`;
        run.source.warn(0, message);
      }
    }
    // The index keeps the keywords that any handle names.
    if (keywords.length > 0) Index.open(this.index.path, { keywords }).close();
  }

  /** The kinds that options, mail or an export ask for. */
  #askedKinds({ source, rows, isMail }: Run): [string, FieldKind][] {
    const { keywords, numbers, dates, text } = this.#options;
    const asked = Object.entries({ keyword: keywords, number: numbers, date: dates, text }).flatMap(
      ([kind, names = []]) =>
        names.map((name): [string, FieldKind] => [
          meantName(name, [...this.#kinds.keys(), ...(source.columns ?? fieldsOf(rows))]) ?? name,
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
