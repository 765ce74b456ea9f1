// Gives each value its field's kind. No value is dropped: one that its field cannot hold is kept as
// text beside it, in NAME.text, and one whose field the index has no room for joins a shared field.
import type { FieldKind, Value } from '../../index.js';
import { isDisputable, isPlaceholder, type Measure, type Notation } from '../read/notations.js';
import { type Row, setField } from '../read/rows.js';
import { InputError, type Source } from '../read/source.js';
import { inferKind } from './inference.js';
import type { Kinds } from './kinds.js';
import { bestNotations, convert, isAmbiguous, quoted, type Sample, twoWays } from './samples.js';

interface Column {
  kind: FieldKind;
  /** The notations that have read this input's values equally well so far. */
  notations: Notation[];
}

function asText(value: NonNullable<Value>): string | readonly string[] {
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'object' ? (value as readonly string[]) : String(value);
}

function isMeasure(kind: FieldKind): kind is Measure {
  return kind === 'number' || kind === 'date';
}

export class Columns {
  readonly #columns = new Map<string, Column>();

  /** `kinds` is shared by all inputs of an import, and gains the fields that this one brings. */
  constructor(
    private readonly source: Source,
    private readonly kinds: Kinds,
  ) {}

  /** Whether more rows could not change how these are read, so that they need no `settle`. */
  isSettled(rows: Row[]): boolean {
    for (const { fields } of rows)
      for (const name in fields) if (this.#isOpen(name, fields[name])) return false;
    return true;
  }

  /** Decides the kinds and notations that the rows leave open. */
  settle(rows: Row[]): void {
    const open = new Map<string, Sample[]>();
    for (const { fields, line } of rows) {
      for (const name in fields) {
        const value = fields[name];
        if (!this.#isOpen(name, value)) continue;
        const samples = open.get(name);
        if (samples) samples.push({ value, line });
        else open.set(name, [{ value, line }]);
      }
    }
    for (const [name, samples] of open)
      if (this.kinds.hasRoomFor(name)) this.#settleColumn(name, samples);
  }

  /** Converts the values of settled rows in place. */
  fit(rows: Row[]): void {
    for (const row of rows) {
      let homeless: string[] | undefined;
      for (const name in row.fields) {
        const value = row.fields[name];
        if (value == null) continue;
        const column = this.#columns.get(name);
        if (!column) {
          homeless ??= [];
          homeless.push(name);
        } else if (isMeasure(column.kind)) {
          if (!this.#convert(row, name, column.kind, column.notations, value)) {
            homeless ??= [];
            homeless.push(this.#keepAside(row, name, column, value));
          }
        } else if (typeof value !== 'string') {
          row.fields[name] = asText(value);
        }
      }
      if (homeless) this.#overflow(row, homeless);
    }
  }

  #isOpen(name: string, value: Value): value is NonNullable<Value> {
    if (value == null) return false;
    const column = this.#columns.get(name);
    if (!column) return this.kinds.hasRoomFor(name);
    return column.notations.length > 1 && isDisputable(column.kind as Measure, value);
  }

  #settleColumn(name: string, all: Sample[]): void {
    const { source, kinds } = this;
    const samples = all.filter(({ value }) => typeof value !== 'string' || !isPlaceholder(value));
    const kind = kinds.get(name) ?? inferKind(source, name, samples);
    let notations: Notation[] = [];
    if (isMeasure(kind)) {
      const rivals = this.#columns.get(name)?.notations ?? source.dialect[kind];
      notations = bestNotations(rivals, kind, samples);
      const disputed =
        source.dialect.refusesAmbiguity &&
        samples.find(({ value }) => isAmbiguous(value, kind, notations));
      if (disputed) {
        const asIs = kinds.has(name) ? '' : `, or --text ${name}`;
        const cause = `${quoted(disputed.value)} in ${name} ${twoWays(notations)}${asIs}`;
        throw new InputError(disputed.line, cause);
      }
    }
    kinds.set(name, kind);
    this.#columns.set(name, { kind, notations });
  }

  /** Whether the field now holds all of the value. Of a list it takes the first item. */
  #convert(row: Row, name: string, kind: Measure, notations: Notation[], value: Value): boolean {
    const isList = Array.isArray(value);
    const single: Value = isList ? value[0] : value;
    const converted = isAmbiguous(single, kind, notations)
      ? undefined
      : convert(single, kind, notations[0]);
    row.fields[name] = converted;
    return converted === undefined ? value === '' : !isList || value.length === 1;
  }

  /** Gives the name of the field that has the value now. */
  #keepAside(row: Row, name: string, column: Column, value: NonNullable<Value>): string {
    const { kind, notations } = column;
    let aside = `${name}.text`;
    while (row.fields[aside] != null || (this.kinds.get(aside) ?? 'text') !== 'text')
      aside += '.text';
    setField(row.fields, aside, asText(value));
    if (!this.kinds.hasRoomFor(aside)) return aside;
    this.kinds.set(aside, 'text');
    const fault = isAmbiguous(value, kind as Measure, notations)
      ? `in ${name} ${twoWays(notations)}`
      : `is not a ${kind}, as ${name} is`;
    this.source.warn(
      row.line,
      `${quoted(value)} ${fault}; such values are kept in ${aside}`,
      aside,
    );
    return aside;
  }

  /** Moves those of the fields that the index has no room for into one, as `name: value`. */
  #overflow({ fields, line }: Row, names: string[]): void {
    const texts = names
      .filter((name) => !this.kinds.has(name))
      .flatMap((name) => {
        const values = [asText(fields[name] as NonNullable<Value>)].flat();
        delete fields[name];
        return values.map((value) => `${name}: ${value}`);
      });
    if (texts.length === 0) return;
    const shared = this.kinds.overflowField();
    setField(fields, shared, [asText(fields[shared] ?? []), texts].flat());
    const message = `the index has no room for more fields; their names and values are kept in ${shared}`;
    this.source.warn(line, message);
  }
}
