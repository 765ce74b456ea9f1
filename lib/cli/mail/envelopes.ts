// Tells where a mail begins: in the head of a file, and at the "From " lines of an mbox. Many
// writers leave "From " unquoted in bodies, so the word alone proves nothing.

export const HEADER = /^[!-9;-~]+[ \t]*:/;
export const MAIL_HEADER =
  /^(?:from|to|cc|subject|date|message-id|received|return-path|delivered-to|mime-version|content-type):/i;
/** Apple Mail's .emlx begins with the length of its mail. */
export const EMLX_LENGTH = /^\d+ *$/;

const CTIME_ENVELOPE =
  /^From .*\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d+ +\d\d?:\d\d/;
const SENDER = /^From(?: +(?:\S+@\S+|MAILER-DAEMON|-)(?: |$)| +$)/;
const BARE_ENVELOPE = /^From (?:\S+@\S+|MAILER-DAEMON|-)? *$/;
const ANY_ENVELOPE = /^From (?:\S+ *$|\S.*(?:\d:\d\d|\d{4}))/;
const GIT_PATCH = /^From [\da-f]{40,64} Mon Sep 17 00:00:00 2001$/;

/**
 * How many of mail's usual headers must follow the line for it to be an envelope; with 0, any
 * header will do. Undefined if it is part of a body. `opening` is the envelope of the mbox's first
 * mail: a patch starts a mail in git's own mboxes, and is pasted text in any other.
 */
export function headersNeeded(line: string, afterBlank: boolean, opening = ''): number | undefined {
  if (GIT_PATCH.test(line)) return GIT_PATCH.test(opening) ? 0 : undefined;
  if (CTIME_ENVELOPE.test(line) || (afterBlank && BARE_ENVELOPE.test(line))) return 0;
  if (line.trimEnd().endsWith(':')) return undefined;
  const isLikely = BARE_ENVELOPE.test(line) || ANY_ENVELOPE.test(line);
  return isLikely && (afterBlank || SENDER.test(line)) ? 2 : undefined;
}

/** Whether the head of a file is that of an mbox, of one mail, or of neither. */
export function mailFormatOf(head: string): 'mbox' | 'eml' | undefined {
  if (/^From .*\n(?:>From .*\n)*[!-9;-~]+:/.test(head)) return 'mbox';
  const lines = (head.split('\n\n', 1)[0] as string).split('\n');
  const [first = ''] = lines.slice(EMLX_LENGTH.test(lines[0] as string) ? 1 : 0);
  if (!/^(?:[A-Za-z][\w-]*:|>From )/.test(first)) return undefined;
  return lines.filter((line) => MAIL_HEADER.test(line)).length > 1 ? 'eml' : undefined;
}
