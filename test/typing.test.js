// Text that people type: explaining it, reading it unfinished, its labels and its relative dates.

import { setTimeout as sleep } from 'node:timers/promises';
import { Query } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { coded, indexOf, note } from './support/fixtures.js';

const OLDEST = { order: 'oldest' };

describe('explain', () => {
  const fields = { body: 'red kite', size: 1, date: new Date(0), urgent: true };
  const mail = () => indexOf([{ fields, labels: ['inbox'] }, 'red'], { labels: ['inbox'] });

  test.each(['red kite', 'absent', 'size:>0 urgent:true date:<now', '~inbox -(a OR "b c")', '*'])(
    'finds nothing wrong with %s',
    (text) => {
      const index = mail();
      const { query, warnings } = index.explain(text);
      expect(warnings).toEqual([]);
      expect(index.search(query)).toEqual(index.search(text));
    },
  );

  // The first column is the text before the faulty part.
  test.each([
    ['red ', 'sise:1', /sise/],
    ['red size:', 'abc', /abc/],
    ['red size:', '20..10', /20\.\.10/],
    ['date:', '2024-13', /2024-13/],
    ['urgent:', 'maybe', /maybe/],
    ['red ', '~secret', /label/],
    ['red ', '"kite', /quot/i],
    ['red ', '(kite', /\(|parenthes|group/i],
    ['red', ') kite', /\)|parenthes/i],
    ['red ', 'OR', /operator/],
    ['😀 é ', 'sise:1', /sise/],
  ])('points after "%s" at %s', async (before, part, message) => {
    const index = mail();
    const text = before + part;
    const explained = index.explain(text);
    expect(explained.warnings).toEqual([
      { offset: before.length, message: expect.stringMatching(message) },
    ]);
    expect(index.search(explained.query)).toEqual(index.search(text));
    expect(await index.promises.explain(text)).toEqual(explained);
  });

  test('gives the repaired text, and every warning in order', () => {
    const index = mail();
    expect(index.explain('red) AND "red kite').query).toBe('red "red kite"');
    const { warnings } = index.explain('sise:1 ) size:x ~secret "a');
    expect(warnings.map(({ offset }) => offset)).toEqual([0, 7, 14, 16, 24]);
  });

  test('does not tell a hidden field from one that does not exist', () => {
    const [hidden, absent] = [{ salary: 1 }, {}].map((extra) =>
      indexOf([{ fields: { body: 'a', ...extra } }], { fields: ['body'] }).explain('salary:1'),
    );
    expect(hidden).toEqual(absent);
  });
});

describe('typing', () => {
  const birds = () =>
    indexOf(
      [
        { fields: { title: 'Red kite', tag: 'raptor', size: 60 } },
        { fields: { title: 'Red kestrel', tag: 'raptor', size: 6 } },
        { fields: { title: 'Reddish kiwi', tag: 'ratite' } },
      ],
      { keywords: ['tag'] },
    );

  test.each([
    ['ki', [1, 3]],
    ['red k', [1, 2]],
    ['re kite', []],
    ['title:ke', [2]],
    ['tag:rat', [3]],
    ['"red ki', [1]],
    ['red-ki', [1]],
    ['(kestrel OR kiw', [2, 3]],
    ['title:(red ke', [2]],
    ['ki*', [1, 3]],
    ['size:6', [2]],
  ])('reads the last word of %s as a prefix', (text, ids) => {
    expect(birds().search(Query.parse(text, { typing: true }), OLDEST)).toEqual(ids);
  });

  test.each(['title:', 'size:>', 'size:<=', 'OR', 'NOT', '-', '~', '(', '"', 'title:(', 'title:"'])(
    'drops an unfinished %s',
    (part) => {
      expect(birds().search(Query.parse(`kite ${part}`, { typing: true }))).toEqual([1]);
    },
  );

  test('keeps a document in sight at every keystroke', () => {
    const index = birds();
    const text = 'red ("red kite" OR kiwi)';
    for (let length = 1; length <= text.length; length++) {
      const typed = text.slice(0, length);
      // Halfway through OR, the O is a word.
      if (typed.endsWith(' O')) continue;
      expect(index.search(Query.parse(typed, { typing: true })), typed).toContain(1);
    }
  });

  test('highlights the whole word', () => {
    const query = Query.parse('ke', { typing: true });
    expect(birds().highlight(query, 'title', 'Red kestrel')).toEqual([[4, 11]]);
  });
});

describe('the labels option', () => {
  const labels = ['inbox', 'team/*'];
  const entries = ['inbox', 'inboxes', 'team/red', 'read:u7'].map((label) =>
    note('a', { labels: [label] }),
  );

  test.each([
    ['~inbox', [1]],
    ['~inboxes', []],
    ['~team/red', [3]],
    ['~read:u7', []],
    ['~"read:u7" OR ~inbox', [1]],
    ['body:(~read:u7)', []],
    ['-~read:u7', [1, 2, 3, 4]],
  ])('lets %s find %j', async (text, ids) => {
    const confined = indexOf(entries, { labels });
    expect(confined.search(text, OLDEST)).toEqual(ids);
    expect(await confined.promises.count(text)).toBe(ids.length);
    expect(indexOf(entries).search(Query.parse(text, { labels }), OLDEST)).toEqual(ids);
  });

  test('applies to what the handle parses, unfinished or not', () => {
    const index = indexOf(entries, { labels });
    const typed = index.parse('(~read:u7 OR ~inbox) a body:', { typing: true });
    expect(index.search(typed)).toEqual([1]);
    expect(() => index.parse('~read:u7', { strict: true })).toThrow(coded('PARSE', /label/));
  });

  test('allows none when it is empty, and leaves built queries alone', () => {
    const index = indexOf(entries, { labels: [] });
    expect(index.search('~inbox')).toEqual([]);
    expect(index.search(Query.label('read:u7'))).toEqual([4]);
  });

  test('does not let a label that may not be typed widen a change', () => {
    const index = indexOf(entries, { labels });
    expect(() => index.deleteWhere('-~read:u7')).toThrow(coded('PARSE', /label/));
    expect(() => index.deleteWhere(Query.parse('-~read:u7', { labels }))).toThrow(coded('PARSE'));
    expect(index.size).toBe(4);
  });
});

describe('a relative date', () => {
  const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
  const dated = (time) => ({ fields: { date: new Date(time), body: 'now or today' } });

  test.each([
    ['date:>now', [1]],
    ['date:>now-600s', [1, 2]],
    ['date:>now-30m', [1, 2, 3]],
    ['date:>=now-3h', [1, 2, 3, 4]],
    ['date:now-3d..now', [2, 3, 4, 5]],
    ['date:<now-1w', [6]],
    ['date:>now-1x', []],
    ['today body:now', [1, 2, 3, 4, 5, 6]],
  ])('%s finds %j', (text, ids) => {
    const ages = [-HOUR, MINUTE, 15 * MINUTE, 2 * HOUR, 2 * DAY, 8 * DAY];
    const index = indexOf(ages.map((age) => dated(Date.now() - age)));
    expect(index.search(text, OLDEST)).toEqual(ids);
    expect(index.search(Query.parse(text).toString(), OLDEST)).toEqual(ids);
  });

  test("today and yesterday are whole days of the handle's zone", () => {
    // A zone in which it is morning or afternoon, so that the day cannot end during the test.
    const hoursEast = 12 - new Date().getUTCHours() || 1;
    const timeZone = `Etc/GMT${hoursEast > 0 ? '-' : '+'}${Math.abs(hoursEast)}`;
    const midnight = Math.floor((Date.now() + hoursEast * HOUR) / DAY) * DAY - hoursEast * HOUR;
    const times = [-DAY - 1, -DAY, -1, 0, DAY - 1, DAY].map((step) => midnight + step);
    const index = indexOf(times.map(dated), { timeZone });
    expect(index.search('date:yesterday', OLDEST)).toEqual([2, 3]);
    expect(index.search('date:today', OLDEST)).toEqual([4, 5]);
    expect(index.search('date:yesterday..today', OLDEST)).toEqual([2, 3, 4, 5]);
    expect(index.search('date:>today', OLDEST)).toEqual([6]);
  });

  test.each([
    ['text', () => 'date:<now'],
    ['a query that is parsed for each page', () => Query.parse('date:<now')],
  ])("in %s stays at the first page's now", async (_, query) => {
    const index = indexOf([1, 2, 3].map(dated));
    const first = index.page(query(), { ...OLDEST, limit: 1 });
    await sleep(5);
    index.add(dated(Date.now()));
    await sleep(5);
    const second = await index.promises.page(query(), { ...OLDEST, limit: 1, cursor: first.next });
    const rest = index.page(query(), { ...OLDEST, cursor: second.next });
    expect([first, second, rest].map(({ hits }) => hits.map(({ id }) => id))).toEqual([
      [1],
      [2],
      [3],
    ]);
    expect(index.count(query())).toBe(4);
  });
});
