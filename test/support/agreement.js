// Checks that an index agrees with the model. They throw AssertionErrors, in any process.

import assert from 'node:assert/strict';
import { META_NAMES } from './corpus.js';
import { asRefusal } from './operations.js';
import { isTypeable, leavesOf, tokenize, toQuery, toText } from './query-trees.js';

const ALL = { type: 'all' };
const PAGES_CHECKED = 4;

/** Gives `{ value }` or `{ refused: code }`. */
function outcomeOf(read) {
  try {
    return { value: read() };
  } catch (error) {
    return asRefusal(error);
  }
}

/** Every document, key, label and meta entry. */
export function assertSameState(index, model) {
  assert.equal(index.size, model.size);
  assert.deepEqual(index.search('*'), model.search(ALL));
  for (let id = 1; id <= model.lastId + 1; id++) {
    const [actual, expected] = [index.get(id), model.get(id)];
    assert.deepEqual(actual, expected);
    assert.equal(JSON.stringify(actual?.fields), JSON.stringify(expected?.fields), 'Another order');
  }
  assert.deepEqual(index.stats().fields, model.kinds);
  const keys = model.scan();
  assert.deepEqual([...index.scan()], keys);
  for (const { key, id } of keys) {
    assert.equal(index.idOf(key), id);
    assert.equal(index.get({ key }, { select: [] }).id, id);
    assert.deepEqual(index.labelsOf({ key }), model.labelsOf(id));
  }
  assert.deepEqual([...index.labelCounts()], [...model.labelCounts()]);
  for (const name of META_NAMES) assert.equal(index.getMeta(name), model.getMeta(name));
}

/** A snippet is a part of the field, and marks only the query's words. */
function assertSoundSnippet({ text, ranges }, body, tree) {
  assert.ok(body.includes(text.replace(/^…|…$/g, '')), `"${text}" is not part of "${body}"`);
  const phrases = leavesOf(tree).filter(({ type }) => type === 'words');
  const words = phrases.flatMap((phrase) => phrase.words);
  for (const [start, end] of ranges) {
    const marked = tokenize(text.slice(start, end));
    assert.ok(marked.length > 0, `An empty mark in "${text}"`);
    for (const token of marked) assert.ok(words.some((word) => token.startsWith(word)));
  }
}

function assertSamePages(index, model, tree, { offset, ...options }) {
  const { limit, select } = options;
  if (!index.stats().store) options.snippet = undefined;
  const { value: expected, refused } = outcomeOf(() =>
    model.pagedIds(tree, { ...options, offset }),
  );
  if (refused) {
    assert.throws(() => index.page(toQuery(tree), options), { code: refused });
    return;
  }
  let cursor;
  for (let start = 0; start < limit * PAGES_CHECKED; start += limit) {
    const position = cursor ? { cursor } : { offset };
    const { hits, next } = index.page(toQuery(tree), { ...options, ...position });
    const ids = expected.slice(start, start + limit);
    assert.deepEqual(
      hits.map(({ id }) => id),
      ids,
    );
    for (const { snippet, snippets, ...document } of hits) {
      assert.deepEqual(document, model.get(document.id, { select }));
      if (select) assert.deepEqual(index.get(document.id, { select }), document);
      const byField = { ...(snippet && { body: snippet }), ...snippets };
      assert.deepEqual(Object.keys(byField), [options.snippet ?? []].flat());
      const { fields } = model.get(document.id);
      for (const name in byField) assertSoundSnippet(byField[name], fields[name] ?? '', tree);
    }
    assert.equal(next === undefined, start + limit >= expected.length, 'The pages end elsewhere');
    if (next === undefined) return;
    cursor = next;
  }
}

export function assertSameSummaries(index, model, { tree, summaries, timeZone }) {
  assert.deepEqual(
    outcomeOf(() => index.aggregate(toQuery(tree), summaries, { timeZone })),
    outcomeOf(() => model.aggregate(tree, summaries, { timeZone })),
  );
}

/** Every kind of read, for one `question` of arbitraries.js. */
export function assertSameAnswers(index, model, question) {
  assertSameMatches(index, model, question);
  assertSameSummaries(index, model, question);
}

/** The reads of `promises` give what the synchronous ones do. */
export async function assertSamePromises(index, question) {
  const { tree, order, limit, collapse, paging, summaries, timeZone, labelPrefix } = question;
  const query = toQuery(tree);
  const reads = [
    (reader) => reader.search(query, { order, limit }),
    (reader) => reader.count(query, { distinct: collapse }),
    (reader) => reader.page(query, { order, limit, collapse, ...paging }),
    (reader) => reader.labelCounts(query, { prefix: labelPrefix }),
    (reader) => reader.aggregate(query, summaries, { timeZone }),
  ];
  const promised = reads.map((read) =>
    read(index.promises).then((value) => ({ value }), asRefusal),
  );
  assert.deepEqual(
    await Promise.all(promised),
    reads.map((read) => outcomeOf(() => read(index))),
  );
}

/** Every kind of read but `aggregate`. */
export function assertSameMatches(index, model, question) {
  const { tree, order, limit, orderBy, keys } = question;
  // The fixtures of earlier formats lack some of today's keywords.
  const collapse = question.collapse in model.kinds ? question.collapse : undefined;
  const query = toQuery(tree);
  const expected = model.search(tree, { order });
  assert.deepEqual(index.search(query, { order }), expected);
  assert.deepEqual(index.search(query, { order, limit }), expected.slice(0, limit));
  assert.deepEqual([...index.iterate(query, { order })], expected);
  assert.equal(index.count(query), expected.length);
  // Typed before a colon, a name that the index lacks is text.
  const isKnown = ({ field }) => field === undefined || field in model.kinds;
  if (isTypeable(tree) && leavesOf(tree).every(isKnown)) {
    assert.deepEqual(index.search(toText(tree), { order }), expected);
    assert.deepEqual(index.search(query.toString(), { order }), expected);
  }

  const after = Math.round(question.after * model.lastId);
  const window = { order, limit, after, before: Math.round(question.before * model.lastId) };
  assert.deepEqual(index.search(query, window), model.search(tree, window));
  if (collapse) {
    const options = { distinct: collapse };
    assert.equal(index.count(query, options), model.count(tree, options));
  }
  assert.deepEqual([...index.labelCounts(query)], [...model.labelCounts(tree)]);
  const only = { prefix: question.labelPrefix };
  assert.deepEqual([...index.labelCounts(query, only)], [...model.labelCounts(tree, only)]);
  const scanned = model.scan(keys);
  assert.deepEqual([...index.scan(keys)], scanned);
  assert.deepEqual([...index.scan({ ...keys, limit })], scanned.slice(0, limit));
  assertSamePages(index, model, tree, { order, limit, collapse, orderBy, snippet: 'body' });
  assertSamePages(index, model, tree, { order, limit, collapse, ...question.paging });
}
