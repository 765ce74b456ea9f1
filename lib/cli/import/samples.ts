// The values of one field in a batch, and which of an input's notations can read them.
import { readEpoch } from '../dates/epoch.js';
import type { Leaf } from '../leaves.js';
import { isDisputable, type Measure, type Notation } from '../read/notations.js';

export interface Sample {
  value: Leaf;
  line: number;
}

export function quoted(value: Leaf): string {
  const text = String(value);
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

/** The value as one of the kind; undefined if it is not one. */
export function convert(
  value: Leaf,
  kind: Measure,
  notation: Notation | undefined,
): number | Date | undefined {
  if (value instanceof Date) return kind === 'date' ? value : undefined;
  let read: number | undefined;
  if (typeof value === 'string') read = notation?.read(value);
  else if (typeof value !== 'number') return undefined;
  else if (kind === 'number') return value;
  // A number that is no count from 1970 may be the digits of a day, as 20240305 is.
  else read = readEpoch(value) ?? notation?.read(String(value));
  return read === undefined || kind === 'number' ? read : new Date(read);
}

export function misfits(
  samples: Sample[],
  kind: Measure,
  notation: Notation | undefined,
): Sample[] {
  return samples.filter(({ value }) => convert(value, kind, notation) === undefined);
}

/** Those of `rivals` that read the most of the values. */
export function bestNotations(rivals: Notation[], kind: Measure, samples: Sample[]): Notation[] {
  const signed = rivals.filter(
    ({ sign }) => !sign || samples.some(({ value }) => String(value).includes(sign)),
  );
  if (signed.length < 2) return signed;
  const telling = samples.filter(({ value }) => isDisputable(kind, value));
  const misses = signed.map((notation) => misfits(telling, kind, notation).length);
  return signed.filter((_, at) => misses[at] === Math.min(...misses));
}

/** Whether two of the notations read the value differently. */
export function isAmbiguous(value: Leaf, kind: Measure, [one, other]: Notation[]): boolean {
  return !!one && !!other && isDisputable(kind, value) && one.read(value) !== other.read(value);
}

export function twoWays([one, other]: Notation[]): string {
  return `can be read in two ways; give ${one?.option} or ${other?.option}`;
}
