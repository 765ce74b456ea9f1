// Turns a mail's bytes into text. What declares no charset is UTF-8 if it can be, and otherwise in
// the import's encoding for that.
import { isAscii, isUtf8 } from 'node:buffer';
import libmime from 'libmime';

/** By libmime, which knows the names that mail gives charsets. */
function decode(bytes: Buffer, charset: string): string {
  return libmime.decodeWord(charset, 'B', bytes.toString('base64'));
}

/** The parser reads headers as UTF-8, but old mail has them in the charset of its body. */
export function withUtf8Headers(text: string, undeclared: string): Buffer {
  const bytes = Buffer.from(text, 'latin1');
  const head = bytes.subarray(0, `${text}\n\n`.indexOf('\n\n'));
  if (isUtf8(head)) return bytes;
  const charset = /charset="?(?!utf-?8|us-ascii)([\w-]+)/i.exec(text)?.[1] ?? undeclared;
  return Buffer.concat([Buffer.from(decode(head, charset)), bytes.subarray(head.length)]);
}

export interface Decoded {
  text: string;
  /** How the bytes disagree with the declared charset, if they do. */
  contradiction?: string;
}

export function decodePart(bytes: Buffer, declared: string | false, undeclared: string): Decoded {
  // ASCII says nothing of the bytes past 127, and nor does a name that is no charset's.
  const isKnown =
    declared &&
    !/^(?:us-?)?ascii$/i.test(declared) &&
    libmime.createDecodeStream(declared).supported;
  const charset = isKnown ? declared : isUtf8(bytes) ? 'utf-8' : undeclared;
  const text = decode(bytes, charset).replace(/\r\n?/g, '\n');
  if (!declared || isAscii(bytes)) return { text };
  if (!isKnown) return { text, contradiction: `it is read as ${charset}` };
  const isDeclaredUtf8 = libmime.normalizeCharset(declared) === 'UTF-8';
  if (isUtf8(bytes))
    return isDeclaredUtf8
      ? { text }
      : { text, contradiction: 'it looks like UTF-8, and may be garbled' };
  return text.includes('\ufffd') ? { text, contradiction: 'some bytes became \ufffd' } : { text };
}
