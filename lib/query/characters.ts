// What the parser and the printer need to know about characters.

import { call } from '../wire/channel.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';

export const Char = {
  /** Part of a word, with no meaning of its own. */
  plain: 0,
  colon: 1,
  // The rest end a word.
  space: 2,
  quote: 3,
  open: 4,
  close: 5,
} as const;

const SPACES =
  '\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009' +
  '\u200a\u2028\u2029\u202f\u205f\u3000';
const QUOTES = '"«»“”„‟〝〞〟＂';

const classes = new Uint8Array(0x10000);
for (const space of SPACES) classes[space.charCodeAt(0)] = Char.space;
for (const quote of QUOTES) classes[quote.charCodeAt(0)] = Char.quote;
classes[':'.charCodeAt(0)] = Char.colon;
classes['('.charCodeAt(0)] = Char.open;
classes[')'.charCodeAt(0)] = Char.close;

/** The end of the text counts as a space. */
export function classAt(text: string, offset: number): number {
  return offset < text.length ? (classes[text.charCodeAt(offset)] as number) : Char.space;
}

/** Whether a backslash before this character, inside quotes, makes it literal. */
export function isEscapable(text: string, offset: number): boolean {
  return text[offset] === '\\' || classAt(text, offset) === Char.quote;
}

/**
 * Whether a colon may name a field for the value at this offset. `std::mutex` and `http://x.org`
 * are words, whatever fields the index has.
 */
export function mayBind(text: string, value: number): boolean {
  return text[value] !== ':' && !text.startsWith('//', value);
}

export function isOperator(word: string): boolean {
  return word === 'OR' || word === 'AND' || word === 'NOT';
}

/** Whether the analyser would find anything in the text. */
export function hasTokens(text: string): boolean {
  let isAscii = true;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const lower = code | 0x20;
    if ((lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39)) return true;
    if (code > 0x7f) isAscii = false;
  }
  return !isAscii && call(Request.start(Op.hasTokens).string(text)).flag();
}
