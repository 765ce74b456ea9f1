// Tells an input's format from its name or its first lines, and loads the reader for it.
import { basename, extname } from 'node:path';
import { folderLabel } from './mail-labels.js';
import { InputError, type Row, type Source, type UnreadRows } from './source.js';

export type Format = 'mbox' | 'eml' | 'jsonl' | 'json' | 'csv' | 'tsv' | 'log';

const BY_EXTENSION: Record<string, Format> = {
  '.mbox': 'mbox',
  '.mbx': 'mbox',
  '.eml': 'eml',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'json',
  '.csv': 'csv',
  '.tsv': 'tsv',
  '.tab': 'tsv',
};
const MAIL_HEADER =
  /^(?:from|to|subject|date|message-id|received|return-path|delivered-to|mime-version):/gim;

const TITLE_LINES = 4;

function plainName(path: string): string {
  return basename(path).replace(/\.gz$/i, '');
}

function refuseBinary(head: string): void {
  const start = head.slice(0, 1024);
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
function jsonFormat(lines: string[], named: Format | undefined): Format {
  const first = lines[0]?.trim() ?? '';
  if (first.startsWith('[') || first === '{') return 'json';
  if (named === 'jsonl') return 'jsonl';
  const second = lines[1]?.trim();
  const isWhole = first.endsWith('}') && lines.length > 1;
  return isWhole && (second?.startsWith('{') || named === undefined) ? 'jsonl' : 'json';
}

export function detectFormat(source: Source, hint?: Format): Format {
  const head = source.headText.trimStart();
  refuseBinary(head);
  if (source.options.format) return source.options.format as Format;
  const extension = extname(plainName(source.path)).toLowerCase();
  const named = hint ?? BY_EXTENSION[extension];
  if (named && named !== 'json' && named !== 'jsonl') return named;
  const lines = head.split(/\n\s*/, TITLE_LINES + 2);
  if (named || /^(?:\{\s*["}]|\[\s*(?:\{\s*["}]|\]\s*$|$)|\{\s*$)/.test(head)) {
    return source.options.records ? 'json' : jsonFormat(lines, named);
  }
  if (/^From .*\n[!-9;-~]+:/.test(head)) return 'mbox';
  const [headers = ''] = head.split('\n\n', 1);
  if (/^[A-Za-z][\w-]*:/.test(headers) && (headers.match(MAIL_HEADER)?.length ?? 0) > 1)
    return 'eml';
  const { delimiter, columns, headerLine } = source.options;
  if (delimiter || columns || headerLine) return 'csv';
  if (extension === '.log') return 'log';
  const isTable = (split: string): boolean =>
    lines.slice(0, -1).some((_, at) => beginsWithHeader(lines.slice(at), split));
  if (isTable('\t')) return 'tsv';
  return isTable(',') || isTable(';') ? 'csv' : 'log';
}

/** `folder` is where a directory walk found the file. An mbox is a folder itself. */
export async function readRows(
  source: Source,
  format: Format,
  folder?: string,
): Promise<AsyncIterable<Row[] | UnreadRows>> {
  switch (format) {
    case 'eml':
      return (await import('./mail.js')).readMail(source, false, folder);
    case 'mbox': {
      // Apple Mail exports Work.mbox/mbox.
      const name =
        source.path === '-' ? '' : plainName(source.path).replace(/(?:^|\.)(?:mbox|mbx|txt)$/i, '');
      const path = [folder, folderLabel(name)].filter(Boolean).join('/');
      return (await import('./mail.js')).readMail(source, true, path);
    }
    case 'jsonl':
      return (await import('./json.js')).readJsonLines(source);
    case 'json':
      return (await import('./json.js')).readJson(source);
    case 'csv':
    case 'tsv':
      return (await import('./table.js')).readTable(source, format === 'tsv' ? '\t' : ',');
    case 'log':
      return (await import('./log.js')).readLog(source);
  }
}
