import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Index, Query, snippetToHtml } from 'rockchuck';
import { expect, test } from 'vitest';
import { coded, indexOf, note, scratchDirectory } from './support/fixtures.js';

const MiB = 2 ** 20;
const fieldsOf = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, 1]));

/** The call must throw or reject, and leave the index as it was. */
async function refusalOf(call) {
  const index = indexOf([{ fields: { body: 'a', size: 1 } }]);
  const { version } = index;
  const error = await (async () => call(index))().then(
    () => expect.unreachable('It was accepted'),
    (reason) => reason,
  );
  expect([index.version, index.add(note('b'))]).toEqual([version, 2]);
  return error;
}

test.each([
  [(i) => i.add(), TypeError, /entry must be an object/],
  [(i) => i.add({ body: 'a' }), TypeError, /no "body"/],
  [(i) => i.add({ labels: [] }), TypeError, /fields must be an object/],
  [(i) => i.add({ fields: ['a'] }), TypeError, /not an array/],
  [(i) => i.add({ fields: new Map([['a', 'b']]) }), TypeError, /Map/],
  [(i) => i.add({ fields: { '': 'a' } }), TypeError, /field's name/],
  [(i) => i.add({ fields: { user: { seen: new Set() } } }), TypeError, /"user.seen".*Set/],
  [(i) => i.add({ fields: { to: ['a', () => 1] } }), TypeError, /"to"/],
  [(i) => i.add({ fields: { size: 1n } }), TypeError, /"size".*BigInt/],
  [(i) => i.add({ fields: { size: Number.NaN } }), RangeError, /"size".*NaN/],
  [(i) => i.add({ fields: { size: Infinity } }), RangeError, /"size".*Infinity/],
  [(i) => i.add({ fields: { sent: new Date('?') } }), RangeError, /"sent".*invalid Date/],
  [(i) => i.add(note('a', { labels: 'inbox' })), TypeError, /labels must be an array/],
  [(i) => i.add(note('a', { labels: [''] })), TypeError, /label/],
  [(i) => i.add(note('a', { key: [] })), RangeError, /at least one part/],
  [(i) => i.add(note('a', { key: ['a', null] })), TypeError, /key/],
  [(i) => i.add(note('a', { key: Number.NaN })), RangeError, /key/],
  [(i) => i.add(note('a'), { ifabsent: true }), TypeError, /"ifabsent".*ifAbsent/],
  [(i) => i.addAll(note('a')), TypeError, /iterable/],
  [(i) => i.addAll([note('a'), null]), TypeError, /entry/],
  [(i) => i.get('1'), TypeError, /id must be a number/],
  [(i) => i.delete(1.5), RangeError, /whole number/],
  [(i) => i.addLabel(1), TypeError, /label/],
  [(i) => i.relabel('a'), TypeError, /changes/],
  [(i) => i.relabel('a', { add: 'x' }), TypeError, /add must be an array/],
  [(i) => i.relabel('a', { add: ['x'], remove: ['x'] }), RangeError, /both/],
  [(i) => i.deleteWhere(), TypeError, /query/],
  [(i) => i.setMeta('offset', 1), TypeError, /string/],
  [(i) => i.search({ body: 'a' }), TypeError, /string or a Query/],
  [(i) => i.search('a', 10), TypeError, /options/],
  [(i) => i.search('a', { limit: -1 }), RangeError, /limit/],
  [(i) => i.search('a', { limit: '10' }), TypeError, /limit/],
  [(i) => i.search('a', { order: 'asc' }), RangeError, /'newest' or 'oldest'/],
  [(i) => i.iterate('a', { limit: 1 }), TypeError, /"limit"/],
  [(i) => i.scan({ reverse: 1 }), TypeError, /reverse/],
  [(i) => i.page('a', { limit: 0 }), RangeError, /limit/],
  [(i) => i.page('a', { cursor: 1 }), TypeError, /cursor/],
  [(i) => i.highlight('a', 'body'), TypeError, /text/],
  [(i) => i.watch('a', { signal: new AbortController() }), TypeError, /AbortSignal/],
  [(i) => i.changed(), TypeError, /version/],
  [(i) => i.compact({ onProgress: true }), TypeError, /onProgress/],
  [(i) => i.backup(), TypeError, /directory/],
  [(i) => i.transaction(), TypeError, /function/],
  [(i) => i.promises.search('a', { limt: 1 }), TypeError, /"limt"/],
  [() => new Index('dir'), TypeError, /Index.open/],
  [() => Index.open('a\0b'), TypeError, /NUL/],
  [() => Index.temporary({ readOnly: true }), TypeError, /"readOnly"/],
  [() => new Query('a'), TypeError, /Query.parse/],
  [() => Query.parse(), TypeError, /string/],
  [() => Query.term('size', 1), TypeError, /string/],
  [() => Query.key([undefined]), TypeError, /prefix/],
  [() => Query.all().and(), TypeError, /query/],
  [() => Query.range('size', { from: '1' }), TypeError, /from/],
  [() => Query.range('size', { gte: 1 }), TypeError, /"gte"/],
  [() => Query.range('date', { to: new Date('?') }), RangeError, /to/],
  [() => Query.range('date', { from: 0, to: new Date() }), TypeError, /both/],
  [() => Query.parse('a').mapTerms(() => null), TypeError, /mapTerms/],
  [() => snippetToHtml(undefined), TypeError, /snippet/],
])('misuse: %s', async (call, type, message) => {
  const error = await refusalOf(call);
  expect(error).toBeInstanceOf(type);
  expect(error.message).toMatch(message);
});

test.each([
  [(i) => i.add(note('a'.repeat(64 * MiB + 1))), 'LIMIT'],
  [(i) => i.add(note(Array(100_000).fill('a'.repeat(MiB)))), 'LIMIT'],
  [(i) => i.add({ fields: fieldsOf(4097) }), 'LIMIT'],
  [(i) => i.add({ fields: fieldsOf(4096) }), 'LIMIT'],
  [(i) => i.add(note('a', { key: 'é'.repeat(2049) })), 'LIMIT'],
  [(i) => i.add(note('a', { key: Array(65).fill(1) })), 'LIMIT'],
  [(i) => i.addLabel(1, 'a'.repeat(1025)), 'LIMIT'],
  [(i) => i.addLabel(1, 'é'.repeat(513)), 'LIMIT'],
  [(i) => i.setMeta('offset', 'a'.repeat(4 * MiB + 1)), 'LIMIT'],
  [(i) => i.search(Query.or(...Array(3).fill(Query.term('body', 'a'.repeat(MiB))))), 'LIMIT'],
  [(i) => i.addLabel(2, 'x'), 'NOT_FOUND'],
  [(i) => i.removeLabel(0, 'x'), 'NOT_FOUND'],
  [(i) => i.add({ fields: { size: new Date() } }), 'MISMATCH'],
  [() => indexOf(['a'], { store: false }).page('a', { orderBy: 'body' }), 'MISMATCH'],
  [(i) => i.add({ fields: { to: ['a', 1] } }), 'MISMATCH'],
  [(i) => i.page('a', { snippet: 'size' }), 'MISMATCH'],
  [(i) => i.count('a', { distinct: 'body' }), 'MISMATCH'],
])('refusal: %s', async (call, code) => {
  expect(await refusalOf(call)).toEqual(coded(code));
});

test.each([
  [{ durabilty: 'full' }, TypeError],
  [{ durability: 'fast' }, RangeError],
  [{ lockTimeoutMs: -1 }, RangeError],
  [{ keywords: 'tag' }, TypeError],
  [{ store: 'no' }, TypeError],
  [{ timeZone: 'Mars/Olympus' }, RangeError],
])('opening with %j creates nothing', (options, type) => {
  const dir = join(scratchDirectory(), 'index');
  expect(() => Index.open(dir, options)).toThrow(type);
  expect(existsSync(dir)).toBe(false);
});

test('the edges of what is allowed', () => {
  const index = indexOf(['a']);
  expect(index.search('a', { limit: 0 })).toEqual([]);
  expect(index.search('a', { limit: Infinity, before: undefined })).toEqual([1]);
  expect(index.search('a', { after: Number.MAX_SAFE_INTEGER })).toEqual([]);
  expect([index.get(0), index.delete(0), index.labelsOf(9)]).toEqual([undefined, false, []]);
  expect([index.addAll([]), index.relabel('a', {})]).toEqual([[], 0]);
  expect([index.count(Query.and()), index.count(Query.or())]).toEqual([1, 0]);
});
