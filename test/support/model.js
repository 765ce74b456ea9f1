// What an index should do, in the plainest way: a Map of documents, all of which every query reads.
// It has the calls of Index, but takes the query trees of query-trees.js.

import { isDeepStrictEqual } from 'node:util';
import {
  asksForId,
  compareKeys,
  coversKey,
  isKeyInRange,
  leavesOf,
  matches,
  tokenize,
} from './query-trees.js';
import { suitsFields, summarize } from './summaries.js';
import {
  compareRanks,
  keptFields,
  selected,
  sortRankOf,
  valuesByPath,
  withoutText,
} from './values.js';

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

/** Compares what two documents have for one sort field. One that has nothing comes last. */
function compareBy(direction, a, b) {
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  return direction === 'asc' ? compareRanks(a, b) : compareRanks(b, a);
}

const verdicts = new WeakMap();

/** Neither trees nor documents change, so the many reads of one question share their matching. */
function matcherOf(tree) {
  if (!verdicts.has(tree)) verdicts.set(tree, new WeakMap());
  const known = verdicts.get(tree);
  return (document) => {
    if (!known.has(document)) known.set(document, matches(tree, document));
    return known.get(document);
  };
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

  /** Each field's kind, as `stats` gives them. */
  get kinds() {
    return Object.fromEntries(this.#state.kinds);
  }

  transaction(fn) {
    const tx = this.clone();
    tx.#found = this.#found ?? this.#state;
    if (this.#found) tx.#replaced = this.#replaced;
    const result = fn(tx);
    this.#state = tx.#state;
    return result;
  }

  add({ key, fields, labels }, { ifAbsent = false } = {}) {
    const oldId = key === undefined ? undefined : this.idOf(key);
    if (ifAbsent && oldId) return oldId;
    return this.#replace(oldId, { key, fields, labels: labels ?? this.labelsOf(oldId) });
  }

  addAll(entries, options) {
    return this.transaction((tx) => Array.from(entries, (entry) => tx.add(entry, options)));
  }

  update(ref, { fields, addLabels, removeLabels }) {
    if (fields && !this.#options.store) throw refusal('MISMATCH');
    const old = this.#state.documents.get(this.#existing(ref));
    const merged = keptFields({ ...old.fields, ...fields });
    const id = isDeepStrictEqual(merged, old.fields)
      ? old.id
      : this.#replace(old.id, { ...old, fields: merged });
    this.#changeLabels(id, { add: addLabels, remove: removeLabels });
    return id;
  }

  reindex({ keywords = this.#options.keywords, map = (fields) => fields } = {}) {
    if (!this.#options.store) throw refusal('MISMATCH');
    const fresh = new Model({ keywords });
    for (const id of this.#state.documents.keys()) {
      const document = this.get(id);
      fresh.#insert(fresh.#analyze({ ...document, fields: map(document.fields, document) }));
    }
    this.#options = fresh.#options;
    this.#state = { ...fresh.#state, lastId: this.lastId, meta: this.#state.meta };
  }

  delete(ref) {
    const id = this.#idFor(ref);
    const key = this.#state.documents.get(id)?.key;
    if (key) this.#state.ids.delete(keyName(key));
    return this.#state.documents.delete(id);
  }

  deleteWhere(tree) {
    const targets = this.#targets(tree);
    if (leavesOf(tree).some(({ name }) => this.#relabelled.has(name))) throw blindness();
    return targets.filter((id) => this.delete(id)).length;
  }

  addLabel(ref, label) {
    this.#changeLabels(this.#existing(ref), { add: [label] });
  }

  removeLabel(ref, label) {
    this.#changeLabels(this.#existing(ref), { remove: [label] });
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

  get(ref, { select } = {}) {
    const document = this.#state.documents.get(this.#idFor(ref));
    if (!document) return undefined;
    const { id, key, fields, labels } = document;
    return { id, ...(key && { key }), fields: select ? selected(fields, select) : fields, labels };
  }

  labelsOf(ref) {
    return this.get(ref)?.labels ?? [];
  }

  labelCounts(tree = { type: 'all' }, { prefix = '' } = {}) {
    const labels = this.#matching(tree)
      .flatMap((document) => document.labels)
      .filter((label) => label.startsWith(prefix));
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

  aggregate(tree, request, { timeZone = 'UTC' } = {}) {
    const context = { kinds: this.#state.kinds, store: this.#options.store, timeZone };
    if (!suitsFields(request, context)) throw refusal('MISMATCH');
    return summarize(request, this.#matching(tree), context);
  }

  /** The ids of the hits of all of `page`'s pages, one after another. */
  pagedIds(tree, { order, orderBy = [], collapse, offset = 0 } = {}) {
    const byAge = order === 'oldest' ? 'asc' : 'desc';
    const sorts = typeof orderBy === 'string' ? [[orderBy, byAge]] : orderBy;
    const isText = ([field]) => this.#state.kinds.get(field) === 'text';
    if (!this.#options.store && sorts.some(isText)) throw refusal('MISMATCH');

    const directions = [...sorts.map(([, direction]) => direction), byAge];
    const rows = this.#matching(tree).map(({ id, values }) => ({
      id,
      group: values[collapse]?.[0] ?? id,
      ranks: [...sorts.map(([field]) => values[field] && sortRankOf(values[field][0])), id],
    }));
    rows.sort((a, b) =>
      directions.reduce((sign, way, i) => sign || compareBy(way, a.ranks[i], b.ranks[i]), 0),
    );
    const seen = new Set();
    const isFirstOfGroup = ({ group }) => !seen.has(group) && seen.add(group);
    return rows
      .filter(isFirstOfGroup)
      .slice(offset)
      .map(({ id }) => id);
  }

  #idFor(ref) {
    return typeof ref === 'object' ? this.idOf(ref.key) : ref;
  }

  #existing(ref) {
    const id = this.#idFor(ref);
    if (!this.#state.documents.has(id)) throw refusal('NOT_FOUND');
    return id;
  }

  /** Makes a document, and gives its new fields their kinds. A refusal changes nothing. */
  #analyze({ id, key, fields: given, labels }) {
    const fields = keptFields(given);
    const values = valuesByPath(fields);
    const kinds = new Map(this.#state.kinds);
    const tokens = {};
    for (const [path, list] of Object.entries(values)) {
      for (const kind of list.map((value) => this.#kindFor(path, value))) {
        if (kind !== (kinds.get(path) ?? kind)) throw refusal('MISMATCH');
        kinds.set(path, kind);
      }
      if (kinds.get(path) === 'text') tokens[path] = list.map(tokenize);
    }
    this.#state.kinds = kinds;
    const isText = (path) => kinds.get(path) === 'text';
    return {
      id,
      key: key === undefined ? undefined : [key].flat(),
      fields: this.#options.store ? fields : withoutText(fields, isText),
      labels: sortedLabels(labels),
      values,
      tokens,
    };
  }

  #insert(document) {
    this.#state.documents.set(document.id, document);
    if (document.key) this.#state.ids.set(keyName(document.key), document.id);
  }

  /** Adds the entry under the next id, in place of the document `oldId` if there is one. */
  #replace(oldId, entry) {
    const document = this.#analyze({ ...entry, id: this.lastId + 1 });
    if (this.delete(oldId) && this.#found) this.#replaced.add(oldId);
    this.#insert(document);
    return ++this.#state.lastId;
  }

  /** Oldest first. */
  #matching(tree, state = this.#state) {
    return [...state.documents.values()].filter(matcherOf(tree));
  }

  #targets(tree) {
    const state = this.#found ?? this.#state;
    const kinds = [...state.kinds.values()];
    const isUnknown = ({ type, field }) =>
      field === undefined ? type === 'words' && !kinds.includes('text') : !state.kinds.has(field);
    if (state.documents.size > 0 && leavesOf(tree).some(isUnknown)) throw refusal('PARSE');
    const ids = this.#matching(tree, state).map(({ id }) => id);
    const isAddedAndCovered = ({ id, key }) =>
      id > state.lastId && (coversKey(tree, key) || asksForId(tree, id));
    if ([...this.#state.documents.values()].some(isAddedAndCovered)) throw blindness();
    if (ids.some((id) => this.#replaced.has(id))) throw blindness();
    return ids;
  }

  #kindFor(path, value) {
    if (typeof value === 'string')
      return this.#options.keywords.includes(path) ? 'keyword' : 'text';
    return value instanceof Date ? 'date' : typeof value;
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
