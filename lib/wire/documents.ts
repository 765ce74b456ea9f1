import { checkObject } from '../checks.js';
import type { Document, Entry } from '../types.js';
import { checkKey, readKey, writeOptionalKey } from './keys.js';
import { writeLabels } from './names.js';
import type { Reply } from './reply.js';
import type { Request } from './request.js';
import { readFields, writeFields } from './values.js';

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

export function readDocument(reply: Reply): Document {
  const id = reply.number();
  const key = readKey(reply);
  const fields = readFields(reply);
  const labels = reply.strings();
  return key.length === 0 ? { id, fields, labels } : { id, key, fields, labels };
}
