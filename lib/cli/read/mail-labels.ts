// A mail's labels, from its folder, its flags and Gmail's header.
import { basename, dirname, resolve } from 'node:path';

/** Folders that every mail program has get one spelling. Others keep the user's. */
const COMMON_FOLDER =
  /^(?:inbox|sent|drafts?|trash|spam|junk|archived?|starred|important|unread)$/i;
const MAILDIR_FLAGS = { D: 'draft', F: 'starred', P: 'forwarded', R: 'replied', T: 'trash' };
const MBOX_FLAGS = { A: 'replied', D: 'trash', F: 'starred', T: 'draft' };
const MOZILLA_FLAGS = { replied: 0x2, starred: 0x4, trash: 0x8, forwarded: 0x1000 };

export function folderLabel(name: string): string {
  return COMMON_FOLDER.test(name) ? name.toLowerCase() : name.normalize('NFC');
}

/** IMAP servers write folder names in modified UTF-7. */
export function decodeFolderName(name: string): string {
  return name.replace(/&([A-Za-z0-9+,]*)-/g, (whole, digits: string) => {
    const bytes = Buffer.from(digits.replaceAll(',', '/'), 'base64');
    if (digits === '') return '&';
    return bytes.length > 0 && bytes.length % 2 === 0 ? bytes.swap16().toString('utf16le') : whole;
  });
}

function lettered(flags: string, meanings: Record<string, string>): string[] {
  return [...flags].flatMap((flag) => meanings[flag] ?? []);
}

/** `header` gives a header's decoded value. A mail that records no flags gets none. */
export function flagLabels(path: string, header: (name: string) => string | undefined): string[] {
  const gmail = header('x-gmail-labels');
  if (gmail !== undefined) {
    const names = gmail.match(/\s*"[^"]*"|[^,]+/g) ?? [];
    return names
      .map((name) => folderLabel(name.trim().replace(/^"|"$/g, '')))
      .filter((name) => name !== '' && name !== 'Opened');
  }
  const maildir = /[:;!]2,([A-Za-z]*)$/.exec(path)?.[1];
  if (maildir !== undefined || /^(?:cur|new)$/.test(basename(dirname(resolve(path))))) {
    return [
      ...lettered(maildir ?? '', MAILDIR_FLAGS),
      ...(maildir?.includes('S') ? [] : ['unread']),
    ];
  }
  const mozilla = Number.parseInt(header('x-mozilla-status') ?? '', 16);
  if (!Number.isNaN(mozilla)) {
    const set = Object.entries(MOZILLA_FLAGS).flatMap(([label, bit]) =>
      mozilla & bit ? label : [],
    );
    return mozilla & 1 ? set : [...set, 'unread'];
  }
  const status = header('status');
  const unread = status !== undefined && !status.includes('R');
  return [...lettered(header('x-status') ?? '', MBOX_FLAGS), ...(unread ? ['unread'] : [])];
}
