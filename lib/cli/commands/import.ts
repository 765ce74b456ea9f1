// import: runs the importer over the inputs, and tells the user what became of every record.
import { Index } from '../../index.js';
import { Importer, type ImportListener } from '../import/importer.js';
import type { ImportOptions } from '../import/target.js';
import { withProgress } from '../progress.js';
import { type Input, listInputs } from '../read/inputs.js';
import { InputError, type Source } from '../read/source.js';
import { counted, EXIT, grouped, megabytes, report, tell } from '../terminal.js';

const { getSystemErrorMap } = process.getBuiltinModule('node:util');

function place(source: Source, line: number | undefined): string {
  return line ? `${source.name}:${line}` : source.name;
}

function cause(error: NodeJS.ErrnoException): string {
  if (error.code?.startsWith('Z_')) return `the gzip data are damaged (${error.message})`;
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
}

export async function importFiles(
  directory: string,
  paths: string[],
  options: ImportOptions & { json?: boolean },
): Promise<void> {
  if (paths.length === 0 && process.stdin.isTTY) {
    throw new TypeError('name the files to import, or pipe data in');
  }
  if (options.encoding) new TextDecoder(options.encoding); // Refuses an unknown name before any work.
  let inputs: Input[];
  try {
    inputs = listInputs(paths.length > 0 ? paths : ['-']);
  } catch (error) {
    const { path } = error as NodeJS.ErrnoException;
    if (path === undefined) throw error;
    tell(`${path}: ${cause(error as Error)}; nothing was imported`);
    process.exitCode = EXIT.input;
    return;
  }

  const total = inputs.reduce((sum, input) => sum + (input.bytes ?? Number.NaN), 0);
  let bytesRead = 0;
  let rejected = 0;
  let failedFiles = 0;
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
      advance(bytes) {
        bytesRead += bytes;
        advance(bytesRead, total || undefined, megabytes(bytesRead));
      },
    };
    const running = new Importer(directory, options, listener);
    try {
      for (const input of inputs) await running.read(input);
      running.flush();
    } catch (error) {
      const added = running.target?.writer.added;
      if (added) tell(`the import stopped after adding ${counted(added, 'document')}`);
      throw error;
    }
    return running;
  });

  const { added = 0, replaced = 0, present = 0, index } = importer.target?.writer ?? {};
  if (rejected + failedFiles > 0) process.exitCode = EXIT.input;
  // An empty input still leaves an index to search.
  (index ?? (process.exitCode ? undefined : Index.open(directory)))?.close();
  const formats = [...importer.formats];
  const remarks = Object.entries({ replaced, 'already there': present, 'left out': rejected })
    .filter(([, count]) => count > 0)
    .map(([what, count]) => `; ${grouped(count)} ${what}`);
  if (failedFiles > 0) remarks.push(`; ${counted(failedFiles, 'file')} failed`);
  report(
    options.json,
    { added, replaced, present, rejected, failedFiles, formats },
    `Added ${counted(added, 'document')}${formats.length > 0 ? ` (${formats.join(', ')})` : ''}${remarks.join('')}.`,
  );
}
