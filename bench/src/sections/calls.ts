// Every other public call, on an index and on one a tenth its size, to show what grows with the index.
import { scratch } from '../cache.js';
import { batchesOf } from '../corpus/corpus.js';
import { type MailRecord, recordsOf, TENANTS } from '../corpus/records.js';
import { BULK_BATCH } from '../engines/engine.js';
import { classesOf, corpusOf } from '../indexes.js';
import { Random } from '../random.js';
import type { Row } from '../report/rows.js';
import { type Entry, type Fields, Index, Query } from '../rockchuck.js';
import type { Run } from '../run.js';
import { secondsOf, timeEach, typical } from '../timing.js';

const SECONDS = 0.12;
const SAMPLES = 100;
const GROWTH = 10;
/** What a call may cost on the larger index: a little for cache misses, beyond what its job grows by. */
const FIXED = 3;
const PROPORTIONAL = 15;
/** Records that share a label `topicN`, so that the larger index has about 100,000 such names. */
const TOPIC_SIZE = 4.9;

interface Sample {
  index: Index;
  word: string;
  id: number;
  record: MailRecord;
}

type Call = [work: string, within: number, call: (sample: Sample) => unknown];

const topicOf = (serial: number): string => `topic${Math.floor(serial / TOPIC_SIZE)}`;

function entryOf({ key, fields: { body, date }, labels }: MailRecord): Entry {
  const words = body.split(' ');
  const thread = `thread${Math.floor(key[1] / 8)}`;
  return {
    key,
    fields: {
      subject: words.slice(0, 4).join(' '),
      body: words.slice(4).join(' '),
      date,
      size: body.length,
      thread,
    },
    labels: [...labels, topicOf(key[1])],
  };
}

function take(count: number, items: Iterable<unknown>): void {
  let taken = 0;
  for (const _ of items) if (++taken === count) return;
}

const TEN = { limit: 10 };
const COMMON = 'the';

const READS: Call[] = [
  ['`search`, bare word over two fields', FIXED, ({ index, word }) => index.search(word, TEN)],
  ['`search`, word in one field', FIXED, ({ index, word }) => index.search(`body:${word}`, TEN)],
  [
    '`search`, oldest first',
    FIXED,
    ({ index, word }) => index.search(word, { limit: 10, order: 'oldest' }),
  ],
  [
    '`search`, resumed deep with `before`',
    FIXED,
    ({ index, word, id }) => index.search(word, { limit: 10, before: id }),
  ],
  [
    '`search`, one-letter prefix',
    FIXED,
    ({ index, id }) => index.search(`${'stepcard'[id % 8]}*`, TEN),
  ],
  ['`search`, negation alone', FIXED, ({ index, word }) => index.search(`-${word}`, TEN)],
  [
    '`search`, one label of many',
    FIXED,
    ({ index, id }) => index.search(`~${topicOf(id - 1)}`, TEN),
  ],
  [
    '`search`, keyword',
    FIXED,
    ({ index, id }) => index.search(`thread:thread${(id - 1) >> 3}`, TEN),
  ],
  [
    '`search`, number range',
    FIXED,
    ({ index, id }) => index.search(`size:${id % 200}..${(id % 200) + 20}`, TEN),
  ],
  [
    '`search`, a month',
    FIXED,
    ({ index, record }) =>
      index.search(`date:${record.fields.date.toISOString().slice(0, 7)}`, TEN),
  ],
  [
    '`search`, `Query.key` of a tenant',
    FIXED,
    ({ index, record }) => index.search(Query.key([record.key[0]]), TEN),
  ],
  [
    '`count`, `Query.key` with a short range',
    FIXED,
    ({ index, record: { key } }) =>
      index.count(Query.key([key[0]], { from: key[1], to: key[1] + 1000 })),
  ],
  ['`search`, all matches', PROPORTIONAL, ({ index }) => index.search(COMMON)],
  ['`iterate`, first 100', FIXED, ({ index }) => take(100, index.iterate(COMMON))],
  ['`iterate`, all matches', PROPORTIONAL, ({ index }) => take(Infinity, index.iterate(COMMON))],
  ['`count`, bare word over two fields', PROPORTIONAL, ({ index, word }) => index.count(word)],
  ['`count`, a year', PROPORTIONAL, ({ index }) => index.count('date:2022')],
  [
    '`count` with `distinct`',
    PROPORTIONAL,
    ({ index, word }) => index.count(word, { distinct: 'thread' }),
  ],
  ['`page`', FIXED, ({ index }) => index.page(COMMON)],
  [
    '`page`, then the next by cursor',
    FIXED,
    ({ index }) => index.page(COMMON, { cursor: index.page(COMMON).next }),
  ],
  ['`page` with `snippet`', FIXED, ({ index }) => index.page(COMMON, { snippet: 'body' })],
  ['`page` with `collapse`', FIXED, ({ index }) => index.page(COMMON, { collapse: 'thread' })],
  ['`page` by date', FIXED, ({ index }) => index.page(COMMON, { orderBy: 'date' })],
  [
    '`page` by an unordered number',
    PROPORTIONAL,
    ({ index }) => index.page(COMMON, { orderBy: 'size' }),
  ],
  ['`get`', FIXED, ({ index, id }) => index.get(id)],
  ['`labelsOf`', FIXED, ({ index, id }) => index.labelsOf(id)],
  ['`labelCounts`, all names', PROPORTIONAL, ({ index }) => index.labelCounts()],
  [
    '`labelCounts` of a few matches',
    FIXED,
    ({ index, id }) => index.labelCounts(`~${topicOf(id - 1)}`),
  ],
  ['`idOf`', FIXED, ({ index, record }) => index.idOf(record.key)],
  [
    '`scan` of 100 in reverse',
    FIXED,
    ({ index, id }) =>
      take(100, index.scan({ prefix: [TENANTS[id % 20]], reverse: true, limit: 100 })),
  ],
  [
    '`highlight`',
    FIXED,
    ({ index, word, record }) => index.highlight(word, 'body', record.fields.body),
  ],
  ['`analyze`', FIXED, ({ index, record }) => index.analyze(record.fields.body)],
  [
    '`snapshot` of `size` and `version`',
    FIXED,
    ({ index }) => index.snapshot(() => index.size + index.version),
  ],
  ['`getMeta`', FIXED, ({ index }) => index.getMeta('position')],
  ['`stats`', FIXED, ({ index }) => index.stats()],
  [
    '`Index.open` and `close`, a second handle',
    FIXED,
    ({ index }) => Index.open(index.path).close(),
  ],
];

const PROMISES: Call[] = [
  ['`promises.search`', FIXED, ({ index, word }) => index.promises.search(word, TEN)],
  ['`promises.count`', PROPORTIONAL, ({ index, word }) => index.promises.count(word)],
  ['`promises.page`', FIXED, ({ index }) => index.promises.page(COMMON)],
  ['`changed`, already past', FIXED, ({ index }) => index.changed(index.version - 1)],
];

/** Each leaves the same documents as it found, so that every round does the same work. */
const WRITES: Call[] = [
  [
    '`addLabel` and `removeLabel`',
    FIXED,
    ({ index, id }) => [index.addLabel(id, 'star'), index.removeLabel(id, 'star')],
  ],
  [
    '`relabel` of a few matches, on and off',
    FIXED,
    ({ index, id }) =>
      [{ add: ['star'] }, { remove: ['star'] }].map((change) =>
        index.relabel(`~${topicOf(id - 1)}`, change),
      ),
  ],
  [
    '`transaction` with `setMeta`',
    FIXED,
    ({ index, id }) => index.transaction((tx) => tx.setMeta('position', `${id}`)),
  ],
  [
    '`add` with `ifAbsent`, key in use',
    FIXED,
    ({ index, record }) => index.add(record, { ifAbsent: true }),
  ],
  ['`add`, replacing by key', FIXED, ({ index, record }) => index.add(record)],
  [
    '`add` and `delete`',
    FIXED,
    ({ index, record }) => index.delete(index.add({ fields: record.fields })),
  ],
  [
    '`add` and `deleteWhere` of its branch',
    FIXED,
    ({ index, record }) => [
      index.add({ ...record, key: ['branch', 1] }),
      index.deleteWhere(Query.key(['branch'])),
    ],
  ],
];

const UPKEEP: Call[] = [
  ['`verify`', PROPORTIONAL, ({ index }) => index.verify()],
  [
    '`backup`, and `destroy` of the copy',
    PROPORTIONAL,
    async ({ index }) => {
      const copy = scratch();
      await index.backup(copy);
      Index.destroy(copy);
    },
  ],
  [
    '`compact` after one deletion',
    PROPORTIONAL,
    ({ index }) => {
      index.delete(index.search('*', { limit: 1, order: 'oldest' })[0]);
      return index.compact();
    },
  ],
];

async function samplesOn(run: Run, share: number): Promise<Sample[]> {
  const { entries } = await corpusOf(run, 'short');
  const records = recordsOf(entries.filter((_, i) => i % share === 0));
  const index = Index.open<Fields>(scratch(), { durability: 'relaxed', keywords: ['thread'] });
  for (const batch of batchesOf(records, BULK_BATCH)) index.addAll(batch.map(entryOf));
  await index.compact();
  const random = new Random(run.options.seed);
  const [terms] = await classesOf(run, 'short');
  return terms.queries.slice(0, SAMPLES).map(([word]) => {
    const at = random.below(records.length);
    return { index, word, id: at + 1, record: records[at] };
  });
}

type Timer = (samples: Sample[], call: Call[2]) => number | Promise<number>;

/** A call that takes over 5 ms gets three samples only. */
const direct: Timer = (samples, call) => {
  const { micros } = timeEach(samples.slice(0, 3), 0, call);
  return timeEach(samples.slice(0, micros > 5000 ? 3 : SAMPLES), SECONDS, call).micros;
};

const awaited =
  (calls: number): Timer =>
  async (samples, call) => {
    const round = async (): Promise<number> => {
      const seconds = await secondsOf(async () => {
        for (const sample of samples.slice(0, calls)) await call(sample);
      });
      return (seconds * 1e6) / calls;
    };
    await round(); // A warm-up, as the direct calls have.
    return typical(SECONDS, round);
  };

export async function calls(run: Run): Promise<void> {
  const [small, large] = [await samplesOn(run, GROWTH), await samplesOn(run, 1)];
  const groups: [Call[], Timer][] = [
    [READS, direct],
    [PROMISES, awaited(SAMPLES)],
    [WRITES, direct],
    [UPKEEP, awaited(1)],
  ];
  const rows: Row[] = [];
  for (const [group, time] of groups) {
    for (const [work, within, call] of group.filter(([work]) => run.wants(work))) {
      const others = { 'a tenth': await time(small, call) };
      rows.push({ work, unit: 'µs', value: await time(large, call), others, target: { within } });
    }
  }
  for (const [{ index }] of [small, large]) index.close();
  const temporary = timeEach([0], SECONDS, () => Index.temporary().close()).micros;
  rows.push({
    work: '`Index.temporary` and `close`',
    unit: 'µs',
    value: temporary,
    target: { bound: 5000 },
  });
  run.table(
    'The short documents with two text fields, keys, columns and 100,000 label names',
    rows,
  );
}
