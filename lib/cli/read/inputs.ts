// Expands the paths on the command line into files, walking directories and Maildirs.
import { basename, join, resolve } from 'node:path';
import { Index } from '../../index.js';
import type { Format } from './formats.js';
import { decodeFolderName, folderLabel } from './mail-labels.js';

const { readdirSync, realpathSync, statSync } = process.getBuiltinModule('node:fs');

export interface Input {
  path: string;
  /** Unknown for a pipe. */
  bytes: number | undefined;
  /** The mail folder that the file lies in. */
  folder?: string;
  format?: Format;
}

const MAILDIR_PARTS = ['cur', 'new', 'tmp'];
/** Thunderbird's and Apple Mail's own indexes, which lie beside each mbox. */
const MAIL_INDEX = /\.msf$|^table_of_contents$/;

function* walk(directory: string, folders: string[], seen: Set<string>): Generator<Input> {
  const real = realpathSync(directory);
  if (seen.has(real) || Index.exists(directory)) return;
  seen.add(real);
  const names = readdirSync(directory).sort();
  const isMaildir = names.includes('cur') || (names.includes('new') && names.includes('tmp'));
  const folder = folders.map(folderLabel).join('/');

  for (const name of names) {
    const path = join(directory, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (isMaildir && MAILDIR_PARTS.includes(name)) {
      if (name !== 'tmp') yield* maildirPart(path, folder || topFolder(directory, names));
    } else if (stats?.isDirectory()) {
      // Maildir++ keeps the folder Trips/Rome as .Trips.Rome in the inbox.
      if (isMaildir)
        yield* walk(
          path,
          [
            ...folders,
            ...decodeFolderName(name)
              .split(name.startsWith('.') ? '.' : '/')
              .filter(Boolean),
          ],
          seen,
        );
      else if (!name.startsWith('.'))
        yield* walk(path, [...folders, name.replace(/\.(?:sbd|mbox)$/, '')], seen);
    } else if (
      !isMaildir &&
      !name.startsWith('.') &&
      !MAIL_INDEX.test(name) &&
      (stats?.isFile() ?? true)
    ) {
      yield { path, bytes: stats?.size ?? 0, folder };
    }
  }
}

/** The Maildir that was named is the inbox, unless its name says which folder it is. */
function topFolder(directory: string, names: string[]): string {
  const name = basename(resolve(directory));
  if (
    /^\.?(?:mail(?:dir)?)$/i.test(name) ||
    names.some((child) => /^\.[A-Z]/.test(child) && statSync(join(directory, child)).isDirectory())
  )
    return 'inbox';
  const parts = name.startsWith('.') ? name.slice(1).split('.') : [name];
  return parts.map((part) => folderLabel(decodeFolderName(part))).join('/');
}

function* maildirPart(directory: string, folder: string): Generator<Input> {
  for (const name of readdirSync(directory).sort()) {
    const path = join(directory, name);
    const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (!name.startsWith('.')) yield { path, bytes, folder, format: 'eml' };
  }
}

/** Throws, before anything is imported, if a path is missing. */
export function listInputs(paths: string[]): Input[] {
  return paths.flatMap((path): Input[] => {
    if (path === '-') return [{ path, bytes: undefined }];
    const stats = statSync(path);
    if (stats.isDirectory()) return [...walk(path, [], new Set())];
    return [{ path, bytes: stats.isFile() ? stats.size : undefined }];
  });
}
