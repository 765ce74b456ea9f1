// Everything that the app knows is in two directories, which every worker opens for itself.
import { join } from 'node:path';
import { type Hit, Index, Query, type Snippet } from 'rockchuck';
import { Scheduler } from 'rockchuck/scheduler';

export interface Mail {
  thread: string;
  from: string;
  date?: string;
  subject: Snippet;
  /** A snippet in a list, and the whole body in a thread. */
  body: Snippet;
}

export interface Conversation extends Mail {
  size: number;
  labels: string[];
}

export interface Thread {
  mails: Mail[];
  labels: string[];
}

export interface Listing {
  conversations: Conversation[];
  total: number;
  milliseconds: number;
  unread: [label: string, count: number][];
  worker: number;
}

interface Snooze {
  thread: string;
  /** A label on the thread for as long as this snooze stands. */
  mark: string;
}

const LEASE_MS = 5000;
const CHANGES = {
  read: { remove: ['unread'] },
  star: { add: ['starred'] },
  unstar: { remove: ['starred'] },
  archive: { remove: ['inbox'] },
  restore: { add: ['inbox'] },
};

const directory = process.env.MAIL_DIR as string;
export const index = Index.open(join(directory, 'index'), { mustExist: true });
const snoozes = Scheduler.open(join(directory, 'snoozes'), { leaseMs: LEASE_MS });

function parse(typed: string): Query {
  if (typed.trim() === '') return Query.all();
  // The last word may be unfinished, so it is taken as a prefix.
  const unfinished = /(?:^|[\s(]|from:|to:|subject:)(?!(?:OR|AND|NOT)$)[\p{L}\d]+$/u.test(typed);
  return Query.parse(unfinished ? `${typed}*` : typed, {
    defaultFields: ['subject', 'from', 'body'],
  });
}

function toMail({ fields, snippet }: Hit, query: Query): Mail {
  const marked = (field: string): Snippet => {
    const text = String(fields[field] ?? '');
    return { text, ranges: index.highlight(query, field, text) };
  };
  return {
    thread: String(fields.thread),
    from: String(fields.from ?? ''),
    date: (fields.date as Date | undefined)?.toISOString(),
    subject: marked('subject'),
    body: snippet ?? marked('body'),
  };
}

function isMark(label: string): boolean {
  return label.startsWith('snoozed/');
}

function labelsOf(mails: Query, wanted = (label: string): boolean => !isMark(label)): string[] {
  return [...index.labelCounts(mails).keys()].filter(wanted);
}

/** The newest conversations with a match, and the unread counts, all from one state of the index. */
export function list(typed: string, label: string, limit: number): Listing {
  const started = performance.now();
  const words = parse(typed);
  const query = words.and(label === '' ? Query.label('spam').not() : Query.label(label));
  return index.snapshot(() => {
    const { hits } = index.page(query, {
      limit,
      orderBy: 'date',
      collapse: 'thread',
      snippet: 'body',
    });
    const conversations = hits.map((hit): Conversation => {
      const thread = Query.term('thread', String(hit.fields.thread));
      return { ...toMail(hit, words), size: index.count(thread), labels: labelsOf(thread) };
    });
    const counts = index.labelCounts('~unread');
    const names = labelsOf(Query.all()).filter((name) => name !== 'unread');
    return {
      conversations,
      total: index.count(query, { distinct: 'thread' }),
      unread: names.map((name) => [name, counts.get(name) ?? 0]),
      milliseconds: performance.now() - started,
      worker: process.pid,
    };
  });
}

export function read(thread: string, typed: string): Thread {
  const words = parse(typed);
  const mails = Query.term('thread', thread);
  const { hits } = index.page(mails, { limit: 500, orderBy: 'date', order: 'oldest' });
  return { mails: hits.map((hit) => toMail(hit, words)), labels: labelsOf(mails) };
}

/** Each action may be repeated without harm, so a page can retry one that a dying worker took. */
export async function act(thread: string, action: string, seconds: number): Promise<void> {
  const mails = Query.term('thread', thread);
  const marks = labelsOf(mails, isMark);
  if (action === 'snooze') {
    if (!(seconds >= 1)) throw new RangeError('A snooze lasts a second or more');
    const until = Date.now() + seconds * 1000;
    const snooze: Snooze = { thread, mark: `snoozed/${until}` };
    // Scheduled first: a crash in between then leaves an idle job, not a mail that never returns.
    snoozes.schedule({ ...snooze }, until);
    await index.promises.relabel(mails, {
      add: ['snoozed', snooze.mark],
      remove: ['inbox', ...marks],
    });
  } else if (Object.hasOwn(CHANGES, action)) {
    const changes = CHANGES[action as keyof typeof CHANGES];
    await index.promises.relabel(
      mails,
      action === 'restore' ? { ...changes, remove: ['snoozed', ...marks] } : changes,
    );
  } else {
    throw new RangeError('There is no such action');
  }
}

/** Runs in every worker; the scheduler hands each snooze to one of them. */
export function wakeSnoozed(): Promise<void> {
  setInterval(() => snoozes.recover(), LEASE_MS);
  const wake = async (item: unknown): Promise<void> => {
    const { thread, mark } = item as Snooze;
    const mails = Query.term('thread', thread).and(Query.label(mark));
    await index.promises.relabel(mails, { add: ['inbox', 'unread'], remove: ['snoozed', mark] });
  };
  return snoozes.each(wake, { blocking: true });
}
