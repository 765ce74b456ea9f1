// The requests and replies of the reads that more than one caller makes.

import { limits } from '../addon.js';
import { checkBound, checkChoice, checkInteger, checkOptions, checkString } from '../checks.js';
import { type ErrorCode, RockchuckError } from '../errors.js';
import { writeNode } from '../query/encoder.js';
import type { Node } from '../query/nodes.js';
import { nodeOf, type Query } from '../query/query.js';
import type {
  CountOptions,
  FieldKind,
  Hit,
  Order,
  Page,
  PageOptions,
  Range,
  SearchOptions,
  Stats,
} from '../types.js';
import { readDocument } from '../wire/documents.js';
import { type KeyParts, writeKey } from '../wire/keys.js';
import { writeOptionalName } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Request } from '../wire/request.js';
import type { Handle } from './handle.js';

const DEFAULT_PAGE_SIZE = 20;
const SEARCH_OPTIONS = ['limit', 'order', 'before', 'after'] as const;
const COUNT_OPTIONS = ['distinct'] as const;
const PAGE_OPTIONS = ['limit', 'cursor', 'order', 'orderBy', 'collapse', 'snippet'] as const;

export function isOldestFirst(order: Order | undefined): boolean {
  return checkChoice(order, 'order', 'newest', 'oldest');
}

export function queryRequest(op: number, handle: Handle, query: Query | string): Request {
  const node = nodeOf(query, handle.syntax);
  return writeNode(Request.start(op), node);
}

/** Asks for matching ids above `after` and below `before`. */
export function idsRequest(
  node: Node,
  limit: number,
  oldestFirst: boolean,
  after: number,
  before: number,
): Request {
  const request = writeNode(Request.start(Op.search), node);
  return request.number(limit).flag(oldestFirst).number(after).number(before);
}

export function searchRequest(handle: Handle, query: Query | string, options?: SearchOptions) {
  const { limit, order, before, after } = checkOptions(options, SEARCH_OPTIONS);
  return idsRequest(
    nodeOf(query, handle.syntax),
    checkBound(limit, 'limit'),
    isOldestFirst(order),
    after === undefined ? 0 : checkInteger(after, 'after'),
    checkBound(before, 'before'),
  );
}

export function countRequest(handle: Handle, query: Query | string, options?: CountOptions) {
  const { distinct } = checkOptions(options, COUNT_OPTIONS);
  return writeOptionalName(queryRequest(Op.count, handle, query), distinct, 'distinct');
}

export function pageRequest(handle: Handle, query: Query | string, options?: PageOptions) {
  const checked = checkOptions(options, PAGE_OPTIONS);
  const { limit = DEFAULT_PAGE_SIZE, cursor, order, orderBy, collapse, snippet } = checked;
  if (cursor !== undefined && checkString(cursor, 'cursor').length > limits.queryBytes) {
    throw new RockchuckError('PARSE', "The cursor is not one that this index's page() gave");
  }
  const request = queryRequest(Op.page, handle, query)
    .number(checkBound(limit, 'limit', 1))
    .number(0)
    .flag(isOldestFirst(order))
    .optionalString(cursor);
  writeOptionalName(request, orderBy, 'orderBy');
  if (orderBy !== undefined) request.flag(!isOldestFirst(order));
  writeOptionalName(request, collapse, 'collapse');
  writeOptionalName(request, snippet, 'snippet');
  return { request, read: readPage };
}

export function labelCountsRequest(handle: Handle, query: Query | string | undefined): Request {
  return queryRequest(Op.labelCounts, handle, query === undefined ? '*' : query);
}

export function readRanges(reply: Reply): Range[] {
  return reply.list(() => [reply.number(), reply.number()]);
}

function readHit(reply: Reply): Hit {
  const hit: Hit = readDocument(reply);
  if (reply.number() > 0) hit.snippet = { text: reply.string(), ranges: readRanges(reply) };
  return hit;
}

function readPage(reply: Reply): Page {
  return { hits: reply.list(readHit), next: reply.optionalString() };
}

export function readLabelCounts(reply: Reply): Map<string, number> {
  const counts = new Map<string, number>();
  for (let left = reply.number(); left > 0; left--) counts.set(reply.string(), reply.number());
  return counts;
}

export function fetchState(handle: Handle): { size: number; version: number; lastId: number } {
  const reply = handle.call(Request.start(Op.state));
  return { size: reply.number(), version: reply.number(), lastId: reply.number() };
}

/** Gives `undefined` if there is no such document. */
export function fetchLabels(handle: Handle, id: number): string[] | undefined {
  const reply = handle.call(Request.start(Op.labelsOf).flag(false).number(id));
  return reply.flag() ? reply.strings() : undefined;
}

export function fetchId(handle: Handle, key: KeyParts): number | undefined {
  return handle.call(writeKey(Request.start(Op.idOf).flag(false), key)).number() || undefined;
}

export function fetchStats(handle: Handle): Stats {
  const reply = handle.call(Request.start(Op.stats));
  return {
    documents: reply.number(),
    deleted: reply.number(),
    segments: reply.number(),
    unsealedSegments: reply.number(),
    bytes: reply.number(),
    formatVersion: reply.number(),
    openHandles: reply.number(),
    store: reply.flag(),
    foldAccents: reply.flag(),
    kernels: reply.string(),
    backgroundError: reply.flag()
      ? {
          code: reply.string() as ErrorCode,
          message: reply.string(),
          time: new Date(reply.number()),
        }
      : undefined,
    fields: Object.fromEntries(reply.list(() => [reply.string(), reply.string() as FieldKind])),
  };
}
