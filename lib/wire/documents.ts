import { limits } from '../addon.js';
import { checkName, checkObject, isDate, outOfRange, tagOf, wrongType } from '../checks.js';
import { limitError } from '../errors.js';
import type { Document, Entry, Value } from '../types.js';
import { checkKey, readKey, writeOptionalKey } from './keys.js';
import { ValueTag } from './protocol.generated.js';
import type { Reply } from './reply.js';
import type { Request } from './request.js';

// V8 answers this from the enumeration cache inside for...in, but not Object.hasOwn.
const ownsProperty = Object.prototype.hasOwnProperty;

/** Writes the name of a field, a label or a meta entry. */
export function writeName(request: Request, value: unknown, what: string): Request {
  const name = checkName(value, what);
  if (name.length > limits.nameBytes) throw limitError(what, limits.nameBytes, 'bytes');
  return request.string(name);
}

export function writeOptionalName(request: Request, value: unknown, what: string): Request {
  return value === undefined ? request.flag(false) : writeName(request.flag(true), value, what);
}

export function writeLabels(request: Request, labels: unknown, what: string): Request {
  if (!Array.isArray(labels)) throw wrongType(what, 'an array of strings', labels);
  const { length } = labels;
  request.number(length);
  for (let i = 0; i < length; i++) writeName(request, labels[i], 'A label');
  return request;
}

/** Writes text, unless that would take the request's text past `end`. */
export function writeText(request: Request, text: string, end: number): Request {
  if (request.textLength + text.length > end) {
    throw limitError("A document's text", limits.documentBytes, 'bytes');
  }
  return request.string(text);
}

function writeValue(request: Request, name: string, value: unknown, textEnd: number): void {
  if (typeof value === 'string') {
    writeText(request.number(ValueTag.string), value, textEnd);
  } else if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw outOfRange(`Field "${name}"`, 'a finite number', value);
    request.number(ValueTag.number).number(value);
  } else if (Array.isArray(value)) {
    const { length } = value;
    request.number(ValueTag.strings).number(length);
    for (let i = 0; i < length; i++) {
      const item: unknown = value[i];
      if (typeof item !== 'string') throw wrongType(`An item of field "${name}"`, 'a string', item);
      writeText(request, item, textEnd);
    }
  } else if (value instanceof Date || isDate(value)) {
    const time = value.getTime();
    if (Number.isNaN(time)) throw outOfRange(`Field "${name}"`, 'a valid Date', value);
    request.number(ValueTag.date).number(time);
  } else {
    throw wrongType(`Field "${name}"`, 'a string, an array of strings, a number or a Date', value);
  }
}

function writeFields(request: Request, fields: Entry['fields']): void {
  const countPosition = request.reserve();
  const textEnd = request.textLength + limits.documentBytes;
  let count = 0;
  for (const name in checkObject(fields, "An entry's fields")) {
    if (!ownsProperty.call(fields, name)) continue;
    const value = fields[name];
    if (value === undefined || value === null) continue;
    if (++count > limits.fields) throw limitError('A document', limits.fields, 'fields');
    writeValue(writeName(request, name, "A field's name"), name, value, textEnd);
  }
  // A Map or a promise would otherwise pass as an empty document.
  if (count === 0 && tagOf(fields) !== 'Object') {
    throw wrongType("An entry's fields", 'a plain object', fields);
  }
  request.fill(countPosition, count);
}

export function writeEntry(request: Request, entry: Entry): Request {
  for (const name in checkObject(entry, 'An entry')) {
    if (name === 'fields' || name === 'labels' || name === 'key') continue;
    if (name === 'id' || name === 'snippet') continue; // so that a Document or a Hit is an Entry
    throw new TypeError(`An entry has fields, labels and a key, but no "${name}"`);
  }
  const { key, fields, labels } = entry;
  writeOptionalKey(request, key === undefined ? undefined : checkKey(key));
  writeFields(request, fields);
  if (labels === undefined) return request.flag(false);
  return writeLabels(request.flag(true), labels, 'labels');
}

function readValue(reply: Reply): Value {
  switch (reply.number()) {
    case ValueTag.string:
      return reply.string();
    case ValueTag.strings:
      return reply.strings();
    case ValueTag.number:
      return reply.number();
    default:
      return new Date(reply.number());
  }
}

export function readDocument(reply: Reply): Document {
  const id = reply.number();
  const key = readKey(reply);
  let fields: Document['fields'] = {};
  for (let left = reply.number(); left > 0; left--) {
    const name = reply.string();
    // Assigning to __proto__ would set the prototype; a computed name in a literal does not.
    if (name === '__proto__') fields = { ...fields, [name]: readValue(reply) };
    else fields[name] = readValue(reply);
  }
  const labels = reply.strings();
  return key.length === 0 ? { id, fields, labels } : { id, key, fields, labels };
}
