// logfmt: a line of `name=value` pairs, whose values are quoted if they hold spaces.
import { addText, type Fields, setField } from '../read/rows.js';
import { decodeEscapes } from './escapes.js';

const PAIR = /([\w@][\w.@/-]*)=(?:"([^"\\]*(?:\\.[^"\\]*)*)"|([^\s"]\S*)?)(?: +|$)/y;

/** Undefined unless the line is two or more pairs and nothing else. */
export function readLogfmt(line: string): Fields | undefined {
  const fields: Fields = {};
  let pairs = 0;
  for (PAIR.lastIndex = 0; PAIR.lastIndex < line.length; pairs++) {
    const [, name, quoted, bare] = PAIR.exec(line) ?? [];
    if (name === undefined) return undefined;
    const text = quoted === undefined ? bare : decodeEscapes(quoted);
    if (!text) continue;
    // Only a number that is spelt as it would be printed is one for sure.
    const number = Number(bare);
    const isNumber = Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === bare;
    if (isNumber && !Object.hasOwn(fields, name)) setField(fields, name, number);
    else addText(fields, name, text);
  }
  return pairs > 1 ? fields : undefined;
}
