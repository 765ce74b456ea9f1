// The summaries of `aggregate`: checked, in a request, and in a reply.

import { limits } from '../addon.js';
import {
  checkBound,
  checkName,
  checkObject,
  checkOptions,
  outOfRange,
  wrongType,
} from '../checks.js';
import { about, limitError } from '../errors.js';
import { writeName } from './names.js';
import { Interval, SummaryKind } from './protocol.generated.js';
import type { Reply } from './reply.js';
import type { Request } from './request.js';
import { readValue } from './values.js';

type Kind = keyof typeof SummaryKind;

/** A summary that the caller's later changes cannot reach. */
export interface Checked {
  name: string;
  kind: Kind;
  field: string;
  /** What follows the field in a request. */
  numbers: number[];
  /** For a summary with buckets, what is nested in each. */
  each: Checked[] | undefined;
}

const DEFAULT_TOP = 10;
const PARTS: Record<Kind, string[]> = {
  top: ['top', 'limit', 'each'],
  histogram: ['histogram', 'every', 'each'],
  stats: ['stats'],
  percentiles: ['percentiles', 'at'],
  distinct: ['distinct'],
};
const KINDS = Object.keys(PARTS) as Kind[];
const UNITS = Object.keys(Interval).filter((unit) => unit !== 'width');
/** What a bucket calls its own value. */
const HEADS: Partial<Record<Kind, string>> = { top: 'value', histogram: 'from' };

function checkEvery(every: unknown): number[] {
  if (typeof every === 'number' && every > 0 && every < Infinity) return [Interval.width, every];
  if (UNITS.includes(every as string)) return [Interval[every as keyof typeof Interval]];
  const fail = typeof every === 'number' || typeof every === 'string' ? outOfRange : wrongType;
  throw fail('every', `a width above 0, or one of ${UNITS.join(', ')}`, every);
}

function checkPercents(at: unknown): number[] {
  if (!Array.isArray(at)) throw wrongType('at', 'an array of numbers', at);
  const percents = Array.from(at, (percent: unknown) => {
    if (typeof percent !== 'number') throw wrongType('Each of at', 'a number', percent);
    if (!(percent >= 0 && percent <= 100)) throw outOfRange('Each of at', 'from 0 to 100', percent);
    return percent;
  });
  return [percents.length, ...percents];
}

function checkSummary(name: string, given: unknown, depth: number): Checked {
  const summary = checkObject(given, 'It') as Record<string, unknown>;
  const kind = KINDS.find((kind) => summary[kind] !== undefined);
  if (kind === undefined)
    throw new TypeError(`It must name its field as one of ${KINDS.join(', ')}`);
  const { limit = DEFAULT_TOP, every, at, each = {} } = checkOptions(summary, PARTS[kind]);
  let numbers: number[] = [];
  if (kind === 'top') numbers = [checkBound(limit, 'limit')];
  if (kind === 'histogram') numbers = checkEvery(every);
  if (kind === 'percentiles') numbers = checkPercents(at);
  const head = HEADS[kind];
  const field = checkName(summary[kind], kind);
  return {
    name,
    kind,
    field,
    numbers,
    each: head ? checkSummaries(each, [head, 'count'], depth + 1) : undefined,
  };
}

/** `taken` are the names that the results' object already has. */
export function checkSummaries(summaries: unknown, taken: string[] = [], depth = 0): Checked[] {
  if (depth > limits.valueDepth) throw limitError('The summary', limits.valueDepth, 'levels');
  return Object.entries(checkObject(summaries, depth ? 'each' : 'The summaries') as object).map(
    ([name, summary]) => {
      try {
        if (name === '__proto__' || taken.includes(name))
          throw new RangeError('Its name is taken; use another');
        return checkSummary(name, summary, depth);
      } catch (error) {
        throw about(`Summary ${JSON.stringify(name)}`, error);
      }
    },
  );
}

export function writeSummaries(request: Request, summaries: Checked[]): Request {
  request.number(summaries.length);
  for (const { kind, field, numbers, each } of summaries) {
    writeName(request.number(SummaryKind[kind]), field, "A field's name");
    for (const number of numbers) request.number(number);
    if (each) writeSummaries(request, each);
  }
  return request;
}

function readResult(reply: Reply, { kind, each }: Checked): unknown {
  reply.number(); // whether these are buckets, which the summary tells too
  if (each) {
    return reply.list(() => {
      const value = readValue(reply);
      const count = reply.number();
      return readResults(reply, each, kind === 'top' ? { value, count } : { from: value, count });
    });
  }
  const values = reply.list(readValue);
  if (kind !== 'stats') return kind === 'distinct' ? values[0] : values;
  const [count, min, max, sum, mean] = values;
  return { count, min, max, sum, mean };
}

export function readResults(
  reply: Reply,
  summaries: Checked[],
  results: Record<string, unknown> = {},
): object {
  reply.number(); // the count
  for (const summary of summaries) results[summary.name] = readResult(reply, summary);
  return results;
}
