// Gives records the keys that `--key` asks for.
import { matchingName, meantName, someNames } from '../field-names.js';
import { type Leaf, leavesByPath } from '../leaves.js';
import type { Row } from '../read/rows.js';
import { InputError, type Source } from '../read/source.js';

type Leaves = Map<string, Leaf[]>;

/** A table that lacks a column of the key is refused whole, since no row of it could have a key. */
function namesIn({ columns }: Source, wanted: string[]): string[] {
  if (!columns) return wanted;
  return wanted.map((name) => {
    if (matchingName(name, columns) !== undefined) return name;
    const column = meantName(name, columns);
    if (column !== undefined) return column;
    throw new InputError(
      undefined,
      `--key ${name} names no column; there are ${someNames(columns)}`,
    );
  });
}

function keyPart(leaf: Leaf): string | number {
  if (leaf instanceof Date) return leaf.getTime();
  return typeof leaf === 'number' ? leaf : String(leaf);
}

/** `written` has the values before conversion, which may have moved one to another field. */
function setKey(source: Source, row: Row, names: string[], written: Leaves): boolean {
  const paths = [...written.keys()];
  const converted = leavesByPath(row.fields);
  const key: (string | number)[] = [];
  for (const wanted of names) {
    const path = matchingName(wanted, paths) ?? wanted;
    const values = written.get(path) ?? [];
    const value = (converted.get(path) ?? values)[0];
    if (value === undefined || value === '' || values.length > 1) {
      const found = values.length > 1 ? 'a list' : 'none';
      const isUnknown = values.length === 0 && paths.length > 0 && !source.columns;
      const others = isUnknown ? `; its fields are ${someNames(paths)}` : '';
      const message = `--key needs one value in ${wanted}, and this record has ${found}${others}`;
      source.reject(row.line, message);
      return false;
    }
    key.push(keyPart(value));
  }
  row.key = key;
  return true;
}

/** Has `convert` give the rows their final values, and keeps the rows that then have a key. */
export function withKeys(
  source: Source,
  rows: Row[],
  wanted: string[],
  convert: () => void,
): Row[] {
  const names = namesIn(source, wanted);
  const written = rows.map(({ fields }) => leavesByPath(fields));
  convert();
  return rows.filter((row, at) => setKey(source, row, names, written[at] as Leaves));
}
