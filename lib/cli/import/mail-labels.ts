// Makes a mail's labels true to all of its copies. Each live copy adds its labels as it is written;
// what has to be taken away is known only when the import has seen every copy.
import type { Index, Transaction } from '../../index.js';
import { MAILDIR_FLAG_LABELS } from '../mail/labels.js';
import type { MailRow } from '../mail/mail.js';
import type { Listing } from './inputs.js';

/** What the copies of one mail in this import have said. */
interface Copies {
  key: MailRow['key'];
  /** The labels of the live copies; undefined if there is none. */
  live?: string[];
  /** The labels of the deleted copies, which count only if there is no live one. */
  deleted?: string[];
  /** The labels of the deleted and expunged copies, which a live one overrules. */
  stale?: string[];
  isRead?: boolean;
  maildirs?: string[];
}

/** What the index remembers of a Maildir, for the folders and mails that will have left it. */
interface Memory {
  folders: string[];
  tags: string[];
  /** Runs of ids, each as its first and last. */
  ids: [number, number][];
}

/** Few enough that other writers hardly wait. */
const MAILS_PER_COMMIT = 5000;

function union(some: string[] = [], more: Iterable<string>): string[] {
  return [...new Set([...some, ...more])];
}

function toRuns(ids: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const id of ids.sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last && id <= last[1] + 1) last[1] = id;
    else runs.push([id, id]);
  }
  return runs;
}

function* idsIn({ ids }: Memory): Generator<number> {
  for (const [first, last] of ids) for (let id = first; id <= last; id++) yield id;
}

function metaName(maildir: string): string {
  return `rockchuck import: ${maildir.slice(-250)}`;
}

/** As in notmuch, a mail is read if any copy of it is. */
function wantedLabels({ live, deleted = [], isRead }: Copies): string[] {
  return live?.filter((label) => !isRead || label !== 'unread') ?? deleted;
}

export class MailLabels {
  readonly #mails = new Map<string, Copies>();
  /** The labels of the mails that the index had already, from before this import touched them. */
  readonly #formerLabels = new Map<string, string>();

  constructor(private readonly index: Index) {}

  /** Whether a copy that can be written has been noted. */
  hasSeen({ key }: MailRow): boolean {
    const copies = this.#mails.get(JSON.stringify(key));
    return (copies?.live ?? copies?.deleted) !== undefined;
  }

  /** Called before the first copy of a stored mail changes its labels. */
  noteStored({ key }: MailRow, id: number): void {
    this.#formerLabels.set(JSON.stringify(key), this.#labelsText(id));
  }

  note({ key, labels, state, isRead, maildir }: MailRow): void {
    const name = JSON.stringify(key);
    // The parts of `key` are slices that would keep the whole mail in memory.
    const copies: Copies = this.#mails.get(name) ?? { key: JSON.parse(name) };
    this.#mails.set(name, copies);
    if (state !== 'expunged') copies[state] = union(copies[state], labels);
    if (state !== 'live') copies.stale = union(copies.stale, labels);
    else if (isRead) copies.isRead = true;
    if (maildir !== undefined) copies.maildirs = union(copies.maildirs, [maildir]);
  }

  /**
   * Takes away the labels that no longer hold. Unless the import `isWhole`, a copy that it could not
   * read may still bear a folder out, so the folders stay. Gives the number of earlier mails whose
   * labels the import has changed.
   */
  follow(maildirs: Listing['maildirs'], isWhole: boolean): number {
    const memories = new Map([...maildirs.keys()].map((path) => [path, this.#recall(path)]));
    const known = [...maildirs.values(), ...memories.values()];
    const owned = new Set([
      ...MAILDIR_FLAG_LABELS,
      ...known.flatMap(({ folders, tags }) => [...(isWhole ? folders : []), ...tags]),
    ]);
    const found = new Map<number, Copies>();
    const former = new Map<number, string>();
    this.#inCommits([...this.#mails.values()], (tx, copies) => {
      const id = this.index.idOf(copies.key);
      if (id === undefined) return;
      found.set(id, copies);
      const labels = this.#formerLabels.get(JSON.stringify(copies.key));
      if (labels !== undefined) former.set(id, labels);
      const wanted = wantedLabels(copies);
      const overruled = copies.live ? [...copies.live, ...(copies.stale ?? [])] : [];
      const isOwned = (label: string): boolean => !!copies.maildirs && owned.has(label);
      this.#remove(
        tx,
        id,
        (label) => (overruled.includes(label) || isOwned(label)) && !wanted.includes(label),
      );
      if (copies.maildirs) for (const label of wanted) tx.addLabel(id, label);
    });

    for (const [path, { folders, tags }] of maildirs) {
      const memory = memories.get(path) as Memory;
      const gone = [...idsIn(memory)].filter((id) => !found.get(id)?.maildirs);
      this.#inCommits(isWhole ? gone : [], (tx, id) => {
        if (!former.has(id)) former.set(id, this.#labelsText(id));
        const kept = found.get(id)?.live ?? [];
        this.#remove(tx, id, (label) => memory.folders.includes(label) && !kept.includes(label));
      });
      const here = [...found].flatMap(([id, copies]) =>
        copies.maildirs?.includes(path) ? id : [],
      );
      const next: Memory = {
        folders: union(isWhole ? [] : memory.folders, folders),
        tags: [...tags],
        ids: toRuns(isWhole ? here : here.concat(gone)),
      };
      const text = JSON.stringify(next);
      if (text !== JSON.stringify(memory)) this.index.setMeta(metaName(path), text);
    }
    return [...former].filter(([id, labels]) => labels !== this.#labelsText(id)).length;
  }

  #labelsText(id: number): string {
    return JSON.stringify(this.index.labelsOf(id));
  }

  #recall(maildir: string): Memory {
    const text = this.index.getMeta(metaName(maildir));
    return text ? JSON.parse(text) : { folders: [], tags: [], ids: [] };
  }

  #remove(tx: Transaction, id: number, isUntrue: (label: string) => boolean): void {
    for (const label of this.index.labelsOf(id)) if (isUntrue(label)) tx.removeLabel(id, label);
  }

  #inCommits<Item>(items: Item[], change: (tx: Transaction, item: Item) => void): void {
    for (let at = 0; at < items.length; at += MAILS_PER_COMMIT) {
      this.index.transaction((tx) => {
        for (const item of items.slice(at, at + MAILS_PER_COMMIT)) change(tx, item);
      });
    }
  }
}
