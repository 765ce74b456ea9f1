// The requests and replies of the reads that more than one caller makes.

import {
  checkBound,
  checkChoice,
  checkInteger,
  checkOptions,
  checkString,
  checkTimeout,
} from '../checks.js';
import type { ErrorCode } from '../errors.js';
import { type Clock, writeNode } from '../query/encoder.js';
import type { Node } from '../query/nodes.js';
import type { Repair } from '../query/parser.js';
import { print } from '../query/printer.js';
import { nodeOf, type Query } from '../query/query.js';
import type {
  CountOptions,
  Explanation,
  FieldKind,
  GetOptions,
  LabelCountsOptions,
  Order,
  Range,
  ReadOptions,
  Ref,
  SearchOptions,
  Stats,
  WaitOptions,
} from '../types.js';
import { writeRef } from '../wire/documents.js';
import { type KeyParts, writeKey } from '../wire/keys.js';
import { writeOptionalName, writeOptionalNames } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Header, Request } from '../wire/request.js';
import type { Handle } from './handle.js';

/** Whether a read is synchronous, or one of the promises. */
export type When = 'now' | 'later';
export type With<Options> = (Options & WaitOptions) | undefined;

/** The names of a read's options, with those that all reads have. */
export function readOptions<Name extends string = never>(
  ...names: Name[]
): Record<When, (Name | 'timeoutMs' | 'signal')[]> {
  return { now: [...names, 'timeoutMs'], later: [...names, 'timeoutMs', 'signal'] };
}

const PLAIN_OPTIONS = readOptions();
const SEARCH_OPTIONS = readOptions('limit', 'order', 'before', 'after');
const COUNT_OPTIONS = readOptions('distinct');
const GET_OPTIONS = readOptions('select');
const LABEL_COUNTS_OPTIONS = readOptions('prefix');

export function isOldestFirst(order: Order | undefined): boolean {
  return checkChoice(order, 'order', 'newest', 'oldest');
}

/** Gives the request the caller's timeout, or else the handle's. */
export function timed(request: Request, handle: Handle, timeoutMs: number | undefined): Request {
  return request.fill(Header.timeoutMs, checkTimeout(timeoutMs, handle.timeoutMs));
}

export function queryRequest(
  op: number,
  handle: Handle,
  query: Query | string,
  timeoutMs: number | undefined,
  clock?: Clock,
): Request {
  const node = nodeOf(query, handle.syntax);
  return timed(writeNode(Request.start(op), node, clock), handle, timeoutMs);
}

/** Asks for matching ids above `after` and below `before`. */
export function idsRequest(
  node: Node,
  limit: number,
  oldestFirst: boolean,
  after: number,
  before: number,
  clock?: Clock,
): Request {
  const request = writeNode(Request.start(Op.search), node, clock);
  return request.number(limit).flag(oldestFirst).number(after).number(before);
}

export function searchRequest(
  handle: Handle,
  query: Query | string,
  options: With<SearchOptions>,
  when: When,
): Request {
  const { limit, order, before, after, timeoutMs } = checkOptions(options, SEARCH_OPTIONS[when]);
  const request = idsRequest(
    nodeOf(query, handle.syntax),
    checkBound(limit, 'limit'),
    isOldestFirst(order),
    after === undefined ? 0 : checkInteger(after, 'after'),
    checkBound(before, 'before'),
  );
  return timed(request, handle, timeoutMs);
}

export function countRequest(
  handle: Handle,
  query: Query | string,
  options: With<CountOptions>,
  when: When,
): Request {
  const { distinct, timeoutMs } = checkOptions(options, COUNT_OPTIONS[when]);
  return writeOptionalName(queryRequest(Op.count, handle, query, timeoutMs), distinct, 'distinct');
}

/** `lookup` is the request so far. As a callback of an array's method, `get` is also given a position. */
export function getRequest(
  lookup: Request,
  handle: Handle,
  ref: Ref,
  options: With<GetOptions>,
  when: When,
): Request {
  const { select, timeoutMs } = checkOptions(
    typeof options === 'number' ? undefined : options,
    GET_OPTIONS[when],
  );
  return timed(writeOptionalNames(writeRef(lookup, ref), select, 'select'), handle, timeoutMs);
}

export function labelCountsRequest(
  handle: Handle,
  query: Query | string | undefined,
  options: With<LabelCountsOptions>,
  when: When,
): Request {
  const { prefix = '', timeoutMs } = checkOptions(options, LABEL_COUNTS_OPTIONS[when]);
  const request = queryRequest(
    Op.labelCounts,
    handle,
    query === undefined ? '*' : query,
    timeoutMs,
  );
  return request.string(checkString(prefix, 'prefix'));
}

/** The parser knows the repairs, and the core what cannot match. */
export function explainRequest(
  handle: Handle,
  query: Query | string,
  options: With<ReadOptions>,
  when: When,
): { request: Request; read(reply: Reply): Explanation } {
  const { timeoutMs } = checkOptions(options, PLAIN_OPTIONS[when]);
  const repairs: Repair[] = [];
  const node = nodeOf(query, handle.syntax, repairs);
  return {
    request: timed(writeNode(Request.start(Op.explain), node), handle, timeoutMs),
    read(reply) {
      const found = reply.list(() => ({ offset: reply.number(), message: reply.string() }));
      return {
        query: print(node),
        warnings: [...repairs, ...found]
          .map(({ offset, message }) => ({ offset, message }))
          .sort((a, b) => a.offset - b.offset),
      };
    },
  };
}

export function readRanges(reply: Reply): Range[] {
  return reply.list(() => [reply.number(), reply.number()]);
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
  const reply = handle.call(writeRef(Request.start(Op.labelsOf).flag(false), id));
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
