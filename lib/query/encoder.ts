import { writeKeyRange } from '../wire/keys.js';
import { Kind, UnknownField, WordFlags } from '../wire/protocol.js';
import type { Request } from '../wire/request.js';
import { checkQueryLength, type FieldNode, LITERAL, type Node, type WordNode } from './nodes.js';
import type { Interval } from './readings.js';

/** Writes a tree as the first text of a request. */
export function writeNode(request: Request, node: Node): Request {
  request.number(node.kind);
  switch (node.kind) {
    case Kind.word:
      return writeWord(request, node);
    case Kind.conjunction:
    case Kind.disjunction: {
      const children = node.detail;
      request.number(children.length);
      for (let i = 0; i < children.length; i++) writeNode(request, children[i] as Node);
      return request;
    }
    case Kind.negation:
    case Kind.typed:
      return writeNode(request, node.detail);
    case Kind.label:
      return writeString(request, node.text);
    case Kind.field:
      return writeField(request, node);
    case Kind.range:
      return writeInterval(request.number(node.flags), node.detail);
    case Kind.key:
      return writeKeyRange(request, node.detail);
    case Kind.defaults:
      return writeNode(request.strings(node.detail.fields), node.detail.child);
    default:
      return request;
  }
}

function writeString(request: Request, text: string): Request {
  // Half of the text may be the second reading of fields that prove unknown.
  checkQueryLength((request.textLength + text.length) >>> 1);
  return request.string(text);
}

function writeInterval(request: Request, interval: Interval | undefined): Request {
  return request.number(interval?.[0] ?? Number.NaN).number(interval?.[1] ?? Number.NaN);
}

function writeWord(request: Request, { text, flags, detail }: WordNode): Request {
  writeString(request.number(flags & ~LITERAL), text);
  if (detail === undefined) return request;
  if (typeof detail === 'number') return request.number(detail);
  return writeInterval(writeInterval(request, detail.numbers), detail.dates);
}

function writeField(request: Request, { text: name, flags, detail: child }: FieldNode): Request {
  writeNode(writeString(request, name).number(flags), child);
  if (flags !== UnknownField.text) return request;
  const wordFlags =
    child.kind === Kind.present
      ? WordFlags.prefix
      : child.flags & (WordFlags.prefix | WordFlags.droppable);
  return writeString(request.number(Kind.word).number(wordFlags), `${name}:${child.text}`);
}
