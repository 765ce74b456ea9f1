// stats, verify, compact and backup.
import { Index, type TaskOptions } from '../../index.js';
import { withProgress } from '../progress.js';
import { counted, megabytes, print, printAll, printable, report, toJson } from '../terminal.js';

interface Options {
  json?: boolean;
}

/** Ctrl-C stops the work in order, so that it leaves no half-written files. */
function run(title: string, work: (options: TaskOptions) => Promise<unknown>): Promise<unknown> {
  const controller = new AbortController();
  process.once('SIGINT', () => controller.abort());
  return withProgress(title, (advance) =>
    work({ signal: controller.signal, onProgress: ({ done, total }) => advance(done, total) }),
  );
}

function table(rows: [string, unknown][], indent = ''): string[] {
  const width = rows.reduce((widest, [name]) => Math.max(widest, Math.min(name.length, 40)), 0);
  return rows.map(([name, value]) => printable(`${indent}${name.padEnd(width)}  ${value}`));
}

export function stats(directory: string, { json }: Options): void {
  const index = Index.open(directory, { readOnly: true, mustExist: true });
  const [all, labels] = index.snapshot(() => [index.stats(), index.labelCounts()] as const);
  if (json) {
    print(toJson({ ...all, labels: Object.fromEntries(labels) }));
    return;
  }
  const { fields, backgroundError, ...figures } = all;
  const section = (title: string, rows: [string, unknown][]): string[] =>
    rows.length > 0 ? ['', title, ...table(rows, '  ')] : [];
  printAll([
    ...table(Object.entries({ ...figures, bytes: `${all.bytes} (${megabytes(all.bytes)})` })),
    ...section(
      'backgroundError',
      Object.entries(
        backgroundError ? { ...backgroundError, time: backgroundError.time.toISOString() } : {},
      ),
    ),
    ...section('fields', Object.entries(fields)),
    ...section('labels', [...labels]),
  ]);
}

export async function verify(directory: string, { json }: Options): Promise<void> {
  const index = Index.open(directory, { readOnly: true, mustExist: true });
  await run('Verifying', (options) => index.verify(options));
  report(
    json,
    { ok: true, documents: index.size },
    `No damage found in ${counted(index.size, 'document')}.`,
  );
}

export async function compact(directory: string, { json }: Options): Promise<void> {
  const index = Index.open(directory, { mustExist: true });
  const bytesBefore = index.stats().bytes;
  await run('Compacting', (options) => index.compact(options));
  const { bytes } = index.stats();
  index.close();
  report(
    json,
    { bytesBefore, bytes },
    `Compacted ${megabytes(bytesBefore)} to ${megabytes(bytes)}.`,
  );
}

export async function backup(
  directory: string,
  destination: string,
  { json }: Options,
): Promise<void> {
  const index = Index.open(directory, { readOnly: true, mustExist: true });
  await run('Copying', (options) => index.backup(destination, options));
  report(json, { path: destination }, `Backed up to ${destination}.`);
}
