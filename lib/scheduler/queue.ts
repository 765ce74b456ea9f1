// The scheduler's items as documents, each step of an item's life one commit.
//
//   key [WAITING, due time, turn]   or   [CLAIMED, end of lease, turn]
//
// `turn` is the index's version when the item was scheduled, which is unique and keeps items of one
// time in order. An item's id is that of its first document; later ones carry it in a field.

import { type Index, type KeyedId, Query, RockchuckError, type Transaction } from '../index.js';

const WAITING = 'w';
const CLAIMED = 'c';
const FIELDS = ['json', 'itemId', 'itemTime'];

export interface StoredItem {
  id: number;
  json: string;
  at: number;
  turn: number;
  /** The document that holds it now. Whoever moves the item deletes this first. */
  documentId: number;
}

export class Queue {
  readonly #index: Index;

  constructor(index: Index) {
    if (Object.keys(index.stats().fields).some((name) => !FIELDS.includes(name))) {
      index.close();
      const message = `${index.path} holds a search index; give the scheduler its own directory`;
      throw new RockchuckError('MISMATCH', message);
    }
    this.#index = index;
  }

  get size(): number {
    return this.#index.count(Query.key(WAITING));
  }

  add(json: string, at: number): number {
    const index = this.#index;
    return index.transaction((tx) =>
      tx.add({ key: [WAITING, at, index.version], fields: { json } }),
    );
  }

  /** When the earliest waiting item is due; `Infinity` if there is none. */
  nextTime(): number {
    return (this.#first(WAITING)?.key[1] as number | undefined) ?? Infinity;
  }

  /** Claims the earliest due item. The same commit drops the one that the consumer `finished`. */
  claim(leaseMs: number, finished?: StoredItem): StoredItem | undefined {
    return this.#index.transaction((tx) => {
      if (finished) tx.delete(finished.documentId);
      const now = Date.now();
      const first = this.#first(WAITING);
      const item = first && (first.key[1] as number) <= now ? this.#read(first.id) : undefined;
      if (item) move(tx, item, CLAIMED, now + leaseMs);
      return item;
    });
  }

  finish(item: StoredItem): void {
    this.#index.delete(item.documentId);
  }

  renew(item: StoredItem, leaseMs: number): void {
    const renewed = { ...item }; // the item keeps its document if the commit fails
    this.#index.transaction((tx) => move(tx, renewed, CLAIMED, Date.now() + leaseMs));
    item.documentId = renewed.documentId;
  }

  putBack(item: StoredItem, at: number): void {
    this.#index.transaction((tx) => move(tx, item, WAITING, at));
  }

  /** Removes an item that is waiting or abandoned. */
  remove(id: number): boolean {
    const index = this.#index;
    return index.transaction((tx) => {
      const [documentId = id] = index.get(id)
        ? []
        : index.search(Query.range('itemId', { from: id, to: id + 1 }), { limit: 1 });
      const { key, fields } = index.get(documentId) ?? {};
      if (!key || (fields?.itemId ?? documentId) !== id) return false;
      return (key[0] === WAITING || (key[1] as number) < Date.now()) && tx.delete(documentId);
    });
  }

  waiting(): Iterable<StoredItem> {
    return this.#readAll(this.#index.scan({ prefix: WAITING }));
  }

  abandoned(): Iterable<StoredItem> {
    return this.#readAll(this.#index.scan({ prefix: CLAIMED, to: Date.now() }));
  }

  recover(): number {
    return this.#index.transaction((tx) => {
      let count = 0;
      for (const item of this.abandoned()) {
        move(tx, item, WAITING, item.at);
        count++;
      }
      return count;
    });
  }

  clear(): void {
    this.#index.deleteWhere(Query.all());
  }

  #first(state: string): KeyedId | undefined {
    return this.#index.scan({ prefix: state, limit: 1 }).next().value;
  }

  #read(documentId: number): StoredItem | undefined {
    const { key, fields } = this.#index.get(documentId) ?? {};
    if (!key || !fields) return undefined;
    return {
      id: (fields.itemId ?? documentId) as number,
      json: fields.json as string,
      at: (key[0] === WAITING ? key[1] : fields.itemTime) as number,
      turn: key[2] as number,
      documentId,
    };
  }

  *#readAll(keys: Iterable<KeyedId>): Iterable<StoredItem> {
    for (const { id } of keys) {
      const item = this.#read(id);
      if (item) yield item;
    }
  }
}

/** Does nothing if the item has meanwhile been recovered, cancelled or dropped by a reset. */
function move(tx: Transaction, item: StoredItem, state: string, time: number): void {
  if (!tx.delete(item.documentId)) return;
  item.documentId = tx.add({
    key: [state, time, item.turn],
    fields: { json: item.json, itemId: item.id, itemTime: item.at },
  });
}
