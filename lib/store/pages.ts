// The request and the reply of `page`.

import { limits } from '../addon.js';
import {
  checkBound,
  checkChoice,
  checkInteger,
  checkName,
  checkNames,
  checkOptions,
  checkString,
  wrongType,
} from '../checks.js';
import { RockchuckError } from '../errors.js';
import type { Query } from '../query/query.js';
import type { Hit, Page, PageOptions, Snippet } from '../types.js';
import { readDocument } from '../wire/documents.js';
import { writeName, writeOptionalName, writeOptionalNames } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import type { Request } from '../wire/request.js';
import type { Handle } from './handle.js';
import {
  isOldestFirst,
  queryRequest,
  readOptions,
  readRanges,
  type When,
  type With,
} from './reads.js';

const DEFAULT_PAGE_SIZE = 20;
const OPTIONS = readOptions(
  'limit',
  'cursor',
  'offset',
  'order',
  'orderBy',
  'collapse',
  'select',
  'snippet',
);
/** If the query has a relative date, the core's cursor is followed by the first page's time. */
const CURSOR_AND_NOW = /^(.*)_([1-9a-z][0-9a-z]{0,9})$/;

/** Gives the core's cursor, which vouches for the time too, and the time or 0. */
function splitCursor(cursor: string | undefined): [string | undefined, number] {
  if (cursor === undefined) return [undefined, 0];
  if (checkString(cursor, 'cursor').length > limits.queryBytes) {
    throw new RockchuckError('PARSE', "The cursor is not one that this index's page() gave");
  }
  const [, own, now] = CURSOR_AND_NOW.exec(cursor) ?? [];
  return now === undefined ? [cursor, 0] : [own, Number.parseInt(now, 36)];
}

function writeOrderBy(
  request: Request,
  orderBy: PageOptions['orderBy'],
  oldestFirst: boolean,
): void {
  if (!Array.isArray(orderBy)) {
    if (typeof orderBy === 'object')
      throw wrongType('orderBy', "a name, or a list like [['date', 'desc']]", orderBy);
    writeOptionalName(request, orderBy, 'orderBy');
    if (orderBy !== undefined) request.flag(!oldestFirst);
    return;
  }
  const sorts: unknown[] = [...orderBy];
  request.number(sorts.length);
  for (const sort of sorts) {
    if (!Array.isArray(sort) || sort.length !== 2) {
      throw wrongType('Each of orderBy', "a pair like ['date', 'desc']", sort);
    }
    writeName(request, sort[0], 'A field of orderBy');
    request.flag(checkChoice(sort[1] ?? null, 'A direction of orderBy', 'asc', 'desc'));
  }
}

function readSnippet(reply: Reply): Snippet {
  return { text: reply.string(), ranges: readRanges(reply) };
}

/** `listed` are the fields of the snippets, if they were given as a list. */
function readHit<F>(reply: Reply, listed: string[] | undefined): Hit<F> {
  const hit: Hit<F> = readDocument(reply);
  const count = reply.number();
  if (listed) hit.snippets = Object.fromEntries(listed.map((field) => [field, readSnippet(reply)]));
  else if (count > 0) hit.snippet = readSnippet(reply);
  return hit;
}

export function pageRequest(
  handle: Handle,
  query: Query | string,
  options: With<PageOptions>,
  when: When,
): { request: Request; read<F>(reply: Reply): Page<F> } {
  const checked = checkOptions(options, OPTIONS[when]);
  const {
    limit = DEFAULT_PAGE_SIZE,
    offset = 0,
    order,
    orderBy,
    collapse,
    select,
    snippet,
  } = checked;
  const [cursor, now] = splitCursor(checked.cursor);
  const clock = { now };
  const oldestFirst = isOldestFirst(order);
  const request = queryRequest(Op.page, handle, query, checked.timeoutMs, clock)
    .number(checkBound(limit, 'limit', 1))
    .number(checkInteger(offset, 'offset'))
    .flag(oldestFirst)
    .optionalString(cursor)
    .number(clock.now);
  writeOrderBy(request, orderBy, oldestFirst);
  writeOptionalName(request, collapse, 'collapse');
  const listed = Array.isArray(snippet) ? checkNames(snippet, 'snippet') : undefined;
  request.strings(listed ?? (snippet === undefined ? [] : [checkName(snippet, 'snippet')]));
  writeOptionalNames(request, select, 'select');
  return {
    request,
    read<F>(reply: Reply) {
      const hits = reply.list(() => readHit<F>(reply, listed));
      const next = reply.optionalString();
      return { hits, next: next && clock.now ? `${next}_${clock.now.toString(36)}` : next };
    },
  };
}
