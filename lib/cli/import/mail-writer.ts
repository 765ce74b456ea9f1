// Commits mails. A mail is one document however many copies of it there are, in this import and in
// earlier ones.
import type { Document, Index, Transaction } from '../../index.js';
import type { MailRow } from '../mail/mail.js';
import type { Fields } from '../read/rows.js';
import { MailLabels } from './mail-labels.js';
import { assignThreads } from './threads.js';
import { isRefusal, type Run, type Tally } from './writer.js';

const { isDeepStrictEqual } = process.getBuiltinModule('node:util');

type Outcome = keyof Tally;

function halves(runs: Run[]): [Run[], Run[]] | undefined {
  const [run] = runs;
  if (runs.length > 1) return [runs.slice(0, runs.length >> 1), runs.slice(runs.length >> 1)];
  if (!run || run.rows.length < 2) return undefined;
  const middle = run.rows.length >> 1;
  return [
    [{ ...run, rows: run.rows.slice(0, middle) }],
    [{ ...run, rows: run.rows.slice(middle) }],
  ];
}

/**
 * Copies differ in what delivery adds, and only the sender's has a Bcc, so none takes a field away.
 * The first that an import meets decides the values, and the same import again changes nothing.
 */
function mergeFields(stored: Fields, read: Fields, isFirst: boolean): Fields {
  const { date: _date, 'date.text': _written, ...undated } = stored;
  const merged = isFirst ? { ...read, ...undated, ...read } : { ...stored, ...read, ...stored };
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value != null));
}

export class MailWriter {
  readonly labels: MailLabels;
  readonly #rewrites: boolean;

  constructor(
    private readonly index: Index,
    private readonly tally: Tally,
    ifAbsent: boolean,
  ) {
    this.labels = new MailLabels(index);
    // Without stored text there is nothing to compare a mail with.
    this.#rewrites = !ifAbsent && index.stats().store;
  }

  /** Mails are threaded together, so a refused batch is halved until the one at fault stands alone. */
  write(runs: Run[]): void {
    const all = runs.flatMap((run) => run.rows as MailRow[]);
    try {
      const rows = all.filter(({ state }) => state !== 'expunged');
      for (const outcome of this.index.transaction((tx) => this.#commit(tx, rows)))
        this.tally[outcome]++;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const parts = halves(runs);
      if (!parts) runs[0]?.source.reject(all[0]?.line ?? 0, error.message);
      for (const part of parts ?? []) this.write(part);
      return;
    }
    for (const { source, rows } of runs) {
      for (const row of rows as MailRow[]) {
        this.labels.note(row);
        if (row.state === 'expunged') source.skip(row.line, 'expunged by Thunderbird');
      }
    }
  }

  /** In a transaction, so that another import cannot thread the same mails differently. */
  #commit(tx: Transaction, rows: MailRow[]): Outcome[] {
    const fresh: MailRow[] = [];
    const known: { row: MailRow; isFirst: boolean }[] = [];
    const keys = new Set<string>();
    for (const row of rows) {
      const isFirst =
        keys.size < keys.add(JSON.stringify(row.key)).size && !this.labels.hasSeen(row);
      if (isFirst && this.index.idOf(row.key) === undefined) fresh.push(row);
      else known.push({ row, isFirst });
    }
    assignThreads(this.index, tx, fresh);
    tx.addAll(fresh.map(({ key, fields, labels }) => ({ key, fields, labels })));
    return [
      ...fresh.map((): Outcome => 'added'),
      ...known.map(({ row, isFirst }) => this.#update(tx, row, isFirst)),
    ];
  }

  #update(tx: Transaction, row: MailRow, isFirst: boolean): Outcome {
    const { key, fields, labels, state } = row;
    // This adds only a mail that another process has deleted since an earlier copy of it was written.
    let id = tx.add({ key, fields }, { ifAbsent: true });
    if (isFirst) this.labels.noteStored(row, id);
    let outcome: Outcome = 'present';
    if (this.#rewrites) {
      const stored = (this.index.get(id) as Document).fields;
      const merged = mergeFields(stored, fields, isFirst);
      if (!isDeepStrictEqual(merged, { ...stored })) {
        id = tx.add({ key, fields: merged });
        outcome = 'replaced';
      }
    }
    if (state === 'live') for (const label of labels) tx.addLabel(id, label);
    return outcome;
  }
}
