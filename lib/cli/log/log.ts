// Logs and JSON Lines: each line is a record. A log may mix JSON, logfmt and plain lines, and a
// line without a time of its own, as in a stack trace, has that of the entry above it.
import { partsOf } from '../dates/reader.js';
import { forEachLeaf, isLeaf, type Leaf, someLeaf } from '../leaves.js';
import { ESCAPED_ESC, readRecord } from '../read/json.js';
import { recordPerLine } from '../read/lines.js';
import { addValue, type Fields, type Row, type UnreadRows } from '../read/rows.js';
import type { Source } from '../read/source.js';
import { ESC, withoutTerminalCodes } from '../read/terminal-codes.js';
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

/** The name and value of the field that says when an entry was written. */
function timeOf(fields: Fields): [name: string, value?: Leaf] {
  if (isLeaf(fields.time)) return ['time', fields.time];
  let found: [string, Leaf] | undefined;
  someLeaf(fields, (leaf, name) => {
    if (ENTRY_TIME.test(name)) found = [name, leaf];
    return found;
  });
  return found ?? ['time'];
}

/** Frees a name for another value. What was nested under it stays, by its dotted paths. */
function vacate(fields: Fields, name: string): void {
  if (!Object.hasOwn(fields, name)) return;
  forEachLeaf({ [name]: fields[name] }, (leaf, path) => {
    if (path !== name) addValue(fields, path, leaf);
  });
}

/** Docker's json-file driver wraps each line that a container prints. */
function isDockerLine(fields: Fields): fields is Fields & { log: string } {
  return typeof fields.log === 'string' && 'stream' in fields && 'time' in fields;
}

class LineReader {
  readonly #stamps: StampFinder;
  /** The fields of the last line that could have a time of its own. */
  #entry: Fields = {};
  /** The field that was last declared a date, which need not be done for each line. */
  #stamped: string | undefined;

  constructor(
    private readonly source: Source,
    private readonly rules: LineRules,
  ) {
    this.#stamps = new StampFinder(source);
    if (rules.keepsText) for (const name of TEXT_FIELDS) source.kinds.set(name, 'text');
  }

  /** Gives nothing for a blank line, or for a bad record, which it reports. */
  read(written: string, line: number, isClean: boolean): Row | undefined {
    const { source, rules } = this;
    if (!rules.keepsText)
      return written.trim() === '' ? undefined : this.#json(written, line, isClean);
    const text = (isClean ? written : this.#cleaned(written, line)).trimEnd();
    if (text === '') return undefined;
    if (!JSON_OBJECT.test(text) && (rules.keepsDamage || !OTHER_JSON.test(text))) {
      if (!rules.keepsDamage) source.warn(line, 'this is not JSON; such lines are kept as text');
      return { line, fields: this.#text(text, line) };
    }
    const row = this.#json(text, line, isClean);
    // The user who names the format `log` asks for the line as a message.
    if (row && source.options.format === 'log') {
      vacate(row.fields, 'message');
      row.fields.message = text;
    }
    return row;
  }

  #cleaned(written: string, line: number): string {
    if (this.rules.keepsDamage && written.includes('\ufffd')) {
      this.source.warn(
        line,
        'bytes that are not text became \ufffd; if the file has another encoding, give --encoding',
      );
    }
    return withoutTerminalCodes(written.replace(/^\0+/, ''));
  }

  #json(text: string, line: number, isClean: boolean): Row | undefined {
    const record = readRecord(this.source, text, line, isClean);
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
    if (inner) for (const name in outer) vacate(inner, name);
    // Docker's own fields stand first, and win over the container's.
    return { ...outer, ...(inner ?? unescaped('log', log)), ...outer, log };
  }

  #text(message: string, line: number): Fields {
    const pairs = readLogfmt(message);
    if (pairs) return this.#logfmt(message, pairs);
    const stamp = this.#stamps.find(message, line);
    const [name, above] = timeOf(this.#entry);
    const time = stamp === undefined ? above : stamp;
    const fields = timed(message, name, time);
    if (stamp && name !== this.#stamped) {
      this.source.kinds.set(name, 'date');
      this.#stamped = name;
    }
    if (stamp !== undefined) this.#entry = fields;
    const extra = unescaped('message', message);
    return extra ? Object.assign(fields, extra) : fields;
  }

  /** The whole line is the `message` here too, and its time is in `time` whatever its name. */
  #logfmt(line: string, pairs: Fields): Fields {
    const [, time] = timeOf(pairs);
    const isTime = time !== undefined && partsOf(String(time)) !== undefined;
    if (isTime) this.source.kinds.set('time', 'date');
    const message = pairs.message === undefined ? line : [line, pairs.message].flat().map(String);
    this.#entry = isTime ? { time, ...pairs, message } : { ...pairs, message };
    return this.#entry;
  }
}

function timed(message: string, name: string, time: Leaf | null | undefined): Fields {
  if (time == null) return { message };
  // An object with a computed name takes several times as long to make.
  return name === 'time' ? { time, message } : { [name]: time, message };
}

/** Plain text does not say whether a backslash is an escape, so it is indexed both ways. */
function unescaped(name: string, text: string): Fields | undefined {
  return hasJoiningEscape(text) ? { [`${name}.unescaped`]: decodeEscapes(text) } : undefined;
}

export function readLines(source: Source, rules: LineRules): AsyncGenerator<UnreadRows> {
  const reader = new LineReader(source, rules);
  return recordPerLine(source, (text, line, isClean) => reader.read(text, line, isClean), {
    marks: rules.keepsText ? [ESCAPED_ESC, ESC, '\0', '\ufffd'] : [ESCAPED_ESC],
    lossy: rules.keepsDamage,
  });
}
