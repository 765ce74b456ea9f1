import { isDate, outOfRange, tagOf, wrongType } from '../checks.js';

/** Gives epoch milliseconds. */
export function checkTime(at: Date | number): number {
  if (typeof at !== 'number' && !isDate(at)) {
    throw wrongType('The time', 'a Date or epoch milliseconds', at);
  }
  const time = new Date(at).getTime();
  if (Number.isNaN(time)) throw outOfRange('The time', 'within the range of a Date', at);
  return time;
}

/** Refuses what JSON.stringify would silently turn into `null` or `{}`, or leave out. */
function refuseLoss(this: unknown, name: string, value: unknown): unknown {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return value;
    case 'number':
      if (Number.isFinite(value)) return value;
      break;
    case 'undefined':
      if (!Array.isArray(this)) return value; // an absent property reads the same
      break;
    case 'object':
      if (value === null || Array.isArray(value) || tagOf(value) === 'Object') return value;
  }
  throw wrongType(name === '' ? 'An item' : `"${name}" in an item`, 'a JSON value', value);
}

export function toJson(item: unknown): string {
  const json: string | undefined = JSON.stringify(item, refuseLoss);
  if (json === undefined) throw wrongType('An item', 'a JSON value', item);
  return json;
}
