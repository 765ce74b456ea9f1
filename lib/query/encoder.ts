import { writeKeyRange } from '../wire/keys.js';
import { NodeKind } from '../wire/protocol.generated.js';
import type { Request } from '../wire/request.js';
import { checkQueryLength, LITERAL, type Node, RangeKind, type WordNode } from './nodes.js';
import { type Interval, readingsOf } from './readings.js';

/** The time that relative dates count from. If it is 0, the first of them sets it. */
export interface Clock {
  now: number;
}

/** Writes a tree as the first text of a request. */
export function writeNode(request: Request, node: Node, clock: Clock = { now: 0 }): Request {
  request.number(node.kind);
  switch (node.kind) {
    case NodeKind.word:
      return writeWord(request, node, clock);
    case NodeKind.conjunction:
    case NodeKind.disjunction: {
      const children = node.detail;
      request.number(children.length);
      for (let i = 0; i < children.length; i++) writeNode(request, children[i] as Node, clock);
      return request;
    }
    case NodeKind.negation:
    case NodeKind.typed:
      return writeNode(request, node.detail, clock);
    case NodeKind.none:
      return request.number(node.offset);
    case NodeKind.label:
      return writeString(request, node.text);
    case NodeKind.field:
      writeString(request, node.text).number(node.offset).number(node.flags);
      return writeNode(request, node.detail, clock);
    case NodeKind.range:
      writeInterval(request, node.flags === RangeKind.date ? undefined : node.detail);
      return writeInterval(request, node.flags === RangeKind.number ? undefined : node.detail);
    case NodeKind.key:
      return writeKeyRange(request, node.detail);
    case NodeKind.ids:
      request.number(node.detail.length);
      for (const id of node.detail) request.number(id);
      return request;
    case NodeKind.defaults:
      return writeNode(request.strings(node.detail.fields), node.detail.child, clock);
    default:
      return request;
  }
}

function writeString(request: Request, text: string): Request {
  // The core checks the exact limit, which leaves out the names of fields.
  checkQueryLength((request.textLength + text.length) >>> 1);
  return request.string(text);
}

function writeInterval(request: Request, interval: Interval | undefined): Request {
  return request.number(interval?.[0] ?? Number.NaN).number(interval?.[1] ?? Number.NaN);
}

function writeWord(
  request: Request,
  { text, flags, offset, detail }: WordNode,
  clock: Clock,
): Request {
  writeString(request.number(flags & ~LITERAL), text).number(offset);
  if (detail === undefined) return request.flag(false);
  let { dates } = detail;
  if (detail.isRelative) {
    clock.now ||= Date.now();
    dates = readingsOf(text, false, detail.zone, clock.now)?.dates;
  }
  return writeInterval(writeInterval(request.flag(true), detail.numbers), dates);
}
