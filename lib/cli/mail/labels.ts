// What one copy of a mail says of its labels: its folder, its flags and the user's tags.
import { basename, dirname, resolve } from 'node:path';
import { folderLabel } from './folders.js';

/** Where a file of mail lies. */
export interface Place {
  folder?: string;
  /** The real path of the directory that was named, if the file is in a Maildir under it. */
  maildir?: string;
  /** The tags for which Dovecot writes the flags a, b, c and so on. */
  letteredTags?: Record<string, string>;
}

export interface Flags {
  labels: string[];
  /** Undefined if the copy does not record it. */
  isRead?: boolean;
  /**
   * A mail program moves a mail by copying it and marking the original, which may stay in its
   * file for long. A `deleted` copy can still be restored; an `expunged` one is never shown again.
   */
  state: 'live' | 'deleted' | 'expunged';
}

type Header = (name: string) => string | undefined;

const MAILDIR_FLAGS = { D: 'draft', F: 'starred', P: 'forwarded', R: 'replied', T: 'trash' };
const MBOX_FLAGS = { A: 'replied', D: 'trash', F: 'starred', T: 'draft' };
const MOZILLA_FLAGS = { replied: 0x2, starred: 0x4, forwarded: 0x1000 };
const MOZILLA_EXPUNGED = 0x8;
/** In X-Mozilla-Status2. */
const MOZILLA_IMAP_DELETED = 0x200000;
const APPLE_FLAGS = { trash: 0x2, replied: 0x4, starred: 0x10, draft: 0x40, forwarded: 0x100 };
/** IMAP keywords with a meaning of their own. The `$label`s are Thunderbird's first five tags. */
const KEYWORDS = new Map([
  ['$label1', 'important'],
  ['$label2', 'Work'],
  ['$label3', 'Personal'],
  ['$label4', 'To Do'],
  ['$label5', 'Later'],
  ['$forwarded', 'forwarded'],
  ['$junk', 'junk'],
]);
/** Keywords that programs set for themselves. */
const INTERNAL_KEYWORD =
  /^\$?(?:no[nt]junk|mdnsent|junkrecorded|has(?:no)?attachment|mailflagbit\d)$/i;

/** The labels that a Maildir's file names decide. */
export const MAILDIR_FLAG_LABELS = [...Object.values(MAILDIR_FLAGS), 'unread'];

export function keywordLabels(keywords: string[]): string[] {
  return keywords
    .filter((keyword) => keyword !== '' && !INTERNAL_KEYWORD.test(keyword))
    .map((keyword) => KEYWORDS.get(keyword.toLowerCase()) ?? folderLabel(keyword));
}

/** The flags in the name of a Maildir's file. */
export function maildirFlags(path: string): string | undefined {
  return /[:;!]2,([A-Za-z]*)$/.exec(path)?.[1];
}

function lettered(flags: string, meanings: Record<string, string>): string[] {
  return [...flags].flatMap((flag) => meanings[flag] ?? []);
}

function bitsSet(bits: number, meanings: Record<string, number>): string[] {
  return Object.entries(meanings).flatMap(([label, bit]) => (bits & bit ? label : []));
}

function commaSeparated(list: string): string[] {
  return (list.match(/\s*"[^"]*"|[^,]+/g) ?? []).map((name) => name.trim().replace(/^"|"$/g, ''));
}

function tagsOf(header: Header): string[] {
  const gmail = commaSeparated(header('x-gmail-labels') ?? '').filter((name) => name !== 'Opened');
  const keywords = ['x-keywords', 'x-mozilla-keys', 'x-label'].flatMap((name) => {
    const list = header(name) ?? '';
    return list.includes(',') || name === 'x-label' ? commaSeparated(list) : list.split(/\s+/);
  });
  return keywordLabels([...gmail, ...keywords]);
}

function flagged(labels: string[], isRead: boolean | undefined): Flags {
  return {
    labels: isRead === false ? [...labels, 'unread'] : labels,
    isRead,
    state: labels.includes('trash') ? 'deleted' : 'live',
  };
}

function headerFlags(header: Header): Flags {
  const mozilla = Number.parseInt(header('x-mozilla-status') ?? '', 16);
  if (Number.isNaN(mozilla))
    return flagged(lettered(header('x-status') ?? '', MBOX_FLAGS), header('status')?.includes('R'));
  const labels = bitsSet(mozilla, MOZILLA_FLAGS);
  if (Number.parseInt(header('x-mozilla-status2') ?? '', 16) & MOZILLA_IMAP_DELETED)
    labels.push('trash');
  const flags = flagged(labels, (mozilla & 1) !== 0);
  // An earlier import may have taken the copy for one in the trash.
  return mozilla & MOZILLA_EXPUNGED
    ? { labels: [...flags.labels, 'trash'], state: 'expunged' }
    : flags;
}

/** `header` gives a header's decoded value. A mail that records no flags gets none. */
export function flagsOf(path: string, place: Place, header: Header, appleFlags?: number): Flags {
  let tags = tagsOf(header);
  let flags: Flags;
  const letters = maildirFlags(path);
  // Thunderbird keeps files in cur/ too, but their flags in their headers.
  const isInMaildir =
    /^(?:cur|new)$/.test(basename(dirname(resolve(path)))) && !header('x-mozilla-status');
  if (letters !== undefined || isInMaildir) {
    flags = flagged(lettered(letters ?? '', MAILDIR_FLAGS), letters?.includes('S') ?? false);
    const named = lettered(letters ?? '', place.letteredTags ?? {});
    tags = [...tags.filter((tag) => tag !== 'unread' && tag !== 'starred'), ...named];
  } else if (appleFlags !== undefined) {
    flags = flagged(bitsSet(appleFlags, APPLE_FLAGS), (appleFlags & 1) !== 0);
  } else {
    flags = header('x-gmail-labels') === undefined ? headerFlags(header) : flagged([], undefined);
  }
  return { ...flags, labels: [...(place.folder ? [place.folder] : []), ...flags.labels, ...tags] };
}
