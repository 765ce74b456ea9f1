// Worked examples of `aggregate`, which hold the model to account too, and its limits and refusals.

import { describe, expect, test } from 'vitest';
import { startOfPeriod } from './support/calendar.js';
import { coded, indexOf } from './support/fixtures.js';

const indexOfValues = (values, options) =>
  indexOf(
    values.map((x) => ({ fields: { x } })),
    options,
  );
const summaryOf = (index, summary, options) => index.aggregate('*', { summary }, options).summary;
const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

test('every kind of summary, in one call', async () => {
  const line = (route, host, ms, time) => ({
    fields: { level: 'error', route, host, ms, date: new Date(`2024-05-01T${time}Z`) },
  });
  const lines = [
    line('/b', 'one', 10, '09:59'),
    line('/a', 'two', 40, '11:00'),
    line('/b', 'one', 25, '11:30'),
    { fields: { level: 'info', route: '/c', ms: 1 } },
  ];
  const index = indexOf(lines, { keywords: ['route', 'host'] });
  const request = {
    routes: { top: 'route' },
    hours: { histogram: 'date', every: 'hour', each: { hosts: { top: 'host', limit: 1 } } },
    ms: { stats: 'ms' },
    slow: { percentiles: 'ms', at: [95, 50] },
    hosts: { distinct: 'host' },
  };
  const expected = {
    routes: [
      { value: '/b', count: 2 },
      { value: '/a', count: 1 },
    ],
    hours: [
      { from: new Date('2024-05-01T09:00Z'), count: 1, hosts: [{ value: 'one', count: 1 }] },
      { from: new Date('2024-05-01T11:00Z'), count: 2, hosts: [{ value: 'one', count: 1 }] },
    ],
    ms: { count: 3, min: 10, max: 40, sum: 75, mean: 25 },
    slow: [40, 25],
    hosts: 2,
  };
  expect(index.aggregate('level:error', request)).toStrictEqual(expected);
  expect(await index.promises.aggregate('level:error', request)).toStrictEqual(expected);

  const nothing = {
    routes: [],
    hours: [],
    ms: { count: 0, min: undefined, max: undefined, sum: 0, mean: undefined },
    slow: [undefined, undefined],
    hosts: 0,
  };
  expect(index.aggregate('level:absent', request)).toStrictEqual(nothing);
  expect(indexOf().aggregate('*', request)).toStrictEqual(nothing);
});

test.each([[[]], [['x']]])(
  'top gives strings whole, by code point (keywords: %j)',
  async (keywords) => {
    const long = 'long '.repeat(1000);
    const values = ['', 'A b', 'a\0', 'a b', `${long}a`, `${long}b`, 'é', '\uffff', '😀'];
    const index = indexOfValues(values.toReversed(), { keywords });
    const expected = values.map((value) => ({ value, count: 1 }));
    expect(summaryOf(index, { top: 'x' })).toEqual(expected);
    await index.compact();
    expect(summaryOf(index, { top: 'x' })).toEqual(expected);
  },
);

test('zero is one value, whatever its sign', () => {
  const index = indexOfValues([0, -0]);
  expect(summaryOf(index, { distinct: 'x' })).toBe(1);
  expect(summaryOf(index, { histogram: 'x', every: 1 })).toEqual([{ from: 0, count: 2 }]);
});

test.each([
  [Array(10).fill(0.1), 1],
  [[1e100, 1, -1e100], 1],
  [[2 ** 53, 1, 2 ** -60], 2 ** 53 + 2],
  [[1e308, 1e308, -1e308], 1e308],
  [[Number.MIN_VALUE, Number.MIN_VALUE], 2 * Number.MIN_VALUE],
])('the sum of %j is rounded only once', (values, sum) => {
  expect(summaryOf(indexOfValues(values), { stats: 'x' }).sum).toBe(sum);
});

test('a percentile has the rank that its decimal digits say', () => {
  const at = [0, 0.1, 0.15, 1.1, 7, 16.1, 99.9, 100];
  const ranks = [1, 1, 2, 11, 70, 161, 999, 1000];
  expect(summaryOf(indexOfValues(upTo(1000)), { percentiles: 'x', at })).toEqual(ranks);
});

describe('a calendar', () => {
  // For each, the instants that documents have, and the starts of their buckets.
  test.each([
    [
      'an hour that occurs twice',
      'America/New_York',
      'hour',
      ['2024-11-03T01:30-04:00', '2024-11-03T01:30-05:00'],
      ['2024-11-03T01:00-04:00', '2024-11-03T01:00-05:00'],
    ],
    [
      'a day of 25 hours',
      'America/New_York',
      'day',
      ['2024-11-03T23:59-05:00', '2024-11-04T00:00-05:00'],
      ['2024-11-03T00:00-04:00', '2024-11-04T00:00-05:00'],
    ],
    [
      'a day without a midnight',
      'America/Santiago',
      'day',
      ['2024-09-07T23:59-04:00', '2024-09-08T12:00-03:00'],
      ['2024-09-07T00:00-04:00', '2024-09-08T01:00-03:00'],
    ],
    [
      'a day with two midnights',
      'America/Havana',
      'day',
      ['2024-11-03T00:30-05:00'],
      ['2024-11-03T00:00-04:00'],
    ],
    [
      'an hour that begins at half past',
      'Australia/Lord_Howe',
      'hour',
      ['2024-10-06T02:45+11:00'],
      ['2024-10-06T02:30+11:00'],
    ],
    [
      'half an hour that occurs twice',
      'Australia/Lord_Howe',
      'hour',
      ['2024-04-07T01:45+11:00', '2024-04-07T01:45+10:30'],
      ['2024-04-07T01:00+11:00', '2024-04-07T01:30+10:30'],
    ],
    [
      'a day that was left out',
      'Pacific/Apia',
      'day',
      ['2011-12-29T23:59-10:00', '2011-12-31T00:01+14:00'],
      ['2011-12-29T00:00-10:00', '2011-12-31T00:00+14:00'],
    ],
    [
      'weeks from Monday',
      'Asia/Kathmandu',
      'week',
      ['2024-12-29T23:59+05:45', '2025-01-01T00:00+05:45'],
      ['2024-12-23T00:00+05:45', '2024-12-30T00:00+05:45'],
    ],
    [
      'years far apart',
      'UTC',
      'year',
      ['0050-06-01', '1969-12-31', '9999-12-31'],
      ['0050-01-01', '1969-01-01', '9999-01-01'],
    ],
    [
      'summer time in a later century',
      'Europe/Oslo',
      'month',
      ['2250-07-15'],
      ['2250-07-01T00:00+02:00'],
    ],
  ])('has %s', (_, timeZone, every, instants, starts) => {
    const dates = instants.map((text) => new Date(text));
    const buckets = summaryOf(indexOfValues(dates), { histogram: 'x', every }, { timeZone });
    expect(buckets).toEqual(starts.map((text) => ({ from: new Date(text), count: 1 })));
    expect(dates.map((date) => startOfPeriod(+date, every, timeZone))).toEqual(
      starts.map(Date.parse),
    );
  });

  test("is that of the handle's zone unless the call names one", () => {
    const index = indexOfValues([new Date('2024-05-01T20:00Z')], { timeZone: 'Asia/Tokyo' });
    const dayIn = (options) => summaryOf(index, { histogram: 'x', every: 'day' }, options)[0].from;
    expect(dayIn()).toEqual(new Date('2024-05-02T00:00+09:00'));
    expect(dayIn({ timeZone: 'UTC' })).toEqual(new Date('2024-05-01T00:00Z'));
  });
});

describe('a million buckets', () => {
  const thousand = (from) => upTo(1000).map((n) => from + n);

  test('are given, and one more is refused', () => {
    const index = indexOfValues(upTo(1000).map((n) => thousand(n * 1000)));
    expect(summaryOf(index, { histogram: 'x', every: 1 }).length).toBe(1_000_000);
    index.add({ fields: { x: 0 } });
    expect(() => summaryOf(index, { histogram: 'x', every: 1 })).toThrow(coded('LIMIT', /buckets/));
    expect(summaryOf(index, { distinct: 'x' })).toBe(1_000_001);
    expect(summaryOf(index, { top: 'x', limit: 1 })).toEqual([{ value: 0, count: 1 }]);
  });

  test('count those that are nested', async () => {
    const index = indexOfValues([thousand(0)]);
    const histogram = (each) => ({ inner: { histogram: 'x', every: 1, each } });
    const request = histogram(histogram(histogram()));
    expect(() => index.aggregate('*', request)).toThrow(coded('LIMIT', /buckets/));
    await expect(index.promises.aggregate('*', request)).rejects.toEqual(coded('LIMIT'));
  });

  test('do not count those that are empty', () => {
    expect(summaryOf(indexOfValues([-1e15, 1e15]), { histogram: 'x', every: 1 })).toEqual([
      { from: -1e15, count: 1 },
      { from: 1e15, count: 1 },
    ]);
  });
});

test('a request that contains itself is refused', () => {
  const request = { again: { top: 'x' } };
  request.again.each = request;
  expect(() => indexOfValues([1]).aggregate('*', request)).toThrow(coded('LIMIT'));
});

test.each([
  [{ stats: 'body' }, coded('MISMATCH', /body/)],
  [{ percentiles: 'urgent', at: [50] }, coded('MISMATCH', /urgent/)],
  [{ histogram: 'tag', every: 1 }, coded('MISMATCH', /tag/)],
  [{ histogram: 'size', every: 'day' }, coded('MISMATCH', /size/)],
  [{ top: 'size', each: { inner: { stats: 'tag' } } }, coded('MISMATCH', /tag/)],
  ['size', TypeError],
  [{}, TypeError],
  [{ sum: 'size' }, TypeError],
  [{ top: 'size', stats: 'size' }, TypeError],
  [{ top: 1 }, TypeError],
  [{ top: 'size', limt: 1 }, TypeError],
  [{ top: 'size', limit: -1 }, RangeError],
  [{ stats: 'size', each: {} }, TypeError],
  [{ histogram: 'size' }, TypeError],
  [{ histogram: 'size', every: 0 }, RangeError],
  [{ histogram: 'size', every: Number.NaN }, RangeError],
  [{ histogram: 'size', every: 'fortnight' }, RangeError],
  [{ percentiles: 'size' }, TypeError],
  [{ percentiles: 'size', at: [101] }, RangeError],
  [{ percentiles: 'size', at: [-1] }, RangeError],
  // It would take the place of the bucket's own count.
  [{ top: 'size', each: { count: { distinct: 'tag' } } }, RangeError],
])('%j is refused, even with no matches', (summary, error) => {
  const fields = { body: 'a', tag: 'a', urgent: true, size: 1 };
  const index = indexOf([{ fields }], { keywords: ['tag'] });
  expect(() => index.aggregate('absent', { summary })).toThrow(error);
});

test('a missing request, an unknown zone and a misspelt option are refused', () => {
  const index = indexOfValues([new Date(0)]);
  const days = { histogram: 'x', every: 'day' };
  expect(() => index.aggregate('*')).toThrow(TypeError);
  expect(() => summaryOf(index, days, { timeZone: 'Mars/Olympus' })).toThrow(RangeError);
  expect(() => summaryOf(index, days, { timezone: 'UTC' })).toThrow(TypeError);
});
