import { parseArgs } from 'node:util';
import { publish, score } from './report/publish.js';
import { describeMachine, resultsPath, saveResult } from './report/results.js';
import { Run } from './run.js';
import { calls } from './sections/calls.js';
import { command } from './sections/command.js';
import { commits, durable } from './sections/commits.js';
import { concurrency, watch } from './sections/concurrency.js';
import { memory, open } from './sections/footprint.js';
import { ingest, size } from './sections/ingest.js';
import { large } from './sections/large.js';
import { deleted, languages, live, mails, queries } from './sections/queries.js';
import { records, recordsLarge } from './sections/records.js';
import { backlog, scheduler } from './sections/scheduler.js';
import { store } from './sections/store.js';
import { secondsOf } from './timing.js';

type Section = (run: Run) => Promise<void>;

const USUAL: Record<string, Section> = {
  queries,
  live,
  deleted,
  ingest,
  size,
  commits,
  durable,
  concurrency,
  watch,
  open,
  memory,
  store,
  records,
  scheduler,
  mails,
  languages,
  calls,
  command,
};
const LONG: Record<string, Section> = { backlog, large, 'records-large': recordsLarge };
const SECTIONS = { ...USUAL, ...LONG };

const USAGE = `Usage: npm run bench -- [SECTION... | all | publish] [options]

By default    ${Object.keys(USUAL).join(' ')}
When named    ${Object.keys(LONG).join(' ')}
publish       Write the last side-by-side figures into docs/benchmarks.md

--seed N      Sample other queries (default 1)
--alone       Time Rockchuck briefly, against the peers' figures from their last run
--match TEXT  Time only the query classes, loads and calls that this regular expression matches`;

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        seed: { type: 'string', default: '1' },
        alone: { type: 'boolean', default: false },
        match: { type: 'string' },
        help: { type: 'boolean' },
      },
    });
    if (!/^\d+$/.test(values.seed)) refuse(`--seed takes a whole number, not "${values.seed}"`);
    const match = values.match ? new RegExp(values.match) : undefined;
    return {
      names: positionals,
      help: values.help,
      options: { seed: Number(values.seed), alone: values.alone, match },
    };
  } catch (error) {
    refuse((error as Error).message);
  }
}

async function measure(run: Run, names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown) refuse(`There is no section "${unknown}"`);
  const { seed, alone, match } = run.options;
  const publishable = !alone && !match;
  const machine = describeMachine();
  console.log(`${machine}\n`);
  for (const name of names) {
    const [first, disagreements] = [run.tables.length, run.disagreements.length];
    const seconds = await secondsOf(() => SECTIONS[name](run));
    const tables = run.tables.slice(first);
    console.log(`${name}: ${score(tables)}, in ${Math.round(seconds)} s\n`);
    if (publishable && run.disagreements.length === disagreements)
      saveResult(name, { seed, machine, tables });
  }
  if (run.disagreements.length > 0) {
    console.error(`The engines disagree:\n${run.disagreements.join('\n')}`);
    process.exit(1);
  }
  console.log(
    `${score(run.tables)}. ${publishable ? `Saved in ${resultsPath}` : 'Not saved: this was not a whole, side-by-side run'}.`,
  );
}

// Exiting removes the scratch folders and stops the peers.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

const { names, help, options } = readArguments();
if (help) console.log(USAGE);
else if (names.join() === 'publish') publish();
else if (names.join() === 'all') await measure(new Run(options), Object.keys(SECTIONS));
else await measure(new Run(options), names.length > 0 ? names : Object.keys(USUAL));
process.exit();
