// Finds the time at which a log line was written: the first stamp near its start, unless that is
// only mentioned in the message.
import { STAMP_FORMATS } from '../dates/formats.js';
import type { DatePattern } from '../dates/pattern.js';
import type { Source } from '../read/source.js';

/**
 * A string is a stamp whose day and month other lines must tell apart. `null` is one that cannot
 * be a time.
 */
export type Stamp = Date | string | null;

const STAMP_WITHIN = 120;
const MAX_STAMP_LENGTH = 60;
/** Every stamp has a clock or a long number. */
const TRACE_OF_STAMP = /\d:\d|\d{6}/;
const LETTER = /[a-z\x80-\uffff]/i;
const ENCLOSED = /\[[^\]]*\]|\([^)]*\)|<[^>]*>|^\S+ +\|/g;
const WORD = /(?<![\w./-])\p{L}{2,}(?![\w./-])/gu;
const NOT_PROSE =
  /^(?:trace|debug|verbose|info|notice|warn(?:ing)?|err(?:or)?|severe|crit(?:ical)?|fatal|dbg|inf|wrn|log|level|time|timestamp|ts|date)$/i;
const RAILS_REQUEST = /^Started [A-Z]+ .* at $/;
const SPARK_LINE = /^\d\d\/\d\d\/\d\d \d\d:\d\d:\d\d [A-Z]{4,5} [\w.$]+: /;

/** The words before a stamp, other than a level and the names of sources. */
function countProse(before: string): number {
  if (!LETTER.test(before) || RAILS_REQUEST.test(before)) return 0;
  const words = before.replace(ENCLOSED, ' ').match(WORD) ?? [];
  const count = words.filter((word) => !NOT_PROSE.test(word)).length;
  // A web server names the host and the user before its bracketed stamp.
  return before.endsWith('[') ? Math.max(0, count - 2) : count;
}

export class StampFinder {
  /** The format of the last stamp, which the next line most likely has too. */
  #format = STAMP_FORMATS[0] as DatePattern;
  /** One word before a stamp may be a host's name, until the log shows that it has none there. */
  #allowedWords = 1;

  constructor(private readonly source: Source) {}

  /** Undefined if the line has no stamp of its own. */
  find(text: string, line: number): Stamp | undefined {
    const match = this.#firstMatch(text.slice(0, STAMP_WITHIN + MAX_STAMP_LENGTH));
    if (!match || match.index > STAMP_WITHIN) return undefined;
    const words = match.index === 0 ? 0 : countProse(text.slice(0, match.index));
    if (words > this.#allowedWords) return undefined;
    this.#allowedWords = words === 0 ? 0 : this.#allowedWords;

    const { source } = this;
    const parts = this.#format.partsOf(match);
    const { dateOrder } = source.options;
    if (parts.first !== undefined && !dateOrder) {
      if (!SPARK_LINE.test(text)) return match[0];
      const message = 'stamps are read year first, as Spark writes them; if not, give --date-order';
      source.warn(line, message);
    }
    const time = source.dates.instant(parts, dateOrder ?? 'ymd');
    if (time !== undefined) return new Date(time);
    source.warn(line, `"${match[0]}" is not a possible time; such lines have none`, 'stamp');
    return null;
  }

  #firstMatch(start: string): RegExpExecArray | undefined {
    const likely = this.#format.find(start);
    if (likely && (likely.index === 0 || !TRACE_OF_STAMP.test(start.slice(0, likely.index))))
      return likely;
    if (!TRACE_OF_STAMP.test(start)) return undefined;
    let first: RegExpExecArray | undefined;
    for (const format of STAMP_FORMATS) {
      const match = format.find(start);
      if (!match || (first && first.index <= match.index)) continue;
      first = match;
      this.#format = format;
    }
    return first;
  }
}
