// Gives each value its field's kind. No value is dropped: one that its field cannot hold is kept as
// text beside it, in NAME.text, and one whose field the index has no room for joins a shared field.
import type { FieldKind } from '../../index.js';
import { changeLeaves, forEachLeaf, type Leaf, someLeaf } from '../leaves.js';
import { isDisputable, isPlaceholder, type Measure, type Notation } from '../read/notations.js';
import { addValue, type Row } from '../read/rows.js';
import { InputError, type Source } from '../read/source.js';
import { inferKind } from './inference.js';
import type { Kinds } from './kinds.js';
import { bestNotations, convert, isAmbiguous, quoted, type Sample, twoWays } from './samples.js';

interface Column {
  kind: FieldKind;
  /** The notations that have read this input's values equally well so far. */
  notations: Notation[];
}

function asText(leaf: Leaf): string {
  return leaf instanceof Date ? leaf.toISOString() : String(leaf);
}

function asBoolean(leaf: Leaf): boolean | undefined {
  if (typeof leaf === 'boolean') return leaf;
  const text = asText(leaf).toLowerCase();
  return text === 'true' || text === 'false' ? text === 'true' : undefined;
}

function isMeasure(kind: FieldKind): kind is Measure {
  return kind === 'number' || kind === 'date';
}

/** Undefined if the column cannot hold the value. */
function fitted(leaf: Leaf, { kind, notations }: Column): Leaf | undefined {
  if (kind === 'boolean') return asBoolean(leaf);
  if (!isMeasure(kind)) return typeof leaf === 'string' ? leaf : asText(leaf);
  return isAmbiguous(leaf, kind, notations) ? undefined : convert(leaf, kind, notations[0]);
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
    for (const { fields } of rows) if (someLeaf(fields, this.#isOpen)) return false;
    return true;
  }

  /** Decides the kinds and notations that the rows leave open. */
  settle(rows: Row[]): void {
    const open = new Map<string, Sample[]>();
    for (const { fields, line } of rows) {
      forEachLeaf(fields, (value, name) => {
        if (!this.#isOpen(value, name)) return;
        const samples = open.get(name);
        if (samples) samples.push({ value, line });
        else open.set(name, [{ value, line }]);
      });
    }
    for (const [name, samples] of open)
      if (this.kinds.hasRoomFor(name)) this.#settleColumn(name, samples);
  }

  /** Converts the values of settled rows in place. */
  fit(rows: Row[]): void {
    const misfits: [name: string, leaf: Leaf][] = [];
    const fitLeaf = (leaf: Leaf, name: string): Leaf | undefined => {
      const column = this.#columns.get(name);
      const value = column && fitted(leaf, column);
      if (value === undefined && (!column || leaf !== '')) misfits.push([name, leaf]);
      return value;
    };
    for (const row of rows) {
      changeLeaves(row.fields, fitLeaf);
      if (misfits.length > 0) this.#keepAside(row, misfits.splice(0));
    }
  }

  readonly #isOpen = (leaf: Leaf, name: string): boolean => {
    const column = this.#columns.get(name);
    if (!column) return this.kinds.hasRoomFor(name);
    return column.notations.length > 1 && isDisputable(column.kind as Measure, leaf);
  };

  #settleColumn(name: string, all: Sample[]): void {
    const { source, kinds } = this;
    const samples = all.filter(({ value }) => typeof value !== 'string' || !isPlaceholder(value));
    if (kinds.get(name) === 'text') this.#warnOfNumbersAsText(name, samples);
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

  /** Another input has made the field text, as `level=info` does before pino's `"level":30`. */
  #warnOfNumbersAsText(name: string, samples: Sample[]): void {
    const [first] = samples;
    if (!first || this.kinds.asked.has(name) || this.source.kinds.has(name)) return;
    if (!samples.every(({ value }) => typeof value === 'number')) return;
    this.source.warn(
      first.line,
      `${name} is already a text field, so numbers such as ${first.value} are imported as text, without ranges (for ranges, import into a new index with --numbers ${name})`,
    );
  }

  /** Puts back the values that `fit` took out of the row. */
  #keepAside(row: Row, misfits: [string, Leaf][]): void {
    const asides = new Map<string, string>();
    for (const [name, leaf] of misfits) {
      const column = this.#columns.get(name);
      const aside = column ? (asides.get(name) ?? this.#asideOf(row, name)) : name;
      asides.set(name, aside);
      if (column && this.kinds.hasRoomFor(aside)) {
        this.kinds.set(aside, 'text');
        addValue(row.fields, aside, asText(leaf));
        const { kind, notations } = column;
        const fault = isAmbiguous(leaf, kind as Measure, notations)
          ? `in ${name} ${twoWays(notations)}`
          : `is not a ${kind}, as ${name} is`;
        const message = `${quoted(leaf)} ${fault}; such values are kept in ${aside}`;
        this.source.warn(row.line, message, aside);
      } else {
        const shared = this.kinds.overflowField();
        addValue(row.fields, shared, [`${aside}: ${asText(leaf)}`]);
        const message = `the index has no room for more fields; their names and values are kept in ${shared}`;
        this.source.warn(row.line, message);
      }
    }
  }

  #asideOf({ fields }: Row, name: string): string {
    let aside = `${name}.text`;
    while (fields[aside] != null || (this.kinds.get(aside) ?? 'text') !== 'text') aside += '.text';
    return aside;
  }
}
