// top and histogram: bars on a terminal, and a value and its count on each line elsewhere.
import type { Index, Query } from '../../index.js';
import { barsOf } from '../bars.js';
import {
  dateNamer,
  type Every,
  everyForDates,
  everyForNumbers,
  readEvery,
  roundedStart,
  widthOf,
} from '../buckets.js';
import { leafText } from '../hits.js';
import type { QueryOptions } from '../query.js';
import { fieldOf, open, parse, reportNoMatch } from '../reading.js';
import { EXIT, isTerminal, printAll, printable, tell, terminalWidth, toJson } from '../terminal.js';

export interface SummaryOptions extends QueryOptions {
  limit?: number;
  every?: string;
  json?: boolean;
}

/** Months, and days on which the clocks change, differ from their usual width by less than this. */
const GAP_WIDTHS = 1.6;

function reportNoValues(index: Index, query: Query, text: string, field: string): void {
  if (index.search(query, { limit: 1 }).length === 0) {
    reportNoMatch(index, text);
    return;
  }
  tell(`no match has a value in ${field}`);
  process.exitCode = EXIT.noMatch;
}

function tabbed(names: string[], buckets: { count: number }[]): string[] {
  return buckets.map(({ count }, at) => `${names[at]}\t${count}`);
}

function shortened(text: string, room: number): string {
  const characters = [...text.slice(0, 2 * room + 2)];
  return characters.length > room ? `${characters.slice(0, room - 1).join('')}…` : text;
}

/** Values come last, so that the bars line up however wide their characters are. */
function topChart(names: string[], counts: number[]): string[] {
  const width = terminalWidth();
  return barsOf(counts, Math.min(30, width >> 2)).map(
    (bar, at) => `${bar} ${shortened(names[at] as string, width - bar.length - 1)}`,
  );
}

export function top(
  directory: string,
  wanted: string,
  text: string,
  options: SummaryOptions,
): void {
  const index = open(directory, options);
  const field = fieldOf(index, wanted);
  const query = parse(index, text, options);
  const { values } = index.aggregate(query, { values: { top: field, limit: options.limit } });
  const names = values.map(({ value }) => printable(leafText(value)));
  const counts = values.map(({ count }) => count);
  if (values.length === 0) reportNoValues(index, query, text, field);
  else if (options.json) printAll(values.map(toJson));
  else printAll(isTerminal(1) ? topChart(names, counts) : tabbed(names, values));
}

/** Empty buckets are left out, so a line marks each run of them. */
function histogramChart(
  names: string[],
  buckets: { from: number | Date; count: number }[],
  every: Every,
): string[] {
  const widest = names.reduce((width, name) => Math.max(width, name.length), 0);
  const counts = buckets.map(({ count }) => count);
  const bars = barsOf(counts, Math.max(10, Math.min(60, terminalWidth() - widest - 14)));
  return buckets.flatMap(({ from }, at) => {
    const line = `${names[at]?.padStart(widest)}  ${bars[at]}`.trimEnd();
    const followsGap = +from - +(buckets[at - 1]?.from ?? from) > widthOf(every) * GAP_WIDTHS;
    return followsGap ? ['⋮'.padStart(widest), line] : line;
  });
}

function chooseEvery(index: Index, query: Query, field: string, kind: 'number' | 'date'): Every {
  const { min = 0, max = 0, sum } = index.aggregate(query, { it: { stats: field } }).it;
  if (kind === 'date') return everyForDates(+max - +min);
  return everyForNumbers(+min, +max, [min, max, sum].every(Number.isInteger));
}

export function histogram(
  directory: string,
  wanted: string,
  text: string,
  options: SummaryOptions,
): void {
  const { timeZone, limit = Infinity } = options;
  const index = open(directory, options);
  const field = fieldOf(index, wanted);
  const query = parse(index, text, options);
  const kind = index.stats().fields[field];
  if (kind === undefined) {
    reportNoValues(index, query, text, field);
    return;
  }
  if (kind !== 'number' && kind !== 'date')
    throw new TypeError(
      `${field} is a ${kind} field, and a histogram needs numbers or dates; try top`,
    );
  const every =
    options.every === undefined
      ? chooseEvery(index, query, field, kind)
      : readEvery(options.every, kind);
  const { all } = index.aggregate(query, { all: { histogram: field, every } }, { timeZone });
  const buckets = all.slice(-limit).map(({ from, count }) => ({
    from: typeof from === 'number' ? roundedStart(from) : from,
    count,
  }));
  const nameOf = dateNamer(every, timeZone);
  const names = buckets.map(({ from }) => (typeof from === 'number' ? `${from}` : nameOf(from)));
  if (all.length === 0) reportNoValues(index, query, text, field);
  else if (options.json) printAll(buckets.map(toJson));
  else printAll(isTerminal(1) ? histogramChart(names, buckets, every) : tabbed(names, buckets));
}
