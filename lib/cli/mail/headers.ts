// A mail's headers, as written and as text.
import type { Headers } from '@zone-eu/mailsplit';
import libmime from 'libmime';
import { type EmailAddress, parseAddressHeader } from 'mailparser';

/** Well inside the limit for a key, and past any real Message-ID. */
const MAX_ID_LENGTH = 900;
const MAX_REFERENCES = 100;
/** Mailman's archives write `ann at example.org (Ann)`. */
const SPELT_OUT_ADDRESS = /^([^\s@]+) at ([\w-]+(?:\.[\w-]+)+)(?= \(|$)/;

/** The ids in angle brackets; old mailers put prose around them, and some leave the brackets out. */
function messageIds(header = ''): string[] {
  const ids = header.match(/(?<=<)[^<>]+(?=>)/g) ?? header.match(/^[^\s<>]+$/) ?? [];
  return ids.map((id) => id.replaceAll(' ', '').slice(0, MAX_ID_LENGTH)).filter(Boolean);
}

/** A group stands as its name, followed by its members. */
function flattened(entry: EmailAddress): EmailAddress[] {
  return [entry, ...(entry.group ?? []).flatMap(flattened)];
}

export function spell({ name, address }: EmailAddress): string {
  return name && address ? `${name} <${address}>` : name || address || '';
}

export class MailHeaders {
  readonly #lines: { key: string; line: string }[];

  constructor(headers: Headers) {
    this.#lines = headers.getList();
  }

  /** With one character for each byte. Mails' keys are made of these, so the form must not change. */
  raw(name: string): string[] {
    return this.#named(name).map((line) =>
      line
        .slice(line.indexOf(':') + 1)
        .replace(/\s+/g, ' ')
        .trim(),
    );
  }

  text(name: string): string | undefined {
    const [value] = this.#unfolded(name);
    return value && libmime.decodeWords(value);
  }

  /** A mail has one From, but may have several To, Cc and Bcc. */
  addresses(name: string): EmailAddress[] {
    const values = this.#unfolded(name)
      .slice(0, name === 'from' ? 1 : undefined)
      .map((value) => value.replace(SPELT_OUT_ADDRESS, '$1@$2'));
    return values.flatMap((value) => {
      const entries = parseAddressHeader(value).value.flatMap(flattened).filter(spell);
      // The parser drops a comment that stands beside no address, and it may be the only name.
      const losesName = value.includes('(') && !entries.some(({ address }) => address);
      return losesName ? { name: libmime.decodeWords(value) } : entries;
    });
  }

  id(name: string): string | undefined {
    return messageIds(this.raw(name)[0])[0];
  }

  /** The mails that this one follows. Of very many, the first and the latest. */
  references(): string[] {
    const cited = messageIds(this.raw('references').join(' '));
    const references = [...new Set([...cited, ...[this.id('in-reply-to') ?? []].flat()])];
    references.splice(1, Math.max(0, references.length - MAX_REFERENCES));
    return references;
  }

  /** The first line among the headers that is not one. */
  stray(): string | undefined {
    return this.#lines.find(({ line }) => !/^(?:[!-9;-~]+[ \t]*:|>From )/.test(line))?.line;
  }

  #named(name: string): string[] {
    return this.#lines.flatMap(({ key, line }) => (key === name ? line : []));
  }

  #unfolded(name: string): string[] {
    return this.#named(name).map((line) =>
      Buffer.from(libmime.decodeHeader(line).value, 'latin1').toString().trim(),
    );
  }
}
