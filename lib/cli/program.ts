// The commands and their options. Each command's code is loaded only when it runs.

import type { Command } from 'commander';
import { printable, write } from './terminal.js';

// Required rather than imported, which would first scan its source for names.
const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const { InvalidArgumentError, Option, program } =
  require('commander') as typeof import('commander');

const DIRECTORY = "the index's directory";

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}

function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

function ids(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...names(text).map(wholeNumber(1))];
}

function character(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (text.length === 1) return text;
  throw new InvalidArgumentError('It must be one character, or "tab".');
}

function command(name: string, description: string): Command {
  return program.command(name).description(description).argument('<dir>', DIRECTORY);
}

/**
 * A query may begin with `-`, so these commands have no short options and take unknown ones as the
 * query. What can only be a mistaken option is refused, lest it silently change the query.
 */
function withQuery(base: Command, query: string): Command {
  const queryAt = base.registeredArguments.length;
  return base
    .argument(
      query,
      'words, "phrases", field:value, ~label, -without, prefix*, or * for everything',
    )
    .option(
      '--in <fields>',
      'where bare words are looked for (default: every text, keyword and number field)',
      names,
    )
    .option('--time-zone <zone>', 'for dates in the query and in a histogram (default: UTC)')
    .helpOption('--help')
    .allowUnknownOption()
    .hook('preAction', (self) => {
      const words = self.args.slice(queryAt).filter((word) => !afterDashes(word));
      const mistake = words.find(
        (word) => /^--[a-z]/.test(word) || (words.length > 1 && /^-[a-z]$/.test(word)),
      );
      if (mistake)
        self.error(
          `error: unknown option '${mistake}' (a query that looks like an option goes after --)`,
        );
    });
}

function afterDashes(word: string): boolean {
  const dashes = process.argv.indexOf('--');
  return dashes !== -1 && process.argv.includes(word, dashes);
}

function reading(base: Command, query = '<query...>'): Command {
  return withQuery(base, query).option(
    '--strict',
    'refuse a query with a mistake, such as an open quote',
  );
}

function hitsCommand(name: string, description: string): Command {
  return reading(command(name, description)).option(
    '--show <fields>',
    'the fields to print',
    names,
  );
}

function summaryCommand(name: string, description: string, field: string): Command {
  return reading(command(name, description).argument('<field>', field), '[query...]');
}

/** Words that the shell has split could be ids as well as a query, so they are not joined. */
function refuseSplitQuery(self: Command): void {
  const words = self.args.slice(1);
  if (words.length < 2) return;
  const quoted = `'${joined(words).replaceAll("'", "'\\''")}'`;
  self.error(`error: the query must be one argument; put it in quotes, as in ${quoted}`);
}

function changingCommand(name: string, description: string): Command {
  return withQuery(command(name, description), '[query]')
    .allowExcessArguments()
    .hook('preAction', refuseSplitQuery)
    .option('--id <id...>', 'these documents, instead of a query', ids)
    .option('--dry-run', 'say what would change, and change nothing');
}

function joined(words: string[]): string {
  return words.filter((word) => word !== '--').join(' ');
}

function joinedOrAll(words: string[]): string {
  return words.length > 0 ? joined(words) : '*';
}

const read = () => import('./commands/read.js');
const summarise = () => import('./commands/summarise.js');
const change = () => import('./commands/change.js');
const maintain = () => import('./commands/maintain.js');

program
  .name('rockchuck')
  .description(
    'Import, search and maintain a Rockchuck index. Every command is safe beside running servers.',
  )
  .version((require('../../package.json') as { version: string }).version)
  .enablePositionalOptions()
  .configureOutput({
    writeOut: (text) => write(1, text),
    outputError: (text) =>
      write(
        2,
        text
          .split('\n')
          .map(printable)
          .join('\n')
          .replace(/^error:/, 'rockchuck:'),
      ),
  })
  .exitOverride();

command('import', 'add mail, JSON, CSV or log files to an index, creating it if need be')
  .argument(
    '[file...]',
    'files (gzipped too), directories and Maildirs; - or none for standard input',
  )
  .addOption(
    new Option('--format <format>', 'default: told from the name or the content').choices([
      'mbox',
      'eml',
      'jsonl',
      'json',
      'csv',
      'tsv',
      'log',
    ]),
  )
  .option('--encoding <name>', 'of text without a byte order mark (default: utf-8)')
  .option('--time-zone <zone>', 'for times that name none (default: UTC)')
  .addOption(
    new Option('--date-order <order>', 'how to read 01/02/2024 or 01/02/24').choices([
      'dmy',
      'mdy',
      'ymd',
    ]),
  )
  .option('--label <label>', 'give every document this label; may be repeated', repeated)
  .option(
    '--key <fields>',
    'the fields that identify a record, which then replaces its earlier version',
    names,
  )
  .option('--if-absent', 'keep the earlier version instead')
  .optionsGroup('Kinds of new fields:')
  .option('--keywords <fields>', 'matched by their whole value', names)
  .option('--numbers <fields>', 'numbers, even if some values are not', names)
  .option('--dates <fields>', 'dates, even if some values are not', names)
  .option('--text <fields>', 'text, even if all values look like numbers or dates', names)
  .optionsGroup('JSON:')
  .option('--records <path>', 'the member that holds the records, as in data.items')
  .optionsGroup('CSV and TSV:')
  .option('--delimiter <character>', 'default: the comma, semicolon, tab or | that fits', character)
  .option('--header-line <number>', 'default: the first line that is not a title', wholeNumber(1))
  .option('--columns <names>', 'for a file without a header', names)
  .option('--no-quotes', 'quotation marks are ordinary characters')
  .addOption(
    new Option('--decimal <mark>', 'how to read 1.234 and 1,234').choices(['point', 'comma']),
  )
  .optionsGroup('Options:')
  .action(async (dir, files, options) =>
    (await import('./commands/import.js')).importFiles(dir, files, options),
  );

hitsCommand('search', 'print the newest matches')
  .option('--limit <number>', 'how many', wholeNumber(1), 20)
  .option('--all', 'every match')
  .option('--oldest', 'oldest first')
  .option('--order-by <fields>', 'as in status:asc,date; highest first without :asc', names)
  .option('--collapse <field>', 'one match for each value of this keyword field')
  .action(async (dir, words, options) => (await read()).search(dir, joined(words), options));

reading(command('count', 'print the number of matches'))
  .option('--distinct <field>', 'count the values of this keyword field instead')
  .action(async (dir, words, options) => (await read()).count(dir, joined(words), options));

summaryCommand('top', "print a field's commonest values among the matches", 'a field of any kind')
  .option('--limit <number>', 'how many', wholeNumber(1), 10)
  .action(async (dir, field, words, options) =>
    (await summarise()).top(dir, field, joinedOrAll(words), options),
  );

summaryCommand('histogram', 'count the matches by time or by size', 'a date or number field')
  .option(
    '--every <width>',
    'a number; for dates second, minute, hour, day, week, month, year, or a length such as 15m (default: to fit a screen)',
  )
  .option('--limit <number>', 'only this many buckets, the last ones', wholeNumber(1))
  .action(async (dir, field, words, options) =>
    (await summarise()).histogram(dir, field, joinedOrAll(words), options),
  );

hitsCommand('watch', 'print matches as any process adds them')
  .option('--after <id>', 'begin after this document (default: now)', wholeNumber(0))
  .option('--limit <number>', 'stop after this many', wholeNumber(1))
  .action(async (dir, words, options) => (await read()).watch(dir, joined(words), options));

command('show', 'print documents whole')
  .argument('<id...>', 'as search prints them', ids)
  .action(async (dir, wanted, options) => (await read()).show(dir, wanted, options));

changingCommand('label', 'add labels to the matches, or remove them')
  .option('--add <label>', 'may be repeated', repeated)
  .option('--remove <label>', 'may be repeated', repeated)
  .action(async (dir, query, options) => (await change()).label(dir, query, options));

changingCommand('delete', 'delete the matches')
  .option('--yes', 'do not ask first, as is done on a terminal')
  .action(async (dir, query, options) => (await change()).deleteDocuments(dir, query, options));

reading(
  command('export', 'print documents as JSON Lines that import reads back'),
  '[query...]',
).action(async (dir, words, options) =>
  (await read()).exportDocuments(dir, joinedOrAll(words), options),
);

command('stats', 'print sizes, fields and labels').action(async (dir, options) =>
  (await maintain()).stats(dir, options),
);

command('verify', 'check every file for damage').action(async (dir, options) =>
  (await maintain()).verify(dir, options),
);

command('compact', 'merge the index, and erase deleted text from its files').action(
  async (dir, options) => (await maintain()).compact(dir, options),
);

command('backup', 'copy one state of the index')
  .argument('<destination>', 'a new or empty directory')
  .action(async (dir, destination, options) =>
    (await maintain()).backup(dir, destination, options),
  );

for (const each of program.commands) each.option('--json', 'print JSON');

export { program };
