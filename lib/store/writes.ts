// The writes that an index, a transaction, the promises and a batch all have.

import { limits } from '../addon.js';
import { checkNoMore, checkObject, checkOptions, checkString } from '../checks.js';
import { limitError, RockchuckError } from '../errors.js';
import { writeNode } from '../query/encoder.js';
import { nodeOf, type Query } from '../query/query.js';
import type { AddOptions, Changes, Entry, LabelChanges, Ref } from '../types.js';
import { writeRef } from '../wire/documents.js';
import { writeLabels, writeName } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Request } from '../wire/request.js';
import { writeFields } from '../wire/values.js';
import { addRequest } from './additions.js';
import type { Handle } from './handle.js';
import { fetchState } from './reads.js';

const LABEL_CHANGES = ['add', 'remove'] as const;
const CHANGES = ['fields', 'addLabels', 'removeLabels'] as const;
const NARROW_THE_QUERY = 'it changes every match, so narrow the query instead';

/** What the caller of a write gets, by when the write is done. */
interface Outcome<T> {
  now: T;
  later: Promise<T>;
  queued: undefined;
}

/** Makes a request, has it done, and reads its reply. */
export type Run<When extends keyof Outcome<unknown>> = <T>(
  build: () => Request,
  read: (reply: Reply) => T,
) => Outcome<T>[When];

const readNothing = (): void => {};
const readFlag = (reply: Reply): boolean => reply.flag();
const readNumber = (reply: Reply): number => reply.number();

function readOnlyId(reply: Reply): number {
  reply.number();
  return reply.number();
}

export abstract class Writes<F extends object, When extends keyof Outcome<unknown>> {
  readonly #handle: Handle;
  readonly #run: Run<When>;

  protected constructor(handle: Handle, run: Run<When>) {
    this.#handle = handle;
    this.#run = run;
  }

  /** Adds a document, replacing any that has the same key, and gives its id. */
  add(entry: Entry<F>, options?: AddOptions): Outcome<number>[When] {
    return this.#run(() => addRequest(entry, options), readOnlyId);
  }

  /** Adds all of the entries or none, and gives their ids. */
  abstract addAll(entries: Iterable<Entry<F>>, options?: AddOptions): Outcome<number[]>[When];

  /** Changes some fields and labels. Gives the id, which is new if a field changed. Throws `NOT_FOUND`. */
  update(ref: Ref, changes: Changes<F>): Outcome<number>[When] {
    return this.#run(() => updateRequest(ref, changes), readNumber);
  }

  /** Whether there was such a document. */
  delete(ref: Ref): Outcome<boolean>[When] {
    return this.#run(() => writeRef(Request.start(Op.remove), ref), readFlag);
  }

  /** Deletes every match, and gives their number. Text is parsed strictly. */
  deleteWhere(query: Query | string): Outcome<number>[When];
  deleteWhere(query: Query | string, ...extra: unknown[]): Outcome<number>[When] {
    return this.#run(() => {
      checkNoMore(extra, 'deleteWhere', NARROW_THE_QUERY);
      return strictQueryRequest(Op.removeWhere, this.#handle, query);
    }, readNumber);
  }

  /** Throws `NOT_FOUND` for an unknown or deleted document. */
  addLabel(ref: Ref, label: string): Outcome<void>[When] {
    return this.#run(() => setLabelRequest(ref, label, true), readNothing);
  }

  /** Throws `NOT_FOUND` for an unknown or deleted document. */
  removeLabel(ref: Ref, label: string): Outcome<void>[When] {
    return this.#run(() => setLabelRequest(ref, label, false), readNothing);
  }

  /** Changes the labels of every match, and gives how many changed. Text is parsed strictly. */
  relabel(query: Query | string, changes: LabelChanges): Outcome<number>[When];
  relabel(
    query: Query | string,
    changes: LabelChanges,
    ...extra: unknown[]
  ): Outcome<number>[When] {
    return this.#run(() => {
      checkNoMore(extra, 'relabel', NARROW_THE_QUERY);
      const { add = [], remove = [] } = checkOptions(
        checkObject(changes, 'changes'),
        LABEL_CHANGES,
      );
      const request = strictQueryRequest(Op.relabel, this.#handle, query);
      return writeLabelChanges(request, add, remove, '');
    }, readNumber);
  }

  /** Keeps a small text beside the documents, such as the position reached in a feed. */
  setMeta(name: string, text: string): Outcome<void>[When] {
    return this.#run(() => setMetaRequest(name, text), readNothing);
  }
}

function updateRequest(ref: Ref, changes: Changes<object>): Request {
  const {
    fields = {},
    addLabels = [],
    removeLabels = [],
  } = checkOptions(checkObject(changes, 'changes'), CHANGES);
  const request = writeFields(writeRef(Request.start(Op.update), ref), fields, true);
  return writeLabelChanges(request, addLabels, removeLabels, 'Labels');
}

function setLabelRequest(ref: Ref, label: string, isSet: boolean): Request {
  return writeName(writeRef(Request.start(Op.setLabel), ref), label, 'A label').flag(isSet);
}

/** A repaired mistake could widen what is changed, so text is read strictly. */
function strictQueryRequest(op: number, handle: Handle, query: Query | string): Request {
  if (typeof query === 'string' && query.trim() === '') {
    throw new RockchuckError('PARSE', "The query is empty; use '*' to mean every document");
  }
  const refusesOtherFields = handle.syntax.fields !== undefined && fetchState(handle).size > 0;
  const node = nodeOf(query, { ...handle.syntax, strict: true, refusesOtherFields });
  return writeNode(Request.start(op), node);
}

/** The two options' names are `add` and `remove`, and then the suffix. */
function writeLabelChanges(
  request: Request,
  add: readonly string[],
  remove: readonly string[],
  suffix: string,
): Request {
  writeLabels(writeLabels(request, add, `add${suffix}`), remove, `remove${suffix}`);
  if (add.length === 0 || remove.length === 0) return request;
  const removed = new Set(remove);
  const both = add.find((label) => removed.has(label));
  if (both !== undefined) throw new RangeError(`The label "${both}" is both added and removed`);
  return request;
}

export function writeMetaName(request: Request, name: string): Request {
  return writeName(request, name, "A meta entry's name");
}

function setMetaRequest(name: string, text: string): Request {
  if (checkString(text, "A meta entry's text").length > limits.metaBytes) {
    throw limitError("A meta entry's text", limits.metaBytes, 'bytes');
  }
  return writeMetaName(Request.start(Op.setMeta), name).string(text);
}
