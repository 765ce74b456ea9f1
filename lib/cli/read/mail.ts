// Turns each mail into a record whose key is the same wherever and however the mail was saved.
import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { compile } from 'html-to-text';
import libmime from 'libmime';
import { type AddressObject, type EmailAddress, type ParsedMail, simpleParser } from 'mailparser';
import { flagLabels } from './mail-labels.js';
import { type RawMail, splitMails } from './mailbox.js';
import type { Fields, Row, Source } from './source.js';

/** Well inside the limit for a key, and past any real Message-ID. */
const MAX_ID_LENGTH = 900;
const MAX_REFERENCES = 100;
const IDENTIFYING_HEADERS = ['from', 'to', 'cc', 'subject', 'date'];

const htmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 1000 },
  formatters: { alt: (image, _walk, builder) => builder.addInline(` ${image.attribs.alt ?? ''} `) },
  selectors: [
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'img', format: 'alt' },
    // As inline elements, neighbouring cells would join their words.
    ...['td', 'th', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({
      selector,
      format: 'block',
    })),
  ],
});

function rawHeaders(mail: ParsedMail, name: string): string[] {
  return mail.headerLines
    .filter(({ key }) => key === name)
    .map(({ line }) =>
      line
        .slice(line.indexOf(':') + 1)
        .replace(/\s+/g, ' ')
        .trim(),
    );
}

function addresses(header: AddressObject | AddressObject[] | undefined): string[] {
  const spell = ({ name, address, group }: EmailAddress): string[] =>
    group?.length
      ? group.flatMap(spell)
      : [name && address ? `${name} <${address}>` : name || address || ''];
  return [header ?? []]
    .flat()
    .flatMap(({ value }) => value.flatMap(spell))
    .filter(Boolean);
}

/** The ids in angle brackets; old mailers put prose around them, and some leave the brackets out. */
function messageIds(header = ''): string[] {
  const ids = header.match(/(?<=<)[^<>]+(?=>)/g) ?? header.match(/^[^\s<>]+$/) ?? [];
  return ids.map((id) => id.replaceAll(' ', '').slice(0, MAX_ID_LENGTH)).filter(Boolean);
}

/** Without a zone a time is UTC, not this machine's. Years before e-mail or yet to come are mistakes. */
function readDate(text = ''): Date | undefined {
  const bare = text.replace(/\(.*?\)/g, '').trim();
  if (!/\d:\d\d|\b\d{4}\b/.test(bare)) return undefined;
  const zoned = /:\d\d(?:\.\d+)? ?(?:[AP]M )?(?:[-+]\d|Z$|UTC?\b|GMT|[ECMP][SD]T)/i.test(bare);
  const time = Date.parse(zoned ? bare : /\dT\d/.test(bare) ? `${bare}Z` : `${bare} +0000`);
  return time >= Date.UTC(1971, 0) && time < Date.now() + 366 * 86_400_000
    ? new Date(time)
    : undefined;
}

/** mailparser gives the present time for a date that it cannot read, so the raw headers are used. */
function dateFields(source: Source, raw: RawMail, mail: ParsedMail): Fields {
  const [written] = rawHeaders(mail, 'date');
  const date = readDate(written);
  if (date) return { date };
  const delivered = [
    ...rawHeaders(mail, 'received').map((hop) => hop.slice(hop.lastIndexOf(';') + 1)),
    raw.envelope?.replace(/^From \S*/, ''),
  ]
    .map(readDate)
    .find(Boolean);
  if (written) {
    const outcome = delivered ? 'the time of delivery is used' : 'the mail has no date';
    source.warn(
      raw.line,
      `"${written}" is not a possible date; ${outcome}, and the header is kept in date.text`,
    );
  }
  return { date: delivered, 'date.text': written };
}

function rawBody({ text }: RawMail): string {
  const blank = text.indexOf('\n\n');
  return blank === -1 ? '' : text.slice(blank);
}

/** Covers what the sender wrote, and not what delivery, flags or a mailbox's quoting change. */
function digest(raw: RawMail, mail: ParsedMail): string {
  const body = rawBody(raw)
    .replace(/^>+From /gm, 'From ')
    .replace(/(?<![ \t])[ \t]+$/gm, '');
  return createHash('sha256')
    .update(JSON.stringify(IDENTIFYING_HEADERS.map((name) => rawHeaders(mail, name))))
    .update(body.trim(), 'latin1')
    .digest('hex')
    .slice(0, 16);
}

/** By the decoder that mailparser uses, which knows the names that mail gives charsets. */
function decode(bytes: Buffer, charset: string): string {
  return libmime.decodeWord(charset, 'B', bytes.toString('base64'));
}

/** mailparser reads headers as UTF-8, but old mail has them in the charset of its body. */
function withUtf8Headers(text: string, undeclared: string): Buffer {
  const bytes = Buffer.from(text, 'latin1');
  const head = bytes.subarray(0, `${text}\n\n`.indexOf('\n\n'));
  if (isUtf8(head)) return bytes;
  const charset = /charset="?(?!utf-?8|us-ascii)([\w-]+)/i.exec(text)?.[1] ?? undeclared;
  return Buffer.concat([Buffer.from(decode(head, charset)), bytes.subarray(head.length)]);
}

async function toRow(source: Source, raw: RawMail, folder: string | undefined): Promise<Row> {
  const undeclared = source.options.encoding ?? 'windows-1252';
  const bytes = withUtf8Headers(raw.text, undeclared);
  const charset = isUtf8(bytes) ? 'utf-8' : undeclared;
  const hasAlternatives = /multipart\/alternative/i.test(raw.text);
  const mail = await simpleParser(bytes, {
    defaultTextCharset: charset,
    skipHtmlToText: !hasAlternatives,
    skipTextLinks: true,
    keepCidLinks: true,
    checksumAlgo: false,
  });
  // Unless the sender gave a plain alternative, the HTML is the whole mail, plain parts included.
  let body =
    mail.html && !(hasAlternatives && mail.text?.trim()) ? htmlToText(mail.html) : mail.text;
  const attachments = mail.attachments.flatMap(({ filename }) => filename ?? []);
  const isUnread =
    !mail.html &&
    !body &&
    !mail.attachments.some(
      ({ filename, contentType }) => filename || !/^(?:text|multipart)\//.test(contentType),
    );
  if (isUnread && rawBody(raw).trim() !== '') {
    source.warn(
      raw.line,
      'no text was found among the MIME parts, so the body is imported as it stands',
    );
    body = decode(Buffer.from(rawBody(raw), 'latin1'), charset);
  }

  const stray = mail.headerLines.find(({ line }) => !/^(?:[!-9;-~]+[ \t]*:|>From )/.test(line));
  if (stray) {
    source.warn(
      raw.line,
      `a line among this mail's headers is not one, and is left out: ${stray.line.slice(0, 60)}`,
    );
  }

  const [id] = messageIds(rawHeaders(mail, 'message-id')[0]);
  const cited = messageIds(rawHeaders(mail, 'references').join(' '));
  const references = [
    ...new Set([...cited, ...messageIds(rawHeaders(mail, 'in-reply-to')[0]).slice(0, 1)]),
  ];
  references.splice(1, Math.max(0, references.length - MAX_REFERENCES));
  const all: Fields = {
    subject: mail.subject,
    from: addresses(mail.from).join(', '),
    ...dateFields(source, raw, mail),
    body: body?.trim(),
    to: addresses(mail.to),
    cc: addresses(mail.cc),
    bcc: addresses(mail.bcc),
    attachments,
    list: messageIds(rawHeaders(mail, 'list-id')[0])[0],
    message_id: id,
    references,
  };
  const fields = Object.fromEntries(
    Object.entries(all).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)),
  );
  const flags = flagLabels(source.path, (name) => headerText(mail, name));
  return {
    line: raw.line,
    key: [id ?? '', digest(raw, mail)],
    fields,
    labels: folder ? [folder, ...flags] : flags,
  };
}

function headerText(mail: ParsedMail, name: string): string | undefined {
  const [value] = rawHeaders(mail, name);
  return value && libmime.decodeWords(Buffer.from(value, 'latin1').toString());
}

export async function* readMail(
  source: Source,
  several: boolean,
  folder: string | undefined,
): AsyncGenerator<Row[]> {
  for await (const raw of splitMails(source, several)) {
    let row: Row;
    try {
      row = await toRow(source, raw, folder);
    } catch (error) {
      source.reject(raw.line, `the mail cannot be read: ${(error as Error).message}`);
      continue;
    }
    yield [row];
  }
}
