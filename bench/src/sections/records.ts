// Summaries, sorted pages, updates and reindexing, against Lucene's doc values and SQLite's indexes.
import { rmSync } from 'node:fs';
import { scratch } from '../cache.js';
import { TENANTS } from '../corpus/records.js';
import { sampleUpdates, type Tickets, ticketsOf } from '../corpus/tickets.js';
import { ALL, type Desk, type Sorting, type Summaries } from '../engines/desks/desk.js';
import { timeLuceneSummaries } from '../engines/desks/lucene.js';
import { loadTickets, openTickets, rockchuckDesk } from '../engines/desks/rockchuck.js';
import { type SqliteDesk, sqliteDesk } from '../engines/desks/sqlite.js';
import { classesOf, corpusOf } from '../indexes.js';
import { Random } from '../random.js';
import type { Row } from '../report/rows.js';
import type { Run } from '../run.js';
import { geometricMean, median, now, secondsOf, type Timed, timeEach } from '../timing.js';

const SECONDS = 0.25;
const UPDATES = 100_000;

interface Scale {
  copies: number;
  /** SQLite takes up to a second for one word of the larger index, which therefore has fewer. */
  words: number;
  loads: number;
}

const SUMMARIES: [job: keyof Summaries, name: string][] = [
  ['top', 'top 10 of a keyword'],
  ['months', 'histogram by month'],
  ['nested', 'top 3 of a keyword in each month'],
  ['percentiles', '3 percentiles'],
];

const SORTINGS: Record<string, Sorting> = {
  'two fields': [
    ['status', 'asc'],
    ['date', 'desc'],
  ],
  'a keyword of 5 values': [['status', 'asc']],
  'a nearly unique keyword': [['name', 'asc']],
};

/** Rockchuck and its peers on one set of tickets. SQLite is loaded when first needed. */
class Contest implements Disposable {
  #sqlite: SqliteDesk | undefined;

  constructor(
    private readonly run: Run,
    private readonly tickets: Tickets,
    private readonly ours: Desk,
  ) {}

  async summaryRows(sample: string[]): Promise<{ lucene: Row[]; sqlite: Row[] }> {
    const classes = SUMMARIES.flatMap(([job, name]) => [
      { job, work: `${name}, a word's matches`, words: sample },
      { job, work: `${name}, all`, words: [ALL] },
    ]);
    const shared = classes.filter(({ job }) => job === 'top' || job === 'months');
    const lucene: Row[] = [];
    const sqlite: Row[] = [];
    let java: Timed<unknown>[] | undefined;
    for (const each of classes.filter(({ work }) => this.run.wants(work))) {
      const { job, work, words } = each;
      const time = (desk: Desk, seconds: number) =>
        timeEach<string, unknown>(words, seconds, desk[job]);
      const ours = time(this.ours, this.run.budget(SECONDS));
      const theirs = await this.#timeSqlite(work, (desk) => time(desk, SECONDS));
      sqlite.push(this.#row(work, words, ours, 'SQLite', theirs, 20));
      if (!shared.includes(each)) continue;
      java ??= await this.#peer('Lucene', () =>
        timeLuceneSummaries(scratch(), this.tickets, shared, SECONDS),
      );
      lucene.push(this.#row(work, words, ours, 'Lucene', java[shared.indexOf(each)], 2));
    }
    return { lucene, sqlite };
  }

  async pageRows(): Promise<Row[]> {
    const rows: Row[] = [];
    for (const [name, sorting] of Object.entries(SORTINGS)) {
      const work = `a tenant's page by ${name}`;
      if (!this.run.wants(work)) continue;
      const ours = timeEach(TENANTS, this.run.budget(SECONDS), this.ours.pager(sorting));
      const sorted = await this.#timeSqlite(work, (desk) =>
        timeEach(TENANTS, SECONDS, desk.pager(sorting)),
      );
      const presorted = await this.#timeSqlite(`${work} presorted`, (desk) =>
        timeEach(TENANTS, SECONDS, desk.presortedPager(sorting)),
      );
      rows.push(
        this.#row(work, TENANTS, ours, 'SQLite, index for the tenant', sorted, 5),
        this.#row(work, TENANTS, ours, 'SQLite, index for this order', presorted),
      );
    }
    return rows;
  }

  /** Changes the tickets, so it comes last. */
  async updateRows(): Promise<Row[]> {
    const work = '`update` of one field by key, relaxed';
    if (!this.run.wants(work)) return [];
    const updates = sampleUpdates(this.tickets, UPDATES, new Random(this.run.options.seed));
    const time = (desk: Desk): Timed<unknown> => {
      const update = desk.updater();
      const start = now();
      for (const each of updates) update(each);
      return { micros: ((now() - start) * 1e6) / updates.length, answers: [desk.statuses()] };
    };
    const theirs = await this.#timeSqlite(work, time);
    return [this.#row(work, ['the statuses afterwards'], time(this.ours), 'SQLite', theirs, 3)];
  }

  [Symbol.dispose](): void {
    this.#sqlite?.[Symbol.dispose]();
  }

  #peer<T>(name: string, measure: () => T | Promise<T>): Promise<T> {
    const { run, tickets } = this;
    return run.peer(`${tickets.all.length} tickets ${name} seed ${run.options.seed}`, measure);
  }

  #timeSqlite(name: string, time: (desk: SqliteDesk) => Timed<unknown>): Promise<Timed<unknown>> {
    return this.#peer(name, () => {
      this.#sqlite ??= sqliteDesk(scratch(), this.tickets);
      return time(this.#sqlite);
    });
  }

  #row(
    work: string,
    inputs: unknown[],
    ours: Timed<unknown>,
    peer: string,
    theirs: Timed<unknown>,
    times?: number,
  ): Row {
    this.run.agree(work, inputs, ours.answers, peer, theirs.answers);
    const target = times ? { times } : undefined;
    return { work, unit: 'µs', value: ours.micros, others: { [peer]: theirs.micros }, target };
  }
}

function withMean(rows: Row[], peer: string, times: number): Row[] {
  if (rows.length === 0) return rows;
  const value = geometricMean(rows.map((row) => row.value));
  const others = { [peer]: geometricMean(rows.map((row) => row.others?.[peer] as number)) };
  return [...rows, { work: 'geometric mean', unit: 'µs', value, others, target: { times } }];
}

/** Leaves the tickets in `dir`. The later rows read what `reindex` wrote, and so check it. */
async function loadAndReindex(run: Run, dir: string, tickets: Tickets, rounds: number) {
  const work = '`reindex` with no `map`';
  if (!run.wants(work)) {
    loadTickets(dir, tickets);
    return [];
  }
  const loads: number[] = [];
  const rebuilds: number[] = [];
  for (let round = 0; round < rounds; round++) {
    rmSync(dir, { recursive: true });
    loads.push(loadTickets(dir, tickets).seconds);
    rebuilds.push(
      await secondsOf(() => {
        using index = openTickets(dir);
        index.reindex();
      }),
    );
  }
  const others = { 'bulk load': median(loads) };
  return [
    { work, unit: 's', value: median(rebuilds), others, target: { within: 1.5 } } satisfies Row,
  ];
}

async function recordTables(run: Run, { copies, words, loads }: Scale): Promise<void> {
  const tickets = ticketsOf((await corpusOf(run, 'short')).entries, copies);
  const [terms] = await classesOf(run, 'short');
  const title = `${tickets.all.length.toLocaleString('en')} tickets`;
  const dir = scratch();
  const reindexRows = await loadAndReindex(run, dir, tickets, loads);
  using ours = await rockchuckDesk(dir);
  using contest = new Contest(run, tickets, ours);
  const { lucene, sqlite } = await contest.summaryRows(terms.queries.slice(0, words).flat());
  run.table(`Summaries of ${title}, against Lucene`, withMean(lucene, 'Lucene', 3));
  run.table(`Summaries of ${title}, against SQLite`, sqlite);
  run.table(`Sorting and changing ${title}`, [
    ...(await contest.pageRows()),
    ...(await contest.updateRows()),
    ...reindexRows,
  ]);
}

export const records = (run: Run): Promise<void> =>
  recordTables(run, { copies: 1, words: 50, loads: 3 });

export const recordsLarge = (run: Run): Promise<void> =>
  recordTables(run, { copies: 10, words: 20, loads: 1 });
