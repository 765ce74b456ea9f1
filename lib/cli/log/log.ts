// Logs and JSON Lines: each line is a record. A log may mix JSON, logfmt and plain lines, and a
// line without a time of its own, as in a stack trace, has that of the entry above it.
import type { Value } from '../../index.js';
import { partsOf } from '../dates/reader.js';
import { readRecord } from '../read/json.js';
import { recordPerLine } from '../read/lines.js';
import type { Fields, Row, UnreadRows } from '../read/rows.js';
import type { Source } from '../read/source.js';
import { withoutTerminalCodes } from '../read/terminal-codes.js';
import { decodeEscapes, hasJoiningEscape } from './escapes.js';
import { readLogfmt } from './logfmt.js';
import { StampFinder } from './stamps.js';

export interface LineRules {
  /** Whether a line that is no JSON object is a message, and not a bad record. */
  keepsText: boolean;
  /** Whether broken JSON and bytes that are not text are kept too: a crash leaves both in a log. */
  keepsDamage: boolean;
}

const JSON_OBJECT = /^\s*\{\s*["}]/;
const OTHER_JSON = /^\s*(?:\{\s*\S|\[\s*(?:[[\]{"]|\d+\s*(?:,|\]$)))/;
const TEXT_FIELDS = ['message', 'message.unescaped', 'log', 'log.unescaped'];
const ENTRY_TIME = /^(?:@?t|ts|@?timestamp|time|asctime|datetime|date|t\.\$date)$/i;

function timeFieldOf(fields: Fields): string | undefined {
  return 'time' in fields ? 'time' : Object.keys(fields).find((name) => ENTRY_TIME.test(name));
}

/** Docker's json-file driver wraps each line that a container prints. */
function isDockerLine(fields: Fields): fields is Fields & { log: string } {
  return typeof fields.log === 'string' && 'stream' in fields && 'time' in fields;
}

class LineReader {
  readonly #stamps: StampFinder;
  /** The fields of the last line that could have a time of its own. */
  #entry: Fields = {};

  constructor(
    private readonly source: Source,
    private readonly rules: LineRules,
  ) {
    this.#stamps = new StampFinder(source);
    if (rules.keepsText) for (const name of TEXT_FIELDS) source.kinds.set(name, 'text');
  }

  /** Gives nothing for a blank line, or for a bad record, which it reports. */
  read(written: string, line: number): Row | undefined {
    const { source, rules } = this;
    if (!rules.keepsText) return written.trim() === '' ? undefined : this.#json(written, line);
    if (rules.keepsDamage && written.includes('\ufffd')) {
      source.warn(
        line,
        'bytes that are not text became \ufffd; if the file has another encoding, give --encoding',
      );
    }
    const text = withoutTerminalCodes(written.replace(/^\0+/, '')).trimEnd();
    if (text === '') return undefined;
    if (!JSON_OBJECT.test(text) && (rules.keepsDamage || !OTHER_JSON.test(text))) {
      if (!rules.keepsDamage) source.warn(line, 'this is not JSON; such lines are kept as text');
      return { line, fields: this.#text(text, line) };
    }
    const row = this.#json(text, line);
    // The user who names the format `log` asks for the line as a message.
    if (row && source.options.format === 'log') row.fields.message = text;
    return row;
  }

  #json(text: string, line: number): Row | undefined {
    const record = readRecord(this.source, text, line);
    if ('fields' in record) {
      if (isDockerLine(record.fields)) record.fields = this.#unwrap(record.fields, line);
      this.#entry = record.fields;
      return record;
    }
    if (!this.rules.keepsDamage) {
      this.source.reject(line, record.fault);
      return undefined;
    }
    this.source.warn(line, `${record.fault}; such lines are kept as text`, 'json');
    return { line, fields: this.#text(text, line) };
  }

  #unwrap(outer: Fields & { log: string }, line: number): Fields {
    const log = outer.log.trimEnd();
    const record = JSON_OBJECT.test(log) ? readRecord(this.source, log, line) : undefined;
    const inner = record && 'fields' in record ? record.fields : readLogfmt(log);
    // Docker's own fields stand first, and win over the container's.
    return { ...outer, ...(inner ?? unescaped('log', log)), ...outer, log };
  }

  #text(message: string, line: number): Fields {
    const pairs = readLogfmt(message);
    if (pairs) return this.#logfmt(message, pairs);
    const stamp = this.#stamps.find(message, line);
    const name = timeFieldOf(this.#entry) ?? 'time';
    const time: Value = stamp === undefined ? this.#entry[name] : stamp;
    const fields: Fields = time == null ? { message } : { [name]: time, message };
    if (stamp) this.source.kinds.set(name, 'date');
    if (stamp !== undefined) this.#entry = fields;
    return Object.assign(fields, unescaped('message', message));
  }

  /** The whole line is the `message` here too, and its time is in `time` whatever its name. */
  #logfmt(line: string, pairs: Fields): Fields {
    const name = timeFieldOf(pairs);
    const time = name && pairs[name];
    const isTime = time !== undefined && partsOf(String(time)) !== undefined;
    if (isTime) this.source.kinds.set('time', 'date');
    const message = pairs.message === undefined ? line : [line, pairs.message].flat().map(String);
    this.#entry = isTime ? { time, ...pairs, message } : { ...pairs, message };
    return this.#entry;
  }
}

/** Plain text does not say whether a backslash is an escape, so it is indexed both ways. */
function unescaped(name: string, text: string): Fields | undefined {
  return hasJoiningEscape(text) ? { [`${name}.unescaped`]: decodeEscapes(text) } : undefined;
}

export function readLines(source: Source, rules: LineRules): AsyncGenerator<UnreadRows> {
  const reader = new LineReader(source, rules);
  return recordPerLine(source, (text, line) => reader.read(text, line), {
    lossy: rules.keepsDamage,
  });
}
