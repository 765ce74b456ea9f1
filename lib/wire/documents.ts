import { checkInteger, checkObject, wrongType } from '../checks.js';
import type { Document, Entry, Ref } from '../types.js';
import { checkKey, type KeyParts, readKey, writeKey, writeOptionalKey } from './keys.js';
import { writeLabels } from './names.js';
import { RefKind } from './protocol.generated.js';
import type { Reply } from './reply.js';
import type { Request } from './request.js';
import { readFields, writeFields } from './values.js';

/** Gives the id, or the parts of the key. */
export function checkRef(ref: Ref): number | KeyParts {
  if (typeof ref === 'string' || Array.isArray(ref))
    throw wrongType('An id', 'a number (give a key as { key })', ref);
  return typeof ref === 'object' && ref !== null && 'key' in ref
    ? checkKey(ref.key)
    : checkInteger(ref, 'An id');
}

export function writeRef(request: Request, ref: Ref): Request {
  const checked = checkRef(ref);
  return typeof checked === 'number'
    ? request.number(RefKind.id).number(checked)
    : writeKey(request.number(RefKind.key), checked);
}

/** Gives the entry's key. */
export function writeEntry(request: Request, entry: Entry<object>): KeyParts | undefined {
  for (const name in checkObject(entry, 'An entry')) {
    if (name === 'fields' || name === 'labels' || name === 'key') continue;
    // A Document or a Hit is an Entry too.
    if (name === 'id' || name === 'snippet' || name === 'snippets') continue;
    throw new TypeError(`An entry has fields, labels and a key, but no "${name}"`);
  }
  const { key, fields, labels } = entry;
  const parts = key === undefined ? undefined : checkKey(key);
  writeFields(writeOptionalKey(request, parts), fields).flag(labels !== undefined);
  if (labels !== undefined) writeLabels(request, labels, 'labels');
  return parts;
}

export function readDocument<F>(reply: Reply): Document<F> {
  const id = reply.number();
  const key = readKey(reply);
  const fields = readFields(reply) as F;
  const labels = reply.strings();
  return key.length === 0 ? { id, fields, labels } : { id, key, fields, labels };
}

export function readOptionalDocument<F>(reply: Reply): Document<F> | undefined {
  return reply.flag() ? readDocument(reply) : undefined;
}
