// The work of a help desk. Every engine answers in these shapes, so that answers can be compared.
import type { TicketFields, Update } from '../../corpus/tickets.js';

/** In place of a word: every ticket. */
export const ALL = '*';
export const TOP = 10;
export const NESTED_TOP = 3;
export const PERCENTS = [50, 95, 99];
export const PAGE = 20;

export type Count<Value> = [value: Value, count: number];
export type Sorting = [field: keyof TicketFields, direction: 'asc' | 'desc'][];

/** Each summarises a word's matches, or `ALL`. A month is its first millisecond in UTC. */
export interface Summaries {
  top(word: string): Count<string>[];
  months(word: string): Count<number>[];
  /** The commonest statuses of each month. */
  nested(word: string): [...Count<number>, Count<string>[]][];
  percentiles(word: string): (number | undefined)[];
}

export interface Desk extends Summaries, Disposable {
  /** Gives a function that fetches a tenant's first page whole, and answers with its ids. */
  pager(sorting: Sorting): (tenant: string) => number[];
  /** Gives a function that commits one update. */
  updater(): (update: Update) => void;
  statuses(): Count<string>[];
}
