// Pages, counts, relabelling and keys, against FTS5 with ordinary SQLite tables.
import { scratch } from '../cache.js';
import { tokensOf } from '../corpus/corpus.js';
import { type MailRecord, recordsOf } from '../corpus/records.js';
import {
  type Filter,
  type InputOf,
  type Job,
  type Jobs,
  rockchuckStore,
  SCANNED,
  type Store,
  sqliteStore,
} from '../engines/stores.js';
import { classesOf, corpusOf } from '../indexes.js';
import { Random } from '../random.js';
import type { Row } from '../report/rows.js';
import type { Run } from '../run.js';
import { type Timed, timeEach } from '../timing.js';

const SECONDS = 0.6;
/** Of the common words, the one whose matches come nearest to 100,000. */
const RELABELLED = 'or';

/** A filter that one record, at least, passes. */
function sampleFilter(records: MailRecord[], random: Random): Filter {
  const { key, fields, labels } = random.pick(records);
  const word = random.pick(tokensOf(fields.body));
  if (!word) return sampleFilter(records, random);
  return { word, folder: labels[0], tenant: key[0], year: fields.date.getUTCFullYear() };
}

export async function store(run: Run): Promise<void> {
  const { seed } = run.options;
  const records = recordsOf((await corpusOf(run, 'short')).entries);
  const random = new Random(seed);
  const filters = Array.from({ length: 200 }, () => sampleFilter(records, random));
  const keys = Array.from({ length: 10_000 }, () => random.pick(records).key);
  const early = keys.filter(([, serial]) => serial < records.length * 0.9).slice(0, 50);
  const [terms, pairs] = await classesOf(run, 'short');

  using ours = await rockchuckStore(scratch(), records);
  let theirs: Store | undefined;
  const rows: Row[] = [];
  const compare = async <J extends Job>(
    work: string,
    times: number,
    job: J,
    inputs: InputOf<J>[],
  ): Promise<void> => {
    if (!run.wants(work)) return;
    const time = (jobs: Jobs, seconds: number): Timed<unknown> =>
      timeEach(inputs, seconds, jobs[job]);
    const sqlite = await run.peer(`store ${work} seed ${seed}`, () => {
      theirs ??= sqliteStore(scratch(), records);
      return time(theirs, SECONDS);
    });
    const { micros, answers } = time(ours, run.budget(SECONDS));
    run.agree(work, inputs, answers, 'SQLite', sqlite.answers);
    const changed =
      job === 'relabel' ? ` ${(answers[0] as number[])[0].toLocaleString('en')} matches` : '';
    rows.push({
      work: work + changed,
      unit: 'µs',
      value: micros,
      others: { SQLite: sqlite.micros },
      target: { times },
    });
  };
  await compare('page of 20 with snippets, term', 2, 'snippetPage', terms.queries);
  await compare('page of 20 with snippets, AND of 2', 2, 'snippetPage', pairs.queries);
  await compare('page for text + label + year + tenant, newest first', 5, 'newestPage', filters);
  await compare('page for text + label + year + tenant, by date', 5, 'datedPage', filters);
  await compare('unread count for each of 50 labels', 10, 'unreadCounts', [null]);
  await compare('lookup by key', 1, 'lookup', keys);
  await compare(`scan of ${SCANNED.toLocaleString('en')} keys`, 1, 'scan', early);
  await compare('label and unlabel', 10, 'relabel', [RELABELLED]);
  theirs?.[Symbol.dispose]();
  run.table('The short documents with keys, dates and labels', rows);
}
