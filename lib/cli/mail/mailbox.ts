// Cuts an mbox, or a file of one mail, into mails. Mails name their own charsets, so they are held
// as Latin-1 strings here: one character for each byte.
import { splitLines } from '../read/lines.js';
import { InputError, type Source } from '../read/source.js';
import { EMLX_LENGTH, HEADER, headersNeeded, MAIL_HEADER } from './envelopes.js';

export interface RawMail {
  line: number;
  /** With `\n` line ends. */
  text: string;
  /** The "From " line before it. */
  envelope?: string;
  /** From the property list that ends an .emlx. */
  appleFlags?: number;
}

/** A "From " line that starts a mail if the right headers follow it. */
interface Candidate {
  line: number;
  /** Its position among the lines held. */
  at: number;
  headersNeeded: number;
}

/** Attachments are not kept, so a mail may be larger than a document. */
const MAX_MAIL_BYTES = 256 * 2 ** 20;

class MailSplitter {
  #lines: string[] = [];
  #length = 0;
  #start: { line: number; envelope?: string } | undefined;
  #opening: string | undefined;
  #candidate: Candidate | undefined;
  #isEmlx = false;

  constructor(private readonly several: boolean) {}

  /** Gives the mail that the line shows to have ended. */
  push(text: string, line: number): RawMail | undefined {
    if (!this.#start && !this.#begin(text, line)) return undefined;
    // An mbox that was converted may have kept its old envelope, quoted, after the new one.
    if (this.#lines.length === 0 && text.startsWith('>From ')) return undefined;
    this.#lines.push(text);
    this.#length += text.length + 1;
    if (this.#length > MAX_MAIL_BYTES)
      throw new InputError(this.#start?.line, 'the mail is larger than 256 MiB');
    return this.several ? this.#follow(text, line) : undefined;
  }

  end(): RawMail | undefined {
    if (!this.#start) return undefined;
    const mail = this.#mailOf(this.#lines);
    return this.#isEmlx ? withoutPropertyList(mail) : mail;
  }

  /** Whether the line is the first of the mail itself. */
  #begin(text: string, line: number): boolean {
    if (text.trim() === '') return false;
    if (text.includes('\r'))
      throw new InputError(line, 'lines end in CR alone; mail needs LF or CRLF');
    this.#isEmlx = !this.several && EMLX_LENGTH.test(text);
    this.#opening = /^>?From (?! *:)/.test(text) ? text : undefined;
    this.#start = { line, envelope: this.#opening };
    if (this.#opening || this.#isEmlx) return false;
    if (HEADER.test(text)) return true;
    throw new InputError(
      line,
      'this is not mail: it begins with neither a header nor a "From " line',
    );
  }

  #follow(text: string, line: number): RawMail | undefined {
    const lines = this.#lines;
    const candidate = this.#candidate;
    if (text.startsWith('From ') && !HEADER.test(text)) {
      const needed = headersNeeded(text, lines.at(-2) === '', this.#opening);
      this.#candidate =
        needed === undefined ? undefined : { line, at: lines.length - 1, headersNeeded: needed };
      return undefined;
    }
    if (!candidate || text.startsWith('>From ')) return undefined;
    const isFolded = /^[ \t]/.test(text) && lines.length > candidate.at + 2;
    if (isFolded) return undefined;
    // Some writers put a blank line after the envelope, as a pasted mail may have too.
    if (text === '' && lines.length === candidate.at + 2 && candidate.headersNeeded === 0) {
      candidate.headersNeeded = 2;
      return undefined;
    }
    if (!HEADER.test(text)) {
      this.#candidate = undefined;
      return undefined;
    }
    if (MAIL_HEADER.test(text)) candidate.headersNeeded--;
    if (candidate.headersNeeded > 0) return undefined;

    const [envelope, ...rest] = lines.splice(candidate.at);
    const mail = this.#mailOf(lines);
    this.#lines = rest.slice(rest.findIndex((each) => HEADER.test(each)));
    this.#length = 0;
    this.#start = { line: candidate.line, envelope };
    this.#candidate = undefined;
    return mail;
  }

  #mailOf(lines: string[]): RawMail {
    const isSpaced = lines[0] === '' && MAIL_HEADER.test(lines[1] ?? '');
    const text = (isSpaced ? lines.slice(1) : lines).join('\n');
    const { line = 1, envelope } = this.#start ?? {};
    return { line, envelope, text: this.several ? text.replace(/^>(>*From )/gm, '$1') : text };
  }
}

function withoutPropertyList(mail: RawMail): RawMail {
  const end = mail.text.lastIndexOf('<?xml');
  const list = mail.text.slice(end);
  if (end === -1 || !list.trimEnd().endsWith('</plist>')) return mail;
  const flags = /<key>flags<\/key>\s*<integer>(\d+)/.exec(list)?.[1];
  return { ...mail, text: mail.text.slice(0, end), appleFlags: flags ? Number(flags) : undefined };
}

async function* latin1(source: Source): AsyncGenerator<string> {
  for await (const chunk of source.bytes()) yield chunk.toString('latin1');
}

/** With `several`, the input is an mbox. */
export async function* splitMails(source: Source, several: boolean): AsyncGenerator<RawMail> {
  const splitter = new MailSplitter(several);
  for await (const run of splitLines(latin1(source))) {
    for (const [offset, ended] of run.lines.entries()) {
      const line = run.first + offset;
      const text = ended.endsWith('\r') ? ended.slice(0, -1) : ended;
      const mail = splitter.push(line === 1 ? text.replace(/^\xef\xbb\xbf/, '') : text, line);
      if (mail) yield mail;
    }
  }
  const last = splitter.end();
  if (last) yield last;
}
