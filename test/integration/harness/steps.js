// Playing a story's steps on an index, and looking at the result. Shared with child processes.

import { FIRST_ENTRY, META_NAMES } from '../../support/corpus.js';
import { Model } from '../../support/model.js';
import { asRefusal, attempt, perform } from '../../support/operations.js';
import { toQuery } from '../../support/query-trees.js';

/** A step's ballast fills the live segment without adding to what has to be checked. */
export function applyStep(tx, { writes, lastId, ballast }) {
  if (lastId === 0) tx.add(FIRST_ENTRY);
  const outcomes = writes.map((write) => attempt(tx, write, lastId));
  if (ballast) tx.delete(tx.add({ fields: { body: ' '.repeat(ballast) } }));
  return outcomes;
}

function checkOutcomes(outcomes, step) {
  const [actual, expected] = [outcomes, step.outcomes].map((each) => JSON.stringify(each));
  if (actual !== expected) throw new Error(`A write gave ${actual}; the model gives ${expected}`);
}

/** Commits whichever step is next, among any other writers. Gives the new version, if any. */
export function playNext(index, steps) {
  return index.transaction((tx) => {
    const { version } = index;
    if (version === steps.length) return undefined;
    checkOutcomes(applyStep(tx, steps[version]), steps[version]);
    return version + 1;
  });
}

/** For the only writer: commits a step by the kind of call that it asks for. */
export async function playAlone(index, step) {
  const { how, writes, lastId } = step;
  if (how === 'promise') {
    const written = perform(index.promises, writes[0], lastId);
    checkOutcomes([await written.then((value) => ({ value }), asRefusal)], step);
  } else if (how === 'batch') {
    const values = await perform(index.promises, { type: 'batch', writes }, lastId);
    checkOutcomes(
      values.map((value) => ({ value })),
      step,
    );
  } else if (how === 'call') {
    checkOutcomes(applyStep(index, step), step);
  } else {
    index.transaction((tx) => checkOutcomes(applyStep(tx, step), step));
  }
}

const ALL = { type: 'all' };
const TREES = [
  { type: 'words', words: ['the'] },
  { type: 'words', words: ['the', 'a'] },
  { type: 'words', words: ['w'], prefix: true },
  { type: 'keyword', field: 'thread', value: 't', prefix: true },
  { type: 'range', field: 'size', from: 0, to: 20 },
  { type: 'range', field: 'items.price', from: 0, to: 10 },
  { type: 'boolean', field: 'urgent', value: true },
  { type: 'key', prefix: ['a'] },
  { type: 'not', child: { type: 'label', name: 'inbox' } },
];

/** Reads that between them touch every part of an index or a model. Each gives text. */
export function readsOf(subject) {
  const search = (tree) => subject.search(subject instanceof Model ? tree : toQuery(tree));
  const contents = ({ id, key, fields, labels }) => [
    id,
    key,
    Object.entries(fields).sort(),
    labels,
  ];
  return [
    () => subject.size,
    () => search(ALL).map((id) => contents(subject.get(id))),
    () => [...subject.scan()].map(({ key, id }) => [key, id]),
    () => [...subject.labelCounts()],
    () => META_NAMES.map((name) => subject.getMeta(name)),
    ...TREES.map((tree) => () => search(tree)),
  ].map((read) => () => JSON.stringify(read()));
}

export function fingerprint(subject) {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  for (const read of readsOf(subject)) hash.update(read());
  return hash.digest('base64');
}

export function look(index) {
  return index.snapshot(() => ({ version: index.version, fingerprint: fingerprint(index) }));
}
