// The text and the attachments of a mail, from all of its MIME parts.
import { buffer } from 'node:stream/consumers';
import { type Headers, type MimeNode, Splitter } from '@zone-eu/mailsplit';
import libmime from 'libmime';
import { calendarText } from './calendar.js';
import { decodePart, withUtf8Headers } from './charsets.js';
import { MailHeaders, spell } from './headers.js';
import { htmlText } from './html.js';

interface Part {
  node: MimeNode;
  /** As transferred. For a multipart, what lies outside its children. */
  chunks: Buffer[];
  children: Part[];
}

const MAX_FORWARD_DEPTH = 30;
const WORD = /[\p{L}\p{N}\p{M}]+|\p{So}/gu;

async function splitParts(bytes: Buffer): Promise<Part> {
  const parts = new Map<unknown, Part>();
  const splitter = new Splitter({ ignoreEmbedded: true });
  splitter.end(bytes);
  for await (const item of splitter) {
    if (item.type === 'node') {
      const part: Part = { node: item, chunks: [], children: [] };
      parts.get(item.parentNode)?.children.push(part);
      parts.set(item, part);
    } else if (item.type === 'body' || item.node.multipart) {
      parts.get(item.node)?.chunks.push(item.value);
    }
  }
  const [root] = parts.values();
  if (!root) throw new Error('it is empty');
  return root;
}

function bytesOf({ node, chunks }: Part): Promise<Buffer> {
  const decoder = node.getDecoder();
  decoder.end(Buffer.concat(chunks));
  return buffer(decoder);
}

/**
 * Alternatives should say the same, but one may be a stub or lack the links. Each adds only its
 * lines that have a word which those before it lack.
 */
function mergeAlternatives(texts: string[]): string {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
  return texts.reduce((merged, text) => {
    if (merged === '') return text;
    const known = new Set(wordsOf(merged));
    const lines = text.split('\n').filter((line) => wordsOf(line).some((word) => !known.has(word)));
    return lines.length > 0 ? `${merged}\n\n${lines.join('\n')}` : merged;
  }, '');
}

function isForwarded({ contentType, filename, parentNode, headers }: MimeNode): boolean {
  if (contentType === 'message/rfc822' || contentType === 'message/global') return true;
  if (filename) return /\.eml$/i.test(filename);
  const isInDigest = parentNode && parentNode.multipart === 'digest';
  return isInDigest && !(headers as Headers).hasHeader('content-type');
}

/** Whether a mail program would show the part as text. A malformed type counts as plain text. */
function isShown({ contentType, filename, disposition }: MimeNode): boolean {
  const type = contentType || '';
  if (!/^(?:text|message)\//.test(type) && type.includes('/')) return false;
  if (!filename || disposition === 'inline') return true;
  return !disposition && /^text\/(?:plain|html)/.test(type);
}

/** Reads one mail, and the mails that it forwards. */
export class ContentReader {
  /** Their file names, or their types if they have none. */
  readonly attachments: string[] = [];
  #depth = 0;

  constructor(
    /** The charset of bytes that declare none, and are not UTF-8. */
    private readonly undeclared: string,
    private readonly warn: (message: string) => void,
  ) {}

  /** `text` has one character for each byte. */
  async read(text: string): Promise<{ headers: MailHeaders; body: string }> {
    const root = await splitParts(withUtf8Headers(text, this.undeclared));
    return {
      headers: new MailHeaders(root.node.headers as Headers),
      body: await this.#textOf(root),
    };
  }

  async #textOf(part: Part): Promise<string> {
    const { node } = part;
    if (node.multipart) return this.#multipart(part);
    const type = node.contentType || '';
    const isCalendar = /^(?:text\/calendar|application\/ics)/.test(type);
    const isText = !isForwarded(node) && isShown(node);
    const isBody = isText && /^text\/(?:plain|html)/.test(type);
    if (node.filename ? !isBody : !isText && node.disposition === 'attachment')
      this.attachments.push(node.filename || type);

    if (isForwarded(node)) return this.#forwarded(part);
    if (!isText && !isCalendar) return '';
    const text = await this.#decoded(part);
    if (isCalendar) return calendarText(text);
    if (type.includes('html')) return htmlText(text);
    return (node.flowed ? libmime.decodeFlowed(text, node.delSp) : text).trim();
  }

  async #multipart(part: Part): Promise<string> {
    const texts: string[] = [];
    const attached = this.attachments.length;
    for (const child of part.children) texts.push(await this.#textOf(child));
    const text =
      part.node.multipart === 'alternative'
        ? mergeAlternatives(texts)
        : texts.filter(Boolean).join('\n\n');
    if (text !== '' || this.attachments.length > attached) return text;
    // A wrong or missing boundary leaves the text outside any part.
    const outside = (await this.#decoded(part)).trim();
    if (outside.split('\n').every((line) => line === '' || /^--\S+$/.test(line))) return '';
    this.warn('no text was found among the MIME parts, so the body is imported as it stands');
    return outside;
  }

  async #forwarded(part: Part): Promise<string> {
    const text = (await bytesOf(part)).toString('latin1').replaceAll('\r\n', '\n');
    if (this.#depth === MAX_FORWARD_DEPTH || text.trim() === '') return this.#decoded(part);
    this.#depth++;
    const { headers, body } = await this.read(text);
    this.#depth--;
    const people = (name: string): string => headers.addresses(name).map(spell).join(', ');
    const shown = Object.entries({
      From: people('from'),
      To: people('to'),
      Cc: people('cc'),
      Date: headers.text('date'),
      Subject: headers.text('subject'),
    }).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
    return [...shown, headers.stray() ?? '', body].join('\n').trim();
  }

  async #decoded(part: Part): Promise<string> {
    const { charset } = part.node;
    const { text, contradiction } = decodePart(await bytesOf(part), charset, this.undeclared);
    if (contradiction)
      this.warn(`this mail's text is not the ${charset} that it declares; ${contradiction}`);
    return text;
  }
}
