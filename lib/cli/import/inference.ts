// Chooses the kind of a new field from its values in the batch where it first appears. A field is
// a number or a date only if that keeps the meaning of every one of them.
import type { FieldKind, Value } from '../../index.js';
import { isRecentEpoch, readEpoch } from '../dates/epoch.js';
import { meaningOf } from '../field-meaning.js';
import { looksLike, type Measure } from '../read/notations.js';
import type { Source } from '../read/source.js';
import {
  bestNotations,
  convert,
  isAmbiguous,
  misfits,
  quoted,
  type Sample,
  twoWays,
} from './samples.js';

const GLANCED_VALUES = 100;
const COUNT = /^-?\d+(?:\.\d+)?$/;
/** What reads as a date, but may be a version or a code: 1.2.10, 2024.1.5, 10-11-12. */
const DOUBTFUL_DATE = /^(?:\d\d?[-.]\d\d?[-.]\d\d|\d{4}\.\d+\.\d+)$/;
/** What reads as a number with an exponent, but is as likely a code or a short hash: 12e3. */
const DOUBTFUL_EXPONENT = /^\d+[eE]\d+$/;

function isCount(value: Value): boolean {
  return typeof value === 'number' || (typeof value === 'string' && COUNT.test(value));
}

/** Whether the numbers among the values are counts from 1970, but for a few such as 0 for "never". */
function holdsEpochs(samples: Sample[]): boolean {
  const counts = samples.flatMap(({ value }) =>
    isCount(value) && Number(value) > 0 ? Number(value) : [],
  );
  const large = counts.filter((count) => readEpoch(count) !== undefined);
  return large.length * 2 > counts.length && large.every(isRecentEpoch);
}

/** Whether the value is as many days as spreadsheets count from 1900 to a year from 1982 to 2063. */
function isSerialDate({ value }: Sample): boolean {
  return Number(value) > 30_000 && Number(value) < 60_000;
}

/**
 * A value whose spelling matters, and would be lost in a number. Zeros that pad every value of a
 * column to the same length mean nothing, but 1.10 beside 1.9 is not 1.1.
 */
function findRespelt(name: string, samples: Sample[]): Sample | undefined {
  const meaning = meaningOf(name);
  if (meaning === 'amount') return undefined;
  const lengths = new Set<number>();
  let padded: Sample | undefined;
  for (const sample of samples) {
    const text = String(sample.value);
    if (DOUBTFUL_EXPONENT.test(text)) return sample;
    const decimals = /^\d+\.(\d+)$/.exec(text)?.[1];
    if (decimals === undefined) continue;
    // A version's part has no leading zero, and has seldom reached 1000.
    if (decimals.length > 3 && !meaning) return undefined;
    lengths.add(decimals.length);
    if (/^[1-9]\d?0$/.test(decimals)) padded ??= sample;
  }
  return lengths.size > 1 || meaning === 'identifier' ? padded : undefined;
}

/** Where the name says nothing, parts that all have two digits or more make a date of it. */
function findDoubtfulDate(name: string, samples: Sample[]): Sample | undefined {
  const meaning = meaningOf(name);
  if (meaning === 'time') return undefined;
  return samples.find(
    ({ value }) =>
      typeof value === 'string' &&
      DOUBTFUL_DATE.test(value) &&
      (meaning === 'identifier' || /\b\d\b/.test(value)),
  );
}

class Inference {
  constructor(
    private readonly source: Source,
    private readonly name: string,
    private readonly samples: Sample[],
    private readonly first: Sample,
  ) {}

  /** Whether the field is of the kind. If it nearly is, the user is told why it is text. */
  suits(kind: Measure): boolean {
    const { source, name, samples, first } = this;
    const { infers, refusesAmbiguity } = source.dialect;
    const isNative = ({ value }: Sample): boolean =>
      kind === 'number' ? typeof value === 'number' : value instanceof Date;
    const mayInfer = infers.includes(kind) || samples.some(isNative);
    if (!mayInfer && !(infers.length > 0 && looksLike(kind, String(first.value)))) return false;

    if (this.#isPlainlyNot(kind)) return false;

    const notations = bestNotations(source.dialect[kind], kind, samples);
    const strays = misfits(samples, kind, notations[0]);
    const [stray] = strays;
    const insist = `(to insist, give --${kind}s ${name})`;
    if (stray) {
      if (strays.length * 2 <= samples.length)
        this.#explain(kind, stray, `is not a ${kind} ${insist}`);
      else if (strays.every(({ value }) => looksLike(kind, String(value))))
        this.#explain(kind, stray, `cannot be read as a ${kind}`);
      return false;
    }
    if (!mayInfer) return this.#explain(kind, first, `is in quotes ${insist}`);
    if (kind === 'number') {
      const respelt = notations[0]?.read('1.5') === 1.5 && findRespelt(name, samples);
      return !respelt || this.#explain(kind, respelt, `would be rewritten as a number ${insist}`);
    }
    if (samples.some(({ value }) => isCount(value))) return false;
    const doubtful = findDoubtfulDate(name, samples);
    if (doubtful) return this.#explain(kind, doubtful, `may not be a date ${insist}`);
    const ambiguous =
      !refusesAmbiguity && samples.find(({ value }) => isAmbiguous(value, kind, notations));
    return !ambiguous || this.#explain(kind, ambiguous, twoWays(notations));
  }

  /** Values from all over the batch rule prose out, without every one of them being read. */
  #isPlainlyNot(kind: Measure): boolean {
    const step = Math.ceil(this.samples.length / GLANCED_VALUES);
    const notations = this.source.dialect[kind];
    return this.samples.every(
      ({ value }, at) =>
        at % step !== 0 ||
        (!looksLike(kind, String(value)) &&
          notations.every((notation) => convert(value, kind, notation) === undefined)),
    );
  }

  #explain(kind: Measure, { line, value }: Sample, fault: string): false {
    const outcome = `${this.name} is imported as text, without ${kind} ranges`;
    this.source.warn(line, `${outcome}, because ${quoted(value)} ${fault}`, this.name);
    return false;
  }
}

/** `samples` has no blanks or placeholders. */
export function inferKind(source: Source, name: string, samples: Sample[]): FieldKind {
  const [first] = samples;
  if (!first) return 'text';
  const known = source.kinds.get(name);
  if (known) return known;
  if (samples.every(({ value }) => typeof value === 'boolean')) return 'boolean';
  if (meaningOf(name) === 'time') {
    if (holdsEpochs(samples)) return 'date';
    if (source.dialect.infers.includes('number') && samples.every(isSerialDate)) {
      const advice =
        "if these are a spreadsheet's serial dates, format them as dates and save again";
      source.warn(first.line, `${name} is imported as a number; ${advice}`);
    }
  }
  const inference = new Inference(source, name, samples, first);
  return (['number', 'date'] as const).find((kind) => inference.suits(kind)) ?? 'text';
}
