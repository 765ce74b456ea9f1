// Checks that an index agrees with the model. They throw AssertionErrors, in any process.

import assert from 'node:assert/strict';
import { META_NAMES } from './corpus.js';
import { isTypeable, leavesOf, tokenize, toQuery, toText } from './query-trees.js';

const ALL = { type: 'all' };
const PAGES_CHECKED = 4;

/** Every document, key, label and meta entry. */
export function assertSameState(index, model) {
  assert.equal(index.size, model.size);
  assert.deepEqual(index.search('*'), model.search(ALL));
  for (let id = 1; id <= model.lastId + 1; id++) assert.deepEqual(index.get(id), model.get(id));
  const keys = model.scan();
  assert.deepEqual([...index.scan()], keys);
  for (const { key, id } of keys) assert.equal(index.idOf(key), id);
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

function assertSamePages(index, model, { tree, order, limit, orderBy, collapse }) {
  const expected = model.pagedIds(tree, { order, orderBy, collapse });
  const options = { order, limit, orderBy, collapse };
  if (index.stats().store) options.snippet = 'body';
  let cursor;
  for (let start = 0; start < limit * PAGES_CHECKED; start += limit) {
    const { hits, next } = index.page(toQuery(tree), { ...options, cursor });
    const ids = expected.slice(start, start + limit);
    assert.deepEqual(
      hits.map(({ id }) => id),
      ids,
    );
    for (const { snippet, ...document } of hits) {
      assert.deepEqual(document, model.get(document.id));
      if (options.snippet) assertSoundSnippet(snippet, document.fields.body ?? '', tree);
    }
    assert.equal(next === undefined, start + limit >= expected.length, 'The pages end elsewhere');
    if (next === undefined) return;
    cursor = next;
  }
}

/** Every kind of read, for one `question` of arbitraries.js. */
export function assertSameAnswers(index, model, question) {
  const { tree, order, limit, collapse, keys } = question;
  const query = toQuery(tree);
  const expected = model.search(tree, { order });
  assert.deepEqual(index.search(query, { order }), expected);
  assert.deepEqual(index.search(query, { order, limit }), expected.slice(0, limit));
  assert.deepEqual([...index.iterate(query, { order })], expected);
  assert.equal(index.count(query), expected.length);
  if (isTypeable(tree)) {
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
  const scanned = model.scan(keys);
  assert.deepEqual([...index.scan(keys)], scanned);
  assert.deepEqual([...index.scan({ ...keys, limit })], scanned.slice(0, limit));
  assertSamePages(index, model, question);
}
