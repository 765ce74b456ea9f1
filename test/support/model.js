// What an index should do, in the plainest way: a Map of documents, all of which every query reads.
// It has the calls of Index, but takes the query trees of query-trees.js.

import {
  compareKeys,
  coversKey,
  isKeyInRange,
  leavesOf,
  matches,
  tokenize,
} from './query-trees.js';

function refusal(code) {
  return Object.assign(new Error(code), { code });
}

function blindness() {
  return new TypeError('Put this call first, or go by id');
}

function keyName(key) {
  return JSON.stringify([key].flat());
}

function sortedLabels(labels) {
  return [...new Set(labels)].sort((a, b) => compareKeys([a], [b]));
}

function emptyState() {
  // Documents are never changed in place, so a copy of the maps is a copy of the state.
  return { lastId: 0, documents: new Map(), ids: new Map(), kinds: new Map(), meta: new Map() };
}

function copyOf({ lastId, ...maps }) {
  const copies = Object.entries(maps).map(([name, map]) => [name, new Map(map)]);
  return { lastId, ...Object.fromEntries(copies) };
}

export class Model {
  #options;
  #state = emptyState();
  /** Inside a transaction, the state that it found, which is what its queries see. */
  #found;
  /** Inside a transaction: the ids that it has replaced, and the labels that it has changed. */
  #replaced = new Set();
  #relabelled = new Set();

  constructor({ keywords = [], store = true } = {}) {
    this.#options = { keywords, store };
    for (const name of keywords) this.#state.kinds.set(name, 'keyword');
  }

  clone() {
    const model = new Model(this.#options);
    model.#state = copyOf(this.#state);
    return model;
  }

  get size() {
    return this.#state.documents.size;
  }

  get lastId() {
    return this.#state.lastId;
  }

  transaction(fn) {
    const tx = this.clone();
    tx.#found = this.#found ?? this.#state;
    if (this.#found) tx.#replaced = this.#replaced;
    const result = fn(tx);
    this.#state = tx.#state;
    return result;
  }

  add({ key, fields: given, labels }, { ifAbsent = false } = {}) {
    const state = this.#state;
    const oldId = key === undefined ? undefined : this.idOf(key);
    if (ifAbsent && oldId) return oldId;

    const fields = Object.entries(given).filter(([, value]) => (value ?? null) !== null);
    const kinds = fields.map(([name, value]) => [name, this.#kindFor(name, value)]);
    for (const [name, kind] of kinds) state.kinds.set(name, kind);
    const texts = fields.filter(([name]) => state.kinds.get(name) === 'text');
    const document = {
      id: ++state.lastId,
      key: key === undefined ? undefined : [key].flat(),
      fields: Object.fromEntries(fields),
      labels: sortedLabels(labels ?? this.labelsOf(oldId)),
      tokens: Object.fromEntries(texts.map(([name, text]) => [name, [text].flat().map(tokenize)])),
    };
    if (this.delete(oldId) && this.#found) this.#replaced.add(oldId);
    state.documents.set(document.id, document);
    if (key !== undefined) state.ids.set(keyName(key), document.id);
    return document.id;
  }

  addAll(entries, options) {
    return this.transaction((tx) => Array.from(entries, (entry) => tx.add(entry, options)));
  }

  delete(id) {
    const key = this.#state.documents.get(id)?.key;
    if (key) this.#state.ids.delete(keyName(key));
    return this.#state.documents.delete(id);
  }

  deleteWhere(tree) {
    const targets = this.#targets(tree);
    if (leavesOf(tree).some(({ name }) => this.#relabelled.has(name))) throw blindness();
    return targets.filter((id) => this.delete(id)).length;
  }

  addLabel(id, label) {
    if (!this.#state.documents.has(id)) throw refusal('NOT_FOUND');
    this.#changeLabels(id, { add: [label] });
  }

  removeLabel(id, label) {
    if (!this.#state.documents.has(id)) throw refusal('NOT_FOUND');
    this.#changeLabels(id, { remove: [label] });
  }

  relabel(tree, changes) {
    return this.#targets(tree).filter((id) => this.#changeLabels(id, changes)).length;
  }

  setMeta(name, text) {
    this.#state.meta.set(name, text);
  }

  getMeta(name) {
    return this.#state.meta.get(name);
  }

  get(id) {
    const document = this.#state.documents.get(id);
    if (!document) return undefined;
    const kept = Object.entries(document.fields).filter(
      ([name]) => this.#options.store || this.#state.kinds.get(name) !== 'text',
    );
    const { key, labels } = document;
    return { id, ...(key && { key }), fields: Object.fromEntries(kept), labels };
  }

  labelsOf(id) {
    return this.#state.documents.get(id)?.labels ?? [];
  }

  labelCounts(tree = { type: 'all' }) {
    const labels = this.#matching(tree).flatMap((document) => document.labels);
    const counts = new Map(sortedLabels(labels).map((label) => [label, 0]));
    for (const label of labels) counts.set(label, counts.get(label) + 1);
    return counts;
  }

  idOf(key) {
    return this.#state.ids.get(keyName(key));
  }

  scan({ reverse = false, limit = Infinity, ...range } = {}) {
    return [...this.#state.documents.values()]
      .filter(({ key }) => isKeyInRange(key, range))
      .map(({ key, id }) => ({ key, id }))
      .sort((a, b) => (reverse ? -1 : 1) * compareKeys(a.key, b.key))
      .slice(0, limit);
  }

  search(tree, { limit = Infinity, order, before = Infinity, after = 0 } = {}) {
    const ids = this.#matching(tree).map(({ id }) => id);
    if (order !== 'oldest') ids.reverse();
    return ids.filter((id) => id > after && id < before).slice(0, limit);
  }

  count(tree, { distinct } = {}) {
    return this.pagedIds(tree, { collapse: distinct }).length;
  }

  /** The ids of the hits of all of `page`'s pages, one after another. */
  pagedIds(tree, { order, orderBy, collapse } = {}) {
    const direction = order === 'oldest' ? 1 : -1;
    const lacks = (document) => (document.fields[orderBy] === undefined ? 1 : 0);
    const sortValue = (document) => +(document.fields[orderBy] ?? 0);
    const sorted = this.#matching(tree).sort(
      (a, b) => lacks(a) - lacks(b) || direction * (sortValue(a) - sortValue(b) || a.id - b.id),
    );
    const seen = new Set();
    const isFirstOfGroup = (document) => {
      const [group = document.id] = [document.fields[collapse]].flat();
      return !seen.has(group) && seen.add(group);
    };
    return sorted.filter(isFirstOfGroup).map(({ id }) => id);
  }

  /** Oldest first. */
  #matching(tree, state = this.#state) {
    return [...state.documents.values()].filter((document) => matches(tree, document));
  }

  #targets(tree) {
    const state = this.#found ?? this.#state;
    const kinds = [...state.kinds.values()];
    const isUnknown = ({ type, field }) =>
      field === undefined ? type === 'words' && !kinds.includes('text') : !state.kinds.has(field);
    if (state.documents.size > 0 && leavesOf(tree).some(isUnknown)) throw refusal('PARSE');
    const ids = this.#matching(tree, state).map(({ id }) => id);
    const isAddedAndCovered = ({ id, key }) => id > state.lastId && coversKey(tree, key);
    if ([...this.#state.documents.values()].some(isAddedAndCovered)) throw blindness();
    if (ids.some((id) => this.#replaced.has(id))) throw blindness();
    return ids;
  }

  #kindFor(name, value) {
    let kind = this.#options.keywords.includes(name) ? 'keyword' : 'text';
    if (typeof value === 'number') kind = 'number';
    if (value instanceof Date) kind = 'date';
    if (kind !== (this.#state.kinds.get(name) ?? kind)) throw refusal('MISMATCH');
    return kind;
  }

  /** Whether that made a difference. */
  #changeLabels(id, { add = [], remove = [] }) {
    const document = this.#state.documents.get(id);
    if (!document) return false;
    const labels = sortedLabels([...document.labels, ...add].filter((l) => !remove.includes(l)));
    this.#state.documents.set(id, { ...document, labels });
    const changed = [...add, ...remove].filter(
      (l) => labels.includes(l) !== document.labels.includes(l),
    );
    if (this.#found) for (const label of changed) this.#relabelled.add(label);
    return changed.length > 0;
  }
}
