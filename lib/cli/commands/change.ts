// label and delete. The query is parsed strictly, and may name only fields that the index has.
import { Index } from '../../index.js';
import { counted, report } from '../terminal.js';

export interface ChangeOptions {
  in?: string[];
  timeZone?: string;
  json?: boolean;
}

export interface LabelOptions extends ChangeOptions {
  add?: string[];
  remove?: string[];
}

function change<T>(
  directory: string,
  { in: defaultFields, timeZone }: ChangeOptions,
  write: (index: Index) => T,
): T {
  const index = Index.open(directory, { mustExist: true, defaultFields, timeZone });
  try {
    return write(index);
  } finally {
    index.close();
  }
}

export function label(directory: string, query: string, options: LabelOptions): void {
  const { add, remove } = options;
  if (!add && !remove) throw new TypeError('say what to change with --add LABEL or --remove LABEL');
  const changed = change(directory, options, (index) => index.relabel(query, { add, remove }));
  report(options.json, { changed }, `Changed the labels of ${counted(changed, 'document')}.`);
}

export function deleteDocuments(directory: string, query: string, options: ChangeOptions): void {
  const deleted = change(directory, options, (index) => index.deleteWhere(query));
  report(options.json, { deleted }, `Deleted ${counted(deleted, 'document')}.`);
}
