// Recognises the directories in which mail programs keep mail, and their own files there.

/** Files by which Thunderbird, Apple Mail, Evolution, Dovecot and MH show a directory to be theirs. */
const STORE_SIGN =
  /\.(?:msf|cmeta|ev-summary|ibex\.index)$|^(?:msgFilterRules\.dat|popstate\.dat|virtualFolders\.dat|ImapMail|table_of_contents|MailData|dovecot[-.](?:uid|index|mailbox|keywords).*|\.mh_sequences)$/;
const OTHER_OWN_FILE = /^(?:(?:filter|junk)log\.html|maildirfolder|courierimap\w+)$/;
/** No mail program keeps its settings in these. */
const DATA_FILE = /\.(?:csv|tsv|jsonl|ndjson)(?:\.gz)?$/i;

/** Apple Mail's folders are directories with these endings. */
export const BUNDLE = /\.(?:imap)?mbox$/;

export function isStore(names: string[]): boolean {
  return names.some((name) => STORE_SIGN.test(name));
}

/** Whether a file of this name is a mail program's own, unless it turns out to hold mail. */
export function isOwnFile(name: string, isInStore: boolean): boolean {
  return isInStore ? !DATA_FILE.test(name) : STORE_SIGN.test(name) || OTHER_OWN_FILE.test(name);
}
