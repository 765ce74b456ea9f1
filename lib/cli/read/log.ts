// Plain text: each line is a record, with the time that it is stamped with if that can be read.

import { recordPerLine } from './lines.js';
import { iso } from './notations.js';
import type { Row, Source, UnreadRows } from './source.js';

const STAMP_WITHIN = 100;
const ISO_STAMP =
  /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[-+]\d\d(?::?\d\d)?| [-+]\d{4})?(?!\d)/;
const WEB_SERVER_STAMP = /\[(\d\d)\/([A-Z][a-z]{2})\/(\d{4}):(\d\d:\d\d:\d\d [-+]\d{4})\]/;
// A colour code would join the next word: ESC[31mERROR holds the token 31merror.
// biome-ignore lint/suspicious/noControlCharactersInRegex: that is what it looks for
const COLOUR_CODE = /\x1b\[[\d;]*[mK]/g;

function stampOf(message: string): number | undefined {
  const start = message.slice(0, STAMP_WITHIN);
  const web = WEB_SERVER_STAMP.exec(start);
  if (web) return Date.parse(web.slice(1).join(' ')) || undefined;
  const stamp = ISO_STAMP.exec(start);
  return stamp ? iso.read(stamp[0]) : undefined;
}

function toRow(source: Source, text: string, line: number): Row | undefined {
  const message = text.replace(COLOUR_CODE, '').trimEnd();
  if (message === '') return undefined;
  if (message.includes('\ufffd')) {
    source.warn(
      line,
      'bytes that are not text became \ufffd; if the file has another encoding, give --encoding',
    );
  }
  const time = stampOf(message);
  return { line, fields: time === undefined ? { message } : { time: new Date(time), message } };
}

export function readLog(source: Source): AsyncGenerator<UnreadRows> {
  // One garbled line must not keep the rest of a log out.
  return recordPerLine(source, toRow, { lossy: true });
}
