// import: runs the importer over the inputs, and tells the user what became of every record.
import { findZone } from '../dates/zones.js';
import { Importer, type ImportListener } from '../import/importer.js';
import { type Listing, listInputs } from '../import/inputs.js';
import type { ImportOptions } from '../import/target.js';
import { withProgress } from '../progress.js';
import { InputError, type Source } from '../read/source.js';
import { counted, EXIT, grouped, megabytes, print, printable, report, tell } from '../terminal.js';

const { getSystemErrorMap } = process.getBuiltinModule('node:util');

const { setFlagsFromString } = process.getBuiltinModule('node:v8');

const NAMED_SKIPS = 3;

function place(source: Source, line: number | undefined): string {
  return line ? `${source.name}:${line}` : source.name;
}

function cause(error: NodeJS.ErrnoException): string {
  if (error.code?.startsWith('Z_')) return `the gzip data are damaged (${error.message})`;
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}

/** What was passed over on purpose, by reason. */
class Skipped {
  count = 0;
  readonly #reasons = new Map<string, { count: number; first: string[] }>();

  add(place: string, reason: string): void {
    const group = this.#reasons.get(reason) ?? { count: 0, first: [] };
    this.#reasons.set(reason, group);
    if (group.count++ < NAMED_SKIPS) group.first.push(place);
    this.count++;
  }

  lines(): string[] {
    return [...this.#reasons].map(([reason, { count, first }]) => {
      const more = count > first.length ? ` and ${grouped(count - first.length)} more` : '';
      return `Skipped as ${reason}: ${first.join(', ')}${more}`;
    });
  }
}

export async function importFiles(
  directory: string,
  paths: string[],
  options: ImportOptions & { json?: boolean; timeZone?: string },
): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new TypeError('name the files to import, or pipe data in');
  }
  if (options.encoding) new TextDecoder(options.encoding); // Refuses an unknown name before any work.
  const { timeZone } = options;
  const zone = timeZone === undefined ? undefined : findZone(timeZone);
  if (timeZone !== undefined && !zone)
    throw new RangeError(`--time-zone must be an IANA name, like Europe/Oslo, not "${timeZone}"`);
  // The first batch is held whole, from which V8 would learn to allocate all later rows as old
  // objects. Those die young, and collecting them then takes four times as long.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const skipped = new Skipped();
  let listing: Listing;
  try {
    listing = listInputs(paths.length > 0 ? paths : ['-'], (...skip) => skipped.add(...skip));
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException;
    if (path === undefined) throw error;
    tell(`${path}: ${cause(error as Error)}; nothing was imported`);
    process.exitCode = EXIT.input;
    return;
  }

  const { inputs, maildirs } = listing;
  const total = inputs.reduce((sum, input) => sum + (input.bytes ?? Number.NaN), 0);
  let bytesRead = 0;
  let rejected = 0;
  let failedFiles = 0;
  let relabelled = 0;
  const importer = await withProgress('Importing', async (advance) => {
    const listener: ImportListener = {
      warn: (source, line, message) => tell(`${place(source, line)}: warning: ${message}`),
      reject(source, line, message) {
        rejected++;
        tell(`${place(source, line)}: record left out: ${message}`);
      },
      fail(source, error, lastLine) {
        failedFiles++;
        const outcome = lastLine
          ? `nothing after the record on line ${lastLine} was imported`
          : 'nothing was imported from it';
        tell(
          `${place(source, error instanceof InputError ? error.line : undefined)}: ${cause(error)}; ${outcome}`,
        );
      },
      skip: (source, line, reason) => skipped.add(place(source, line), reason),
      advance(bytes) {
        bytesRead += bytes;
        advance(bytesRead, total || undefined, megabytes(bytesRead));
      },
    };
    const running = new Importer(directory, { ...options, zone }, listener);
    try {
      for (const input of inputs) await running.read(input);
      running.flush();
      const isWhole = rejected + failedFiles === 0;
      // An empty input still leaves an index to search.
      const target = isWhole ? running.open() : running.target;
      relabelled = target?.mailWriter.labels.follow(maildirs, isWhole) ?? 0;
    } catch (error) {
      const added = running.target?.tally.added;
      if (added) tell(`the import stopped after adding ${counted(added, 'document')}`);
      throw error;
    }
    return running;
  });

  const { added = 0, replaced = 0, present = 0 } = importer.target?.tally ?? {};
  if (rejected + failedFiles > 0) process.exitCode = EXIT.input;
  importer.target?.index.close();
  const formats = [...importer.formats];
  const remarks = Object.entries({
    replaced,
    'already there': present,
    relabelled,
    skipped: skipped.count,
    'left out': rejected,
  })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `; ${grouped(count)} ${what}`);
  if (failedFiles > 0) remarks.push(`; ${counted(failedFiles, 'file')} failed`);
  report(
    options.json,
    {
      added,
      replaced,
      present,
      relabelled,
      skipped: skipped.count,
      rejected,
      failedFiles,
      formats,
    },
    `Added ${counted(added, 'document')}${formats.length > 0 ? ` (${formats.join(', ')})` : ''}${remarks.join('')}.`,
  );
  if (!options.json) for (const line of skipped.lines()) print(printable(line));
}
