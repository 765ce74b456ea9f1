// The single values inside a document's lists and objects. Each belongs to the field that its
// dotted path names, as it does in the index.
import type { Fields, Value } from '../index.js';

export type Leaf = string | number | boolean | Date;

/** The index's limit, which also keeps these walks from running out of stack. */
const MAX_DEPTH = 64;

export function isLeaf(value: Value): value is Leaf {
  return typeof value === 'object' ? value instanceof Date : value !== undefined;
}

function someWithin(
  value: Value,
  path: string,
  test: (leaf: Leaf, path: string) => unknown,
  depth: number,
): boolean {
  if (depth > MAX_DEPTH) throw new RangeError(`the record is nested more than ${MAX_DEPTH} deep`);
  if (isLeaf(value)) return !!test(value, path);
  if (Array.isArray(value)) {
    for (const item of value) if (someWithin(item, path, test, depth + 1)) return true;
  } else {
    const members = value as Fields;
    for (const name in members)
      if (someWithin(members[name], `${path}.${name}`, test, depth + 1)) return true;
  }
  return false;
}

/** Visits the leaves in order, until one passes the test. */
export function someLeaf(fields: Fields, test: (leaf: Leaf, path: string) => unknown): boolean {
  for (const name in fields) {
    const value = fields[name];
    // Most values are leaves, and V8 does not inline the recursion.
    if (isLeaf(value) ? test(value, name) : someWithin(value, name, test, 0)) return true;
  }
  return false;
}

export function forEachLeaf(fields: Fields, visit: (leaf: Leaf, path: string) => void): void {
  someLeaf(fields, (leaf, path) => void visit(leaf, path));
}

export function leavesByPath(fields: Fields): Map<string, Leaf[]> {
  const found = new Map<string, Leaf[]>();
  forEachLeaf(fields, (leaf, path) => {
    const earlier = found.get(path);
    if (earlier) earlier.push(leaf);
    else found.set(path, [leaf]);
  });
  return found;
}

/** Gives the leaf's new value, or undefined to remove it. */
type Change = (leaf: Leaf, path: string) => Leaf | undefined;

/** Undefined if the value is removed, or all that was in it. */
function changed(value: NonNullable<Value>, path: string, change: Change): Value {
  if (isLeaf(value)) return change(value, path);
  if (!Array.isArray(value))
    return changeMembers(value as Fields, `${path}.`, change) ? value : undefined;
  let removed = 0;
  for (let at = 0; at < value.length; at++) {
    if (value[at] == null) continue;
    // A null keeps the other items in their places.
    value[at] = changed(value[at], path, change) ?? null;
    if (value[at] === null) removed++;
  }
  return removed > 0 && removed === value.length ? undefined : value;
}

/** Whether the object is worth keeping: false if the change has emptied it. */
function changeMembers(members: Fields, prefix: string, change: Change): boolean {
  let isAnyRemoved = false;
  for (const name in members) {
    const value = members[name];
    if (value == null) continue;
    const path = prefix === '' ? name : prefix + name;
    const next = isLeaf(value) ? change(value, path) : changed(value, path, change);
    if (next === value) continue;
    if (next === undefined) isAnyRemoved = delete members[name];
    else members[name] = next;
  }
  return !isAnyRemoved || Object.keys(members).length > 0;
}

/** Changes the leaves in place. */
export function changeLeaves(fields: Fields, change: Change): void {
  changeMembers(fields, '', change);
}
