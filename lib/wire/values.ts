// The fields of a document, in a request and in a reply.

import { limits } from '../addon.js';
import { checkObject, isDate, outOfRange, tagOf, wrongType } from '../checks.js';
import { limitError } from '../errors.js';
import type { Fields, Value } from '../types.js';
import { writeName, writeText } from './names.js';
import { ValueTag } from './protocol.generated.js';
import type { Reply } from './reply.js';
import type { Request } from './request.js';

// V8 answers this from the enumeration cache inside for...in, but not Object.hasOwn.
const ownsProperty = Object.prototype.hasOwnProperty;

const VALUES = 'a string, number, boolean, Date, array or plain object';

/** Where a document's text and numbers must end. The core checks its exact size. */
interface Room {
  textEnd: number;
  numbersEnd: number;
}

/** An empty list counts, since it may be for a field of any kind. */
function hasOnlyStrings(list: readonly unknown[]): list is readonly string[] {
  for (let i = 0; i < list.length; i++) if (typeof list[i] !== 'string') return false;
  return true;
}

function writeList(
  request: Request,
  path: string,
  list: readonly unknown[],
  room: Room,
  depth: number,
): void {
  const { length } = list;
  if (hasOnlyStrings(list)) {
    request.number(ValueTag.strings).number(length);
    for (let i = 0; i < length; i++) writeText(request, list[i] as string, room.textEnd);
  } else {
    request.number(ValueTag.list).number(length);
    for (let i = 0; i < length; i++) writeValue(request, path, list[i], room, depth + 1);
  }
}

function writeObject(
  request: Request,
  path: string,
  object: Fields,
  room: Room,
  depth: number,
): void {
  const countPosition = request.number(ValueTag.object).reserve();
  let count = 0;
  for (const name in object) {
    const value = ownsProperty.call(object, name) ? object[name] : undefined;
    if (value === undefined) continue;
    if (name.length > limits.nameBytes)
      throw limitError("A field's name", limits.nameBytes, 'bytes');
    writeValue(writeText(request, name, room.textEnd), `${path}.${name}`, value, room, depth + 1);
    count++;
  }
  request.fill(countPosition, count);
}

function writeValue(
  request: Request,
  path: string,
  value: unknown,
  room: Room,
  depth: number,
): void {
  if (depth > limits.valueDepth)
    throw limitError(`Field "${path.slice(0, 80)}"`, limits.valueDepth, 'nested levels');
  if (request.numberCount > room.numbersEnd)
    throw limitError('A document', limits.documentBytes, 'bytes');
  if (typeof value === 'string') {
    writeText(request.number(ValueTag.string), value, room.textEnd);
  } else if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw outOfRange(`Field "${path}"`, 'a finite number', value);
    request.number(ValueTag.number).number(value);
  } else if (typeof value === 'boolean') {
    request.number(ValueTag.boolean).flag(value);
  } else if (value === null || value === undefined) {
    request.number(value === null ? ValueTag.null : ValueTag.undefined);
  } else if (Array.isArray(value)) {
    writeList(request, path, value, room, depth);
  } else if (value instanceof Date || isDate(value)) {
    const time = value.getTime();
    if (Number.isNaN(time)) throw outOfRange(`Field "${path}"`, 'a valid Date', value);
    request.number(ValueTag.date).number(time);
  } else if (tagOf(value) === 'Object') {
    writeObject(request, path, value as Fields, room, depth);
  } else {
    throw wrongType(`Field "${path}"`, VALUES, value);
  }
}

/** A field that is `undefined` is left out, and so is one that is `null` unless it `keepsNull`. */
export function writeFields(request: Request, given: object, keepsNull = false): Request {
  const fields = checkObject(given, "An entry's fields") as Fields;
  const countPosition = request.reserve();
  // No value that counts for eight bytes takes more than four numbers.
  const room = {
    textEnd: request.textLength + limits.documentBytes,
    numbersEnd: request.numberCount + limits.documentBytes / 2,
  };
  let count = 0;
  for (const name in fields) {
    if (!ownsProperty.call(fields, name)) continue;
    const value = fields[name];
    if (value === undefined || (value === null && !keepsNull)) continue;
    if (++count > limits.fields) throw limitError('A document', limits.fields, 'fields');
    writeValue(writeName(request, name, "A field's name"), name, value, room, 0);
  }
  // A Map or a promise would otherwise pass as an empty document.
  if (count === 0 && tagOf(fields) !== 'Object') {
    throw wrongType("An entry's fields", 'a plain object', fields);
  }
  return request.fill(countPosition, count);
}

export function readValue(reply: Reply): Value {
  switch (reply.number()) {
    case ValueTag.string:
      return reply.string();
    case ValueTag.strings:
      return reply.strings();
    case ValueTag.number:
      return reply.number();
    case ValueTag.date:
      return new Date(reply.number());
    case ValueTag.boolean:
      return reply.flag();
    case ValueTag.object:
      return readFields(reply);
    case ValueTag.list:
      return reply.list(readValue);
    case ValueTag.null:
      return null;
    default:
      return undefined;
  }
}

/** By position. A document mostly has the fields of the one before it. */
const lastNames = new Array<string>(32).fill('');

export function readFields(reply: Reply): Fields {
  let fields: Fields = {};
  for (let i = 0, count = reply.number(); i < count; i++) {
    const name = reply.name(lastNames[i % lastNames.length] as string);
    lastNames[i % lastNames.length] = name;
    // Assigning to __proto__ would set the prototype; a computed name in a literal does not.
    if (name === '__proto__') fields = { ...fields, [name]: readValue(reply) };
    else fields[name] = readValue(reply);
  }
  return fields;
}
