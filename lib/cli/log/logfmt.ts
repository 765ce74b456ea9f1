// logfmt: a line of `name=value` pairs, whose values are quoted if they hold spaces.
import { addValue, type Fields, setField } from '../read/rows.js';
import { decodeEscapes } from './escapes.js';

const NAME = /[\w@][\w.@#/-]*/;
const VALUE = /"([^"\\]*(?:\\.[^"\\]*)*)"|([^\s"]\S*)?/;
const PAIR = new RegExp(`(${NAME.source})(?:(=)(?:${VALUE.source}))?(?:\\s+|$)`, 'y');
const FIRST_PAIR = new RegExp(`^${NAME.source}=`);

/** Undefined unless the line begins with a pair, and has more pairs than one and than lone names. */
export function readLogfmt(line: string): Fields | undefined {
  if (!FIRST_PAIR.test(line)) return undefined;
  const fields: Fields = {};
  let pairs = 0;
  let names = 0;
  for (PAIR.lastIndex = 0; PAIR.lastIndex < line.length; ) {
    const [, name, equals, quoted, bare] = PAIR.exec(line) ?? [];
    if (name === undefined) return undefined;
    if (equals) pairs++;
    else names++;
    const text = quoted === undefined ? bare : decodeEscapes(quoted);
    if (!text) continue;
    // Only a number that is spelt as it would be printed is one for sure.
    const number = Number(bare);
    const isNumber = Math.abs(number) <= Number.MAX_SAFE_INTEGER && String(number) === bare;
    if (isNumber && !Object.hasOwn(fields, name)) setField(fields, name, number);
    else addValue(fields, name, text);
  }
  return pairs > Math.max(1, names) ? fields : undefined;
}
