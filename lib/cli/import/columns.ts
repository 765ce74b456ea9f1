// Gives each value its field's kind. A field that the index lacks takes the kind that suits all its
// values in the batch where it first appears. A value that its field cannot hold is kept as text
// beside it, in NAME.text.
import type { FieldKind, Value } from '../../index.js';
import { isPlaceholder, looksLike, type Notation } from '../read/notations.js';
import { InputError, type Row, type Source, setField } from '../read/source.js';

interface Column {
  kind: FieldKind;
  /** The notations that have read this input's values equally well so far. */
  notations: Notation[];
}

interface Sample {
  value: NonNullable<Value>;
  line: number;
}

function quoted(value: Value): string {
  const text = String(value);
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

function asText(value: NonNullable<Value>): string | readonly string[] {
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'number' ? String(value) : value;
}

function convert(
  value: Value,
  kind: FieldKind,
  notation: Notation | undefined,
): number | Date | undefined {
  if (typeof value !== 'string') {
    if (kind === 'number') return typeof value === 'number' ? value : undefined;
    return value instanceof Date ? value : undefined;
  }
  const read = notation?.read(value);
  return read === undefined || kind === 'number' ? read : new Date(read);
}

function misfits(samples: Sample[], kind: FieldKind, notation: Notation): Sample[] {
  return samples.filter(({ value }) => convert(value, kind, notation) === undefined);
}

export class Columns {
  readonly #columns = new Map<string, Column>();

  /** `kinds` is shared by all inputs of an import, and gains the fields that this one brings. */
  constructor(
    private readonly source: Source,
    private readonly kinds: Map<string, FieldKind>,
  ) {}

  /** Whether more rows could not change how these are read. */
  isSettled(rows: Row[]): boolean {
    return this.#unsettled(rows).size === 0;
  }

  fit(rows: Row[]): void {
    for (const [name, samples] of this.#unsettled(rows)) this.#settle(name, samples);
    for (const row of rows) {
      for (const name in row.fields) {
        const value = row.fields[name];
        const column = this.#columns.get(name);
        if (value == null || !column) continue;
        if (column.kind === 'number' || column.kind === 'date') {
          const converted = convert(value, column.kind, column.notations[0]);
          row.fields[name] = converted;
          if (converted === undefined && value !== '')
            this.#keepAside(row, name, column.kind, value);
        } else if (typeof value !== 'string') {
          row.fields[name] = asText(value);
        }
      }
    }
  }

  #unsettled(rows: Row[]): Map<string, Sample[]> {
    const unsettled = new Map<string, Sample[]>();
    for (const { fields, line } of rows) {
      for (const name in fields) {
        const value = fields[name];
        if (value == null || (this.#columns.get(name)?.notations.length ?? 2) < 2) continue;
        const samples = unsettled.get(name);
        if (samples) samples.push({ value, line });
        else unsettled.set(name, [{ value, line }]);
      }
    }
    return unsettled;
  }

  #settle(name: string, all: Sample[]): void {
    const samples = all.filter(({ value }) => typeof value !== 'string' || !isPlaceholder(value));
    const kind = this.kinds.get(name) ?? this.#infer(name, samples);
    let notations: Notation[] = [];
    if (kind === 'number' || kind === 'date') {
      const rivals = this.#columns.get(name)?.notations ?? this.#notations(kind, samples);
      const misses = rivals.map((notation) => misfits(samples, kind, notation).length);
      notations = rivals.filter((_, at) => misses[at] === Math.min(...misses));
      this.#refuseAmbiguity(name, samples, notations);
    }
    this.kinds.set(name, kind);
    this.#columns.set(name, { kind, notations });
  }

  #notations(kind: 'number' | 'date', samples: Sample[]): Notation[] {
    return this.source.dialect[kind].filter(
      ({ sign }) => !sign || samples.some(({ value }) => String(value).includes(sign)),
    );
  }

  #infer(name: string, samples: Sample[]): FieldKind {
    const { infers } = this.source.dialect;
    const [first] = samples;
    if (!first || samples.every(({ value }) => Array.isArray(value))) return 'text';
    const explain = (kind: string, { line, value }: Sample, fault: string): void =>
      this.source.warn(
        line,
        `${name} is imported as text, without ${kind} ranges, because ${quoted(value)} ${fault}`,
        name,
      );

    for (const kind of ['number', 'date'] as const) {
      const isNative = ({ value }: Sample): boolean =>
        convert(value, kind, undefined) !== undefined;
      const mayInfer = infers.includes(kind) || samples.some(isNative);
      const isWorthTrying = mayInfer || (infers.length > 0 && looksLike(kind, String(first.value)));
      if (!isWorthTrying) continue;
      const [strays = []] = this.#notations(kind, samples)
        .map((notation) => misfits(samples, kind, notation))
        .sort((a, b) => a.length - b.length);
      const [stray] = strays;
      const insist = `(to insist, give --${kind}s ${name})`;
      if (!stray && mayInfer) return kind;
      if (!stray) explain(kind, first, `is in quotes ${insist}`);
      else if (strays.length * 2 <= samples.length)
        explain(kind, stray, `is not a ${kind} ${insist}`);
      else if (strays.every(({ value }) => looksLike(kind, String(value))))
        explain(kind, stray, kind === 'date' ? 'is not an ISO date' : 'is not a plain number');
    }
    return 'text';
  }

  #refuseAmbiguity(name: string, samples: Sample[], [one, other]: Notation[]): void {
    if (!one || !other) return;
    const disputed = samples.find(
      ({ value }) => typeof value === 'string' && one.read(value) !== other.read(value),
    );
    if (!disputed) return;
    const asIs = this.kinds.has(name) ? '' : `, or --text ${name}`;
    throw new InputError(
      disputed.line,
      `${quoted(disputed.value)} in ${name} can be read in two ways; give ${one.option} or ${other.option}${asIs}`,
    );
  }

  #keepAside(row: Row, name: string, kind: FieldKind, value: NonNullable<Value>): void {
    let aside = `${name}.text`;
    while (row.fields[aside] != null || (this.kinds.get(aside) ?? 'text') !== 'text')
      aside += '.text';
    this.kinds.set(aside, 'text');
    setField(row.fields, aside, asText(value));
    this.source.warn(
      row.line,
      `${quoted(value)} is not a ${kind}, as ${name} is; such values are kept in ${aside}`,
      aside,
    );
  }
}
