// Gives mails their `thread`. Two mails share one if either cites the other, or both cite a third,
// in whatever order they arrive. The index is the only memory between batches.
import { type Entry, type Index, Query, type Transaction } from '../../index.js';
import type { Row } from '../read/rows.js';

export const THREAD_KEYWORDS = ['thread', 'message_id', 'references'];

/** A set in a union-find over one batch. */
interface Thread {
  name: string;
  /** Whether the index has mails under this name. */
  stored: boolean;
  mergedInto?: Thread;
}

function root(thread: Thread): Thread {
  let top = thread;
  while (top.mergedInto) top = top.mergedInto;
  if (top !== thread) thread.mergedInto = top;
  return top;
}

/** A stored name is preferred: giving one up means writing its mails again. */
function join(a: Thread, b: Thread): void {
  const [older, newer] = [root(a), root(b)];
  if (older === newer) return;
  if (newer.stored && !older.stored) older.mergedInto = newer;
  else newer.mergedInto = older;
}

function storedThreads(index: Index, cited: string[], ids: string[]): string[] {
  if (ids.length === 0) return [];
  const names: string[] = [];
  let related = Query.or(
    ...cited.map((id) => Query.key([id])),
    ...ids.map((id) => Query.term('references', id)),
  );
  for (;;) {
    const [id] = index.search(related, { limit: 1 });
    const name = id && index.get(id)?.fields.thread;
    if (typeof name !== 'string' || names.includes(name)) return names;
    names.push(name);
    related = related.and(Query.term('thread', name).not());
  }
}

/** Sets `thread` on each new mail, and moves the mails of stored threads that one of them joins. */
export function assignThreads(index: Index, tx: Transaction, mails: Row[]): void {
  const stored = new Map<string, Thread>();
  const citing = new Map<string, Thread>();
  // Unrelated mails can share a Message-ID, so bearing the same one does not join them.
  const bearing = new Map<string, Thread>();

  const threads = mails.map(({ key, fields }) => {
    const [id, digest] = key as [string, string];
    const cited = (fields.references ?? []) as string[];
    const ids = id === '' ? cited : [id, ...cited];
    const thread: Thread = { name: digest, stored: false };
    const related = [
      ...ids.map((each) => citing.get(each)),
      ...cited.map((each) => bearing.get(each)),
    ];
    for (const name of storedThreads(index, cited, ids)) {
      if (!stored.has(name)) stored.set(name, { name, stored: true });
      related.push(stored.get(name));
    }
    for (const other of related) if (other) join(other, thread);
    for (const each of cited) citing.set(each, thread);
    bearing.set(id, thread);
    return thread;
  });
  for (const [at, { fields }] of mails.entries()) fields.thread = root(threads[at] as Thread).name;

  const renamed = [...stored.values()].filter((thread) => thread.mergedInto);
  // Without stored text a mail cannot be written again, and its thread stays apart.
  if (renamed.length === 0 || !index.stats().store) return;
  for (const thread of renamed) {
    for (const id of index.search(Query.term('thread', thread.name), { order: 'oldest' })) {
      const { key, fields } = index.get(id) as Entry;
      if (key) tx.add({ key, fields: { ...fields, thread: root(thread).name } });
    }
  }
}
