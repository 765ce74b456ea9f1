// The model's answers to `aggregate`. A document's `values` are those of valuesByPath.

import { startOfPeriod } from './calendar.js';
import { compareRanks, rankOf } from './values.js';

const FRACTION_BITS = 128;

/** Adds without loss, as multiples of 2^-128, and rounds once, by reading the decimal digits. */
function exactSum(numbers) {
  const bits = BigInt(FRACTION_BITS);
  let total = 0n;
  for (const number of numbers) {
    const whole = Math.trunc(number);
    total += (BigInt(whole) << bits) + BigInt((number - whole) * 2 ** FRACTION_BITS);
  }
  return Number(`${total * 5n ** bits}e-${bits}`);
}

/** `{ value, members }` by rising value. A document is in a group once, however often it has it. */
function groupsOf(documents, valuesOf) {
  const groups = new Map();
  for (const document of documents) {
    for (const value of valuesOf(document)) {
      const rank = rankOf(value);
      if (!groups.has(rank)) groups.set(rank, { value, members: new Set() });
      groups.get(rank).members.add(document);
    }
  }
  return [...groups].sort(([a], [b]) => compareRanks(a, b)).map(([, group]) => group);
}

function fieldOf({ top, distinct, histogram, stats, percentiles }) {
  return top ?? distinct ?? histogram ?? stats ?? percentiles;
}

/** Whether every summary, nested ones included, can be made from its field. */
export function suitsFields(request, { kinds, store }) {
  return Object.values(request).every((summary) => {
    if (!suitsFields(summary.each ?? {}, { kinds, store })) return false;
    const kind = kinds.get(fieldOf(summary));
    if (kind === undefined) return true;
    if (summary.top || summary.distinct) return store || kind !== 'text';
    return kind === 'date' || (kind === 'number' && typeof summary.every !== 'string');
  });
}

function summaryOf(summary, documents, context) {
  const field = fieldOf(summary);
  const valuesOf = (document) => document.values[field] ?? [];
  const asValue = (number) => (context.kinds.get(field) === 'date' ? new Date(number) : number);
  const contentsOf = ({ members }) => ({
    count: members.size,
    ...summarize(summary.each ?? {}, [...members], context),
  });

  if (summary.distinct) return groupsOf(documents, valuesOf).length;
  if (summary.top) {
    return groupsOf(documents, valuesOf)
      .sort((a, b) => b.members.size - a.members.size)
      .slice(0, summary.limit ?? 10)
      .map((group) => ({ value: group.value, ...contentsOf(group) }));
  }
  if (summary.histogram) {
    const { every } = summary;
    const startOf = (value) =>
      typeof every === 'number'
        ? Math.floor(value / every) * every
        : startOfPeriod(Number(value), every, context.timeZone);
    const buckets = groupsOf(documents, (document) => valuesOf(document).map(startOf));
    return buckets.map((bucket) => ({ from: asValue(bucket.value), ...contentsOf(bucket) }));
  }

  const numbers = documents.flatMap(valuesOf).map(Number);
  numbers.sort(compareRanks);
  const count = numbers.length;
  const ifAny = (number) => (count > 0 ? asValue(number) : undefined);
  if (summary.percentiles) {
    return summary.at.map((p) => ifAny(numbers[Math.max(1, Math.ceil((p * count) / 100)) - 1]));
  }
  const sum = exactSum(numbers);
  return {
    count,
    min: ifAny(numbers[0]),
    max: ifAny(numbers.at(-1)),
    sum,
    mean: ifAny(sum / count),
  };
}

/** `context` has the `kinds` of the fields and the `timeZone`. */
export function summarize(request, documents, context) {
  return Object.fromEntries(
    Object.entries(request).map(([name, each]) => [name, summaryOf(each, documents, context)]),
  );
}
