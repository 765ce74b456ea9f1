// Expands the paths on the command line into files, walking directories and mail folders.
import { basename, join, resolve } from 'node:path';
import { Index } from '../../index.js';
import { oldestFirst } from '../log/rotation.js';
import { decodeFolderName, folderLabel } from '../mail/folders.js';
import { keywordLabels, type Place } from '../mail/labels.js';
import { BUNDLE, isOwnFile, isStore } from '../mail/stores.js';

const { readdirSync, readFileSync, realpathSync, statSync } = process.getBuiltinModule('node:fs');

export interface Input extends Place {
  path: string;
  /** Unknown for a pipe. */
  bytes: number | undefined;
  /** `mail`: it is one mail. `store`: it is in a mail program's folder, and skipped unless it is mail. */
  role?: 'mail' | 'store';
}

/** The labels that a Maildir decides, beside those of its flags. */
export interface MaildirLabels {
  folders: Set<string>;
  tags: Set<string>;
}

export interface Listing {
  inputs: Input[];
  /** By `Place.maildir`. */
  maildirs: Map<string, MaildirLabels>;
}

export type Skip = (path: string, reason: string) => void;

/** Where the walk is, and what it has learnt of the directories above. */
interface Position {
  directory: string;
  folders: string[];
  isInMaildir: boolean;
  isInStore: boolean;
  /** Under Work.mbox, Apple Mail has directories such as Data/1/Messages that are not folders. */
  isInBundle: boolean;
}

/** Hidden directories that other programs keep in a Maildir. */
const NOT_A_FOLDER = /^\.(?:git|notmuch|imap)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

function isDirectory(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The Maildir that was named is the inbox, unless its name says which folder it is. */
function topFolder(directory: string, names: string[]): string {
  const name = basename(resolve(directory));
  if (
    /^\.?(?:mail(?:dir)?)$/i.test(name) ||
    names.some((child) => /^\.[A-Z]/.test(child) && isDirectory(join(directory, child)))
  )
    return 'inbox';
  const parts = name.startsWith('.') ? name.slice(1).split('.') : [name];
  return parts.map((part) => folderLabel(decodeFolderName(part))).join('/');
}

/** Dovecot lists a folder's tags as `0 Work`, where 0 stands for the flag a. */
function letteredTags(directory: string, names: string[]): Record<string, string> {
  if (!names.includes('dovecot-keywords')) return {};
  const lines = readFileSync(join(directory, 'dovecot-keywords'), 'utf8').matchAll(/^(\d+) (.+)/gm);
  return Object.fromEntries(
    [...lines].flatMap(([, number, keyword = '']) =>
      keywordLabels([keyword]).map((tag) => [String.fromCharCode(97 + Number(number)), tag]),
    ),
  );
}

/** The walk of one directory that was named. */
class Walk {
  readonly labels: MaildirLabels = { folders: new Set(), tags: new Set() };
  readonly #seen = new Set<string>();

  constructor(
    /** Its real path. */
    readonly root: string,
    private readonly skip: Skip,
  ) {}

  *files(position: Position): Generator<Input> {
    const { directory, folders } = position;
    const real = realpathSync(directory);
    if (this.#seen.has(real)) return this.skip(directory, 'walked already');
    if (Index.exists(directory)) return this.skip(directory, 'an index');
    this.#seen.add(real);
    const names = readdirSync(directory).sort();
    const has = (name: string): boolean =>
      names.includes(name) && isDirectory(join(directory, name));
    const isMaildir = has('cur') || (has('new') && has('tmp'));
    const isInMaildir = isMaildir || position.isInMaildir;
    const isInStore = isInMaildir || position.isInStore || isStore(names);

    const folder =
      folders.map(folderLabel).join('/') || (isMaildir ? topFolder(directory, names) : '');
    const place: Place = { folder };
    if (isInMaildir) {
      place.maildir = this.root;
      place.letteredTags = letteredTags(directory, names);
      this.labels.folders.add(folder);
      for (const tag of Object.values(place.letteredTags)) this.labels.tags.add(tag);
    }
    for (const name of names) {
      const path = join(directory, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (isMaildir && /^(?:cur|new|tmp)$/.test(name) && stats?.isDirectory()) {
        yield* this.#maildirPart(path, place, name === 'tmp');
      } else if (
        name.startsWith('.') &&
        !(isMaildir && stats?.isDirectory() && !NOT_A_FOLDER.test(name))
      ) {
        this.skip(path, 'hidden');
      } else if (stats?.isDirectory()) {
        yield* this.files(descend({ ...position, isInMaildir, isInStore }, name, isMaildir));
      } else if (stats?.isFile() ?? true) {
        // Apple Mail keeps attachments, of any kind, as files beside the mail.
        const isOwn = position.isInBundle || isOwnFile(name, isInStore);
        yield { path, bytes: stats?.size ?? 0, ...place, role: isOwn ? 'store' : undefined };
      } else {
        this.skip(path, 'not a file');
      }
    }
  }

  *#maildirPart(directory: string, place: Place, isUnfinished: boolean): Generator<Input> {
    for (const name of readdirSync(directory).sort()) {
      const path = join(directory, name);
      const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      if (isUnfinished) this.skip(path, 'still being delivered');
      else if (name.startsWith('.')) this.skip(path, 'hidden');
      else yield { path, bytes, ...place, role: 'mail' };
    }
  }
}

function descend(parent: Position, name: string, isMaildir: boolean): Position {
  const isBundle = BUNDLE.test(name);
  let added = [name.replace(/\.sbd$/, '').replace(BUNDLE, '')];
  // Maildir++ keeps the folder Trips/Rome as .Trips.Rome in the inbox.
  if (isMaildir)
    added = decodeFolderName(name)
      .split(name.startsWith('.') ? '.' : '/')
      .filter(Boolean);
  else if (!isBundle && (parent.isInBundle || (parent.isInStore && UUID.test(name)))) added = [];
  return {
    ...parent,
    directory: join(parent.directory, name),
    folders: [...parent.folders, ...added],
    isInStore: parent.isInStore || isBundle,
    isInBundle: parent.isInBundle || isBundle,
  };
}

function top(directory: string): Position {
  const name = basename(resolve(directory));
  const isBundle = BUNDLE.test(name);
  const folders = isBundle ? [name.replace(BUNDLE, '')] : [];
  return { directory, folders, isInMaildir: false, isInStore: isBundle, isInBundle: isBundle };
}

/** Throws, before anything is imported, if a path is missing. */
export function listInputs(paths: string[], skip: Skip): Listing {
  const maildirs: Listing['maildirs'] = new Map();
  const inputs = paths.flatMap((path): Input[] => {
    if (path === '-') return [{ path, bytes: undefined }];
    const stats = statSync(path);
    // A shell's wildcard names a mail program's own files too.
    const role = isOwnFile(basename(path), false) ? 'store' : undefined;
    if (!stats.isDirectory())
      return [{ path, bytes: stats.isFile() ? stats.size : undefined, role }];
    const walk = new Walk(realpathSync(path), skip);
    const files = [...walk.files(top(path))];
    if (walk.labels.folders.size > 0) maildirs.set(walk.root, walk.labels);
    return files;
  });
  return { inputs: oldestFirst(inputs), maildirs };
}
