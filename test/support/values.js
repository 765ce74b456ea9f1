// The model's view of a document's fields, which may hold lists and objects to any depth.

const isAbsent = (value) => value === null || value === undefined;
const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

/** Leaves out each member for which `change` gives `undefined`. */
function mapMembers(object, change) {
  const members = Object.entries(object).map(([name, value]) => [name, change(value, name)]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

function withoutUndefined(value) {
  if (Array.isArray(value)) return value.map(withoutUndefined);
  return isObject(value) ? mapMembers(value, withoutUndefined) : value;
}

/** What is kept of an entry's fields: no object has `undefined`, and the top has no `null`. */
export function keptFields(given) {
  return mapMembers(given, (value) => withoutUndefined(value) ?? undefined);
}

/** For each dotted path that has any, its strings, numbers, dates and booleans, in order. */
export function valuesByPath(fields) {
  const found = {};
  function visit(value, path) {
    if (Array.isArray(value)) for (const item of value) visit(item, path);
    else if (isObject(value)) for (const name in value) visit(value[name], `${path}.${name}`);
    else if (!isAbsent(value)) found[path] = [...(found[path] ?? []), value];
  }
  for (const name in fields) visit(fields[name], name);
  return found;
}

/** The fields as an index with `store: false` keeps them. `isText` is asked about paths. */
export function withoutText(fields, isText) {
  const isString = (value) => typeof value === 'string';
  const vanishes = (value, path) =>
    isText(path) && (isString(value) || (Array.isArray(value) && value.every(isString)));
  function strip(value, path) {
    if (vanishes(value, path)) return undefined;
    if (Array.isArray(value))
      return value.filter((item) => !vanishes(item, path)).map((item) => strip(item, path));
    if (!isObject(value)) return value;
    return mapMembers(value, (member, name) => strip(member, `${path}.${name}`));
  }
  return mapMembers(fields, strip);
}

/** The values at those paths, with the objects and lists that lead to them. */
export function selected(fields, paths) {
  function prune(value, path) {
    if (paths.includes(path)) return value;
    if (!paths.some((wanted) => wanted.startsWith(`${path}.`))) return undefined;
    if (Array.isArray(value)) return value.map((item) => prune(item, path)).filter(Boolean);
    if (!isObject(value)) return undefined;
    return mapMembers(value, (member, name) => prune(member, `${path}.${name}`));
  }
  return mapMembers(fields, prune);
}

/** A number or string that is equal for equal values of one kind, and rises as they do. */
export function rankOf(value) {
  // One character for each byte of UTF-8, whose order is that of code points.
  return typeof value === 'string' ? Buffer.from(value).toString('latin1') : Number(value);
}

const SORTED_BYTES = 1024;

/** What a page sorts by, for text that needs no folding beyond lower case. */
export function sortRankOf(value) {
  if (typeof value !== 'string') return rankOf(value);
  return rankOf(value.toLowerCase()).slice(0, SORTED_BYTES);
}

export function compareRanks(a, b) {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
