// Cuts an mbox, or a file of one mail, into mails. Mails name their own charsets, so they are held
// as Latin-1 strings here: one character for each byte.
import { splitLines } from './lines.js';
import { InputError, type Source } from './source.js';

export interface RawMail {
  line: number;
  /** With `\n` line ends. */
  text: string;
  /** The "From " line before it. */
  envelope?: string;
}

/** Attachments are not kept, so a mail may be larger than a document. */
const MAX_MAIL_BYTES = 256 * 2 ** 20;
const HEADER = /^[!-9;-~]+[ \t]*:/;
const DATED_ENVELOPE =
  /^From .*\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d+ +\d\d?:\d\d/;
const BARE_ENVELOPE = /^From (?:\S+@\S+|MAILER-DAEMON|-)? *$/;

async function* latin1(source: Source): AsyncGenerator<string> {
  for await (const chunk of source.bytes()) yield chunk.toString('latin1');
}

/**
 * With `several`, a mail ends before a "From " line that has an envelope's form and a header after
 * it. Many writers leave "From " unquoted in bodies, so the word alone proves nothing.
 */
export async function* splitMails(source: Source, several: boolean): AsyncGenerator<RawMail> {
  let lines: string[] = [];
  let length = 0;
  let mail: Omit<RawMail, 'text'> | undefined;
  const endsWithEnvelope = (): boolean => {
    const last = lines.at(-1) ?? '';
    if (!last.startsWith('From ')) return false;
    return DATED_ENVELOPE.test(last) || (BARE_ENVELOPE.test(last) && lines.at(-2) === '');
  };
  const finish = (start: Omit<RawMail, 'text'>): RawMail => {
    const text = lines.join('\n');
    lines = [];
    length = 0;
    return { ...start, text: several ? text.replace(/^>(>*From )/gm, '$1') : text };
  };

  for await (const run of splitLines(latin1(source))) {
    for (const [offset, ended] of run.lines.entries()) {
      const line = run.first + offset;
      let text = ended.endsWith('\r') ? ended.slice(0, -1) : ended;
      if (line === 1) text = text.replace(/^\xef\xbb\xbf/, '');
      if (!mail) {
        if (text.trim() === '') continue;
        if (text.includes('\r'))
          throw new InputError(line, 'lines end in CR alone; mail needs LF or CRLF');
        mail = /^From (?! *:)/.test(text) ? { line, envelope: text } : { line };
        if (mail.envelope) continue;
        if (!HEADER.test(text))
          throw new InputError(
            line,
            'this is not mail: it begins with neither a header nor a "From " line',
          );
      } else if (several && endsWithEnvelope() && HEADER.test(text)) {
        const envelope = lines.pop();
        yield finish(mail);
        mail = { line: line - 1, envelope };
      }
      lines.push(text);
      length += text.length + 1;
      if (length > MAX_MAIL_BYTES)
        throw new InputError(mail.line, 'the mail is larger than 256 MiB');
    }
  }
  if (mail) yield finish(mail);
}
