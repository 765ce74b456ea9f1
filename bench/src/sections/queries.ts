// The 18 classes of queries, on each text and in each state of the index.
import { type QueryClass, typed } from '../corpus/queries.js';
import type { CorpusName } from '../corpus/sources.js';
import type { Engine } from '../engines/engine.js';
import { rockchuck, timeClasses } from '../engines/rockchuck.js';
import { classesOf, compacted, copyOf, corpusOf, openAsIngested } from '../indexes.js';
import { Random } from '../random.js';
import { type Row, ranked } from '../report/rows.js';
import { figures, type Race, type Run } from '../run.js';
import { geometricMean, type Timed } from '../timing.js';

const SECONDS_PER_CLASS = 0.25;
/** Small texts take more rounds in the same time. */
const SECONDS_PER_CLASS_SMALL = 0.1;

interface Timings extends Race<Timed[]> {
  classes: QueryClass[];
}

async function timeEngines(
  run: Run,
  name: CorpusName,
  state: string,
  dirOf: (engine: Engine) => Promise<string>,
  seconds = SECONDS_PER_CLASS,
): Promise<Timings> {
  const all = await classesOf(run, name);
  const classes = all.filter((each) => run.wants(each.name));
  // The peers take every class in full, so that their kept figures serve any later run.
  const race = await run.race(`${name} ${state} seed ${run.options.seed}`, async (engine) =>
    engine === rockchuck
      ? engine.time(await dirOf(engine), classes, run.budget(seconds))
      : engine.time(await dirOf(engine), all, seconds),
  );
  for (const [peer, timed] of Object.entries(race.peers)) {
    race.peers[peer] = timed.filter((_, i) => classes.includes(all[i]));
  }
  return { ...race, classes };
}

const timeCompacted = (run: Run, name: CorpusName, seconds?: number): Promise<Timings> =>
  run.once(`${name} timings`, () =>
    timeEngines(run, name, 'compacted', (engine) => compacted(run, engine, name), seconds),
  );

const meanOf = (timed: Timed[]): number => geometricMean(timed.map(({ micros }) => micros));

/** A row for each class, whose answers must agree, and one for the mean. */
function rowsOf(run: Run, timings: Timings, each: number, mean?: number): Row[] {
  const rows = timings.classes.map((queryClass, i): Row => {
    for (const [peer, theirs] of Object.entries(timings.peers)) {
      run.agree(
        queryClass.name,
        typed(queryClass),
        timings.ours[i].answers,
        peer,
        theirs[i].answers,
      );
    }
    return {
      work: queryClass.name,
      unit: 'µs',
      ...figures(timings, (timed) => timed[i].micros),
      target: { times: each },
    };
  });
  const others = { 'better peer': geometricMean(rows.map((row) => ranked(row)[0][1])) };
  const target = mean ? { times: mean } : undefined;
  return [
    ...rows,
    { work: 'geometric mean', unit: 'µs', value: meanOf(timings.ours), others, target },
  ];
}

async function titleOf(run: Run, name: CorpusName, what: string): Promise<string> {
  const { entries, textBytes } = await corpusOf(run, name);
  return `${entries.length.toLocaleString('en')} ${what} (${Math.round(textBytes / 1e6).toLocaleString('en')} MB), compacted`;
}

export async function compactedTable(run: Run, name: CorpusName, what: string): Promise<void> {
  run.table(await titleOf(run, name, what), rowsOf(run, await timeCompacted(run, name), 2, 4));
}

export const queries = (run: Run): Promise<void> => compactedTable(run, 'short', 'short documents');

async function stateTable(run: Run, title: string, timings: Timings): Promise<void> {
  const others = { compacted: meanOf((await timeCompacted(run, 'short')).ours) };
  run.table(title, [
    ...rowsOf(run, timings, 1),
    {
      work: 'geometric mean, against itself',
      unit: 'µs',
      value: meanOf(timings.ours),
      others,
      target: { within: 1.5 },
    },
  ]);
}

export async function live(run: Run): Promise<void> {
  const timings = await timeCompacted(run, 'short');
  using index = await openAsIngested(run, 'short');
  const ours = timeClasses(index, timings.classes, run.budget(SECONDS_PER_CLASS));
  await stateTable(
    run,
    'As ingest left it, with the live segment nearly full; the peers are compacted',
    { ...timings, ours },
  );
}

export async function deleted(run: Run): Promise<void> {
  const corpus = await corpusOf(run, 'short');
  const random = new Random(2);
  const ids = corpus.entries.map((_, i) => i + 1).filter(() => random.next() < 0.1);
  const timings = await timeEngines(run, 'short', 'deleted', async (engine) => {
    const dir = copyOf(await compacted(run, engine, 'short'));
    await engine.delete(dir, corpus, ids);
    return dir;
  });
  await stateTable(run, 'With the same 10% deleted from every engine', timings);
}

async function smallTextRows(run: Run, name: CorpusName): Promise<Row[]> {
  return rowsOf(run, await timeCompacted(run, name, SECONDS_PER_CLASS_SMALL), 1);
}

export async function mails(run: Run): Promise<void> {
  run.table(await titleOf(run, 'mails', 'mails'), await smallTextRows(run, 'mails'));
}

export async function languages(run: Run): Promise<void> {
  const names = {
    russian: 'Russian',
    german: 'German',
    chinese: 'Chinese',
    japanese: 'Japanese',
  } as const;
  for (const name of Object.keys(names) as (keyof typeof names)[]) {
    run.table(
      await titleOf(run, name, `${names[name]} paragraphs`),
      await smallTextRows(run, name),
    );
  }
}
