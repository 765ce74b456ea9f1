// What `aggregate` is asked, and the result that follows from that.

import type { FieldName, Fields, FieldValue } from './documents.js';
import type { ReadOptions } from './options.js';

export type CalendarUnit = 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'year';

export type Summary<F = Fields> =
  | { top: FieldName<F>; limit?: number; each?: Summaries<F> }
  | { histogram: FieldName<F>; every: number | CalendarUnit; each?: Summaries<F> }
  | { stats: FieldName<F> }
  | { percentiles: FieldName<F>; at: readonly number[] }
  | { distinct: FieldName<F> };

export interface Summaries<F = Fields> {
  readonly [name: string]: Summary<F>;
}

export interface AggregateOptions extends ReadOptions {
  /** The IANA zone of the calendar, and of dates in a query given as text. Default: the handle's. */
  timeZone?: string;
}

/** With no values, `min`, `max` and `mean` are `undefined`. */
export interface FieldStats<T = number> {
  count: number;
  min: T | undefined;
  max: T | undefined;
  sum: number;
  mean: T | undefined;
}

type Measure<F, Name> =
  Extract<FieldValue<F, Name>, number | Date> extends infer T
    ? T extends number
      ? number
      : Date
    : never;

type Bucket<F, S, Head> = Head & { count: number } & (S extends { each: infer Each }
    ? Aggregate<F, Each>
    : unknown);

type Result<F, S> = S extends { top: infer Name }
  ? Bucket<F, S, { value: FieldValue<F, Name> }>[]
  : S extends { histogram: infer Name; every: infer Every }
    ? Bucket<F, S, { from: Every extends string ? Date : Measure<F, Name> }>[]
    : S extends { stats: infer Name }
      ? FieldStats<Measure<F, Name>>
      : S extends { percentiles: infer Name }
        ? (Measure<F, Name> | undefined)[]
        : number;

/** The result of the summaries `S`, by their names. */
export type Aggregate<F, S> = { -readonly [Name in keyof S]: Result<F, S[Name]> };
