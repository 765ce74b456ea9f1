// Tells an input's format from its name or its first lines, and loads the reader for it.
import { basename, extname } from 'node:path';
import type { LineRules } from '../log/log.js';
import { hasLogName } from '../log/rotation.js';
import { mailFormatOf } from '../mail/envelopes.js';
import { folderLabel } from '../mail/folders.js';
import { maildirFlags } from '../mail/labels.js';
import type { Row, UnreadRows } from '../read/rows.js';
import { InputError, type Source } from '../read/source.js';
import type { Input } from './inputs.js';

export type Format = 'mbox' | 'eml' | 'jsonl' | 'json' | 'csv' | 'tsv' | 'log';

const BY_EXTENSION: Record<string, Format> = {
  '.mbox': 'mbox',
  '.mbx': 'mbox',
  '.eml': 'eml',
  '.emlx': 'eml',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'json',
  '.csv': 'csv',
  '.tsv': 'tsv',
  '.tab': 'tsv',
};
const JSON_START = /^(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\]\s*$|$)|\{\s*$)/;
const JSON_LINE = /^\{ ?".*\}$/m;
/** A member that JSON loggers write, and that tells their lines from other data. */
const LOG_MEMBER = /"(?:level|severity|msg|message|log|@t|ts|time|@?timestamp)"\s*:/i;
const EXPORT_START = /^\s*\{"id":\d+,"(?:key|fields)":/;
const TITLE_LINES = 4;

function plainName(path: string): string {
  return basename(path).replace(/\.gz$/i, '');
}

function namedFormat(path: string): Format | undefined {
  return BY_EXTENSION[extname(plainName(path)).toLowerCase()];
}

function refuseBinary(head: string): void {
  // A crash leaves a run of NULs between the lines of a log.
  const start = head.replace(/^\0{4,}/gm, '').slice(0, 1024);
  if (start.startsWith('PK\x03\x04')) {
    throw new InputError(
      undefined,
      'this is a ZIP archive or a spreadsheet; unpack it, or save the sheet as CSV',
    );
  }
  const nuls = start.split('\0').length - 1;
  if (
    start.startsWith('%PDF-') ||
    nuls > start.length / 4 ||
    (nuls > 2 && start.includes('\ufffd'))
  ) {
    throw new InputError(
      undefined,
      'this is not a text file; if it is UTF-16, give --encoding utf-16le',
    );
  }
}

/** Short distinct names, and as many cells on the next line. Prose and log lines have commas too. */
function beginsWithHeader([first = '', second = '']: string[], delimiter: string): boolean {
  const cells = (line: string): string[] =>
    line.replace(/"[^"]*"/g, (cell) => cell.replaceAll(delimiter, ' ')).split(delimiter);
  const names = cells(first).map((cell) => cell.trim().replaceAll('"', ''));
  const isName = (name: string): boolean =>
    /^(?:[\p{L}_#][^\s:=]*(?: [^\s:=]+){0,2})?$/u.test(name);
  const spaced = delimiter !== '\t' && first.includes(`${delimiter} `);
  const even = cells(second).length === names.length || second.split('"').length % 2 === 0;
  return names.filter(Boolean).length > 1 && !spaced && names.every(isName) && even;
}

/** JSON Lines is read faster than JSON, and can go on after a broken record. */
function jsonFormat(head: string, named: Format | undefined, isLog: boolean): Format {
  const lineEnd = head.indexOf('\n');
  const first = (lineEnd === -1 ? head : head.slice(0, lineEnd)).trim();
  const rest = lineEnd === -1 ? '' : head.slice(lineEnd);
  const isDocument = /^\[\s*(?:$|[[\]{"]|-?\d+\s*[,\]])/.test(first) || first === '{';
  if (isDocument) return 'json';
  if (named === 'jsonl') return 'jsonl';
  // The first line may be a banner, above a log of JSON lines.
  const isWhole = first.endsWith('}') || !first.startsWith('{');
  const isAlone = !/^[ \t]*\{/m.test(rest);
  return isWhole && (!isAlone || isLog || (!named && lineEnd !== -1)) ? 'jsonl' : 'json';
}

/** In a mail program's folder, what is not mail is the program's own. */
function storedMailFormat(path: string, head: string): Format | undefined {
  const named = maildirFlags(path) === undefined ? namedFormat(path) : 'eml';
  return named === 'eml' || named === 'mbox' ? named : mailFormatOf(head);
}

/** Undefined for a file that is not to be imported. */
export function detectFormat(source: Source, { path, role }: Input): Format | undefined {
  const head = source.headText.trimStart();
  const stored = role === 'store' ? storedMailFormat(path, head) : undefined;
  if (role === 'store' && !stored) return undefined;
  refuseBinary(head);
  const { format, records, delimiter, columns, headerLine } = source.options;
  if (format) return format as Format;
  const named = role === 'mail' ? 'eml' : (stored ?? namedFormat(path));
  if (named && named !== 'json' && named !== 'jsonl') return named;
  const lines = head.split(/\n\s*/, TITLE_LINES + 2);
  if (named || JSON_START.test(head))
    return records ? 'json' : jsonFormat(head, named, hasLogName(path));
  const mail = mailFormatOf(head);
  if (mail) return mail;
  if (delimiter || columns || headerLine) return 'csv';
  if (hasLogName(path) || JSON_LINE.test(head)) return 'log';
  const isTable = (split: string): boolean =>
    lines.slice(0, -1).some((_, at) => beginsWithHeader(lines.slice(at), split));
  if (isTable('\t')) return 'tsv';
  return isTable(',') || isTable(';') ? 'csv' : 'log';
}

/** A file that is said to be JSON Lines may still be a log, but broken JSON in it is a bad record. */
function jsonLineRules({ path, options, headText }: Source): LineRules {
  const isLog = !EXPORT_START.test(headText) && (hasLogName(path) || LOG_MEMBER.test(headText));
  return { keepsText: isLog, keepsDamage: isLog && !options.format && !namedFormat(path) };
}

export async function readRows(
  source: Source,
  format: Format,
  input: Input,
): Promise<AsyncIterable<Row[] | UnreadRows>> {
  switch (format) {
    case 'eml':
      return (await import('../mail/mail.js')).readMail(source, false, input);
    case 'mbox': {
      // An mbox is a folder itself. Apple Mail exports Work.mbox/mbox.
      const name =
        source.path === '-' ? '' : plainName(source.path).replace(/(?:^|\.)(?:mbox|mbx|txt)$/i, '');
      const folder = [input.folder, folderLabel(name)].filter(Boolean).join('/');
      return (await import('../mail/mail.js')).readMail(source, true, { folder });
    }
    case 'jsonl':
      return (await import('../log/log.js')).readLines(source, jsonLineRules(source));
    case 'json':
      return (await import('../read/json.js')).readJson(source);
    case 'csv':
    case 'tsv':
      return (await import('../read/table.js')).readTable(source, format === 'tsv' ? '\t' : ',');
    case 'log':
      return (await import('../log/log.js')).readLines(source, {
        keepsText: true,
        keepsDamage: true,
      });
  }
}
