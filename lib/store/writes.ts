// The requests of the writes, which an index, its promises and a transaction all make.

import { limits } from '../addon.js';
import {
  checkFlag,
  checkInteger,
  checkObject,
  checkOptions,
  checkString,
  wrongType,
} from '../checks.js';
import { limitError, RockchuckError } from '../errors.js';
import { writeNode } from '../query/encoder.js';
import { nodeOf, type Query } from '../query/query.js';
import type { AddOptions, Entry, LabelChanges } from '../types.js';
import { writeEntry } from '../wire/documents.js';
import { writeLabels, writeName } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import { Header, Request } from '../wire/request.js';
import type { Handle } from './handle.js';
import { fetchState } from './reads.js';

const ADD_OPTIONS = ['ifAbsent'] as const;
const LABEL_CHANGES = ['add', 'remove'] as const;
const ENTRY_COUNT = Header.size + 1;

export const INSIDE_ADD_ALL =
  'The entries of addAll must not write to the index while they are read. ' +
  'To commit something with them, use tx.addAll in a transaction';

export function checkIfAbsent(options: AddOptions | undefined): boolean {
  return checkFlag(checkOptions(options, ADD_OPTIONS).ifAbsent, 'ifAbsent');
}

export function checkEntries(entries: Iterable<Entry>): Iterable<Entry> {
  if (typeof entries !== 'object' || typeof entries?.[Symbol.iterator] !== 'function') {
    throw wrongType('entries', 'an array or another iterable', entries);
  }
  return entries;
}

export function emptyAddRequest(ifAbsent: boolean): Request {
  return Request.start(Op.add).flag(ifAbsent).number(0);
}

export function entryCount(request: Request): number {
  return request.numbers[ENTRY_COUNT] as number;
}

export function appendEntry(request: Request, entry: Entry): Request {
  return writeEntry(request, entry).fill(ENTRY_COUNT, entryCount(request) + 1);
}

export function addRequest(entry: Entry, options: AddOptions | undefined): Request {
  return appendEntry(emptyAddRequest(checkIfAbsent(options)), entry);
}

export function addAllRequest(entries: Iterable<Entry>, options: AddOptions | undefined): Request {
  const request = emptyAddRequest(checkIfAbsent(options));
  for (const entry of checkEntries(entries)) appendEntry(request, entry);
  return request;
}

export function idRequest(op: number, id: number): Request {
  checkInteger(id, 'An id');
  return Request.start(op).number(id);
}

export function setLabelRequest(id: number, label: string, isSet: boolean): Request {
  return writeName(idRequest(Op.setLabel, id), label, 'A label').flag(isSet);
}

/** A repaired mistake could widen what is changed, so text is read strictly. */
export function strictQueryRequest(op: number, handle: Handle, query: Query | string): Request {
  if (typeof query === 'string' && query.trim() === '') {
    throw new RockchuckError('PARSE', "The query is empty; use '*' to mean every document");
  }
  const refusesOtherFields = handle.syntax.fields !== undefined && fetchState(handle).size > 0;
  const node = nodeOf(query, { ...handle.syntax, strict: true, refusesOtherFields });
  return writeNode(Request.start(op), node);
}

export function relabelRequest(handle: Handle, query: Query | string, changes: LabelChanges) {
  const { add = [], remove = [] } = checkOptions(checkObject(changes, 'changes'), LABEL_CHANGES);
  const request = strictQueryRequest(Op.relabel, handle, query);
  writeLabels(writeLabels(request, add, 'add'), remove, 'remove');
  const removed = new Set(remove);
  const both = add.find((label) => removed.has(label));
  if (both !== undefined) throw new RangeError(`The label "${both}" is both added and removed`);
  return request;
}

export function writeMetaName(request: Request, name: string): Request {
  return writeName(request, name, "A meta entry's name");
}

export function setMetaRequest(name: string, text: string): Request {
  if (checkString(text, "A meta entry's text").length > limits.metaBytes) {
    throw limitError("A meta entry's text", limits.metaBytes, 'bytes');
  }
  return writeMetaName(Request.start(Op.setMeta), name).string(text);
}
