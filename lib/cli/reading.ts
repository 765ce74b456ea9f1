// What the commands that only read share: a forgiving reading of names, and help when nothing matches.
import { Index, type Query } from '../index.js';
import { meantName, someNames } from './field-names.js';
import { isMailTerm, parseQuery, type QueryOptions } from './query.js';
import { EXIT, tell } from './terminal.js';
import { unusedLabels } from './unused-labels.js';

const NAME_BEFORE_COLON = /(?<=^|[\s(]|(?:^|[\s(])-)[^\s:"()~-][^\s:"()]*(?=:)/g;

/** The handle reads text as `parse` does, so that `explain` speaks of the same query. */
export function open(directory: string, options: QueryOptions = {}): Index {
  const { in: defaultFields = '*', timeZone } = options;
  return Index.open(directory, { readOnly: true, mustExist: true, defaultFields, timeZone });
}

/** Import writes headings in lower case, so `Title:` is taken to mean the field `title`. */
function withKnownNames(index: Index, text: string): string {
  let names: string[] | undefined;
  return text.replace(NAME_BEFORE_COLON, (name, at: number) => {
    if (text.slice(0, at).split('"').length % 2 === 0) return name;
    names ??= Object.keys(index.stats().fields);
    return meantName(name, names) ?? name;
  });
}

export function parse(index: Index, text: string, options: QueryOptions): Query {
  return parseQuery(index, withKnownNames(index, text), options);
}

/** The field that an argument means. An index without documents may yet gain any. */
export function fieldOf(index: Index, wanted: string): string {
  const names = Object.keys(index.stats().fields);
  const name = meantName(wanted, names);
  if (name !== undefined || index.size === 0) return name ?? wanted;
  throw new TypeError(`there is no field "${wanted}"; there are ${someNames(names)}`);
}

/** Sets the exit code, and tells of the parts of the query that were repaired or cannot match. */
export function reportNoMatch(index: Index, typed: string): void {
  process.exitCode = EXIT.noMatch;
  const text = withKnownNames(index, typed);
  for (const { offset, message } of index.explain(text).warnings)
    if (!isMailTerm(index, text.slice(offset))) tell(`warning: ${message}`);
  for (const { message, isMiscased } of unusedLabels(index, text))
    if (isMiscased) tell(`warning: ${message}`);
}
