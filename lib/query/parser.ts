// Typed text to a tree:
//   sequence = alternatives ([AND] alternatives)*
//   alternatives = [NOT] clause (OR [NOT] clause)*
//   clause = [-] (~label | [name:] (word | "phrase" | (sequence)))
// A mistake is repaired, or with `strict` thrown. Whatever is dropped is `undefined`.

import { RockchuckError } from '../errors.js';
import type { Warning } from '../types.js';
import { NodeKind, UnknownField, WordFlags } from '../wire/protocol.generated.js';
import { Char, classAt, hasTokens, isEscapable, mayBind } from './characters.js';
import * as nodes from './nodes.js';
import { LITERAL, NOWHERE, type Node } from './nodes.js';
import { readingsOf } from './readings.js';
import { allowsLabel, type Syntax } from './syntax.js';
import { TimeZone } from './time-zone.js';

const MOST_REPAIRS = 100;
const MINUS = 0x2d;
const TILDE = 0x7e;
const STAR = 0x2a;
const CAPITAL_O = 0x4f;

export interface Repair extends Warning {
  /** Whether it makes the query unfit to choose documents to change. */
  isUnsafe: boolean;
}

/** The text and the place reached in it. */
interface Input {
  readonly text: string;
  readonly syntax: Syntax;
  readonly repairs: Repair[] | undefined;
  offset: number;
  depth: number;
  /** Whether the index may yet drop a word, as only it knows which fields are keywords. */
  mayDrop: boolean;
  /** Whether the text has ended inside quotes. */
  endsInQuotes: boolean;
}

/** Each repair is added to `repairs`. */
export function parse(text: string, syntax: Syntax, repairs?: Repair[]): Node {
  nodes.checkQueryLength(text.length);
  const input: Input = {
    text,
    syntax,
    repairs,
    offset: 0,
    depth: 0,
    mayDrop: false,
    endsInQuotes: false,
  };
  const node = sequence(input, false) ?? nodes.BLANK;
  return input.mayDrop ? nodes.typed(node) : node;
}

export function parseError({ message }: Warning): RockchuckError {
  return new RockchuckError('PARSE', message);
}

function mistake(input: Input, offset: number, what: string): undefined {
  // A text of nothing but mistakes need not have them all listed.
  if (!input.syntax.strict && (input.repairs?.length ?? Infinity) >= MOST_REPAIRS) return;
  const message = `The query has ${what} at offset ${offset}; fix or quote it`;
  if (input.syntax.strict) throw parseError({ offset, message });
  input.repairs?.push({ offset, message, isUnsafe: false });
}

/** A name outside `fields` is text, even to a strict parse. But it may be a misspelt field. */
function otherField(input: Input, offset: number, name: string): void {
  const message = `The query has ${JSON.stringify(name)} at offset ${offset}, a field that the "fields" option does not list; fix or quote it`;
  if (input.syntax.refusesOtherFields) throw parseError({ offset, message });
  input.repairs?.push({ offset, message, isUnsafe: true });
}

/** Whether what was just read may yet go on. */
function isBeingTyped(input: Input): boolean {
  return input.syntax.typing && input.offset >= input.text.length;
}

/** A mistake, unless more typing may yet mend it. */
function incomplete(input: Input, offset: number, what: string): undefined {
  if (!isBeingTyped(input)) mistake(input, offset, what);
}

function dangling(input: Input, offset: number): void {
  if (offset !== NOWHERE) incomplete(input, offset, 'an operator with nothing to apply to');
}

/** The operator that stands as a word of its own at the offset, which then moves past it. */
function operator(input: Input): string | undefined {
  const { text, offset } = input;
  if (text.charCodeAt(offset) > CAPITAL_O) return undefined;
  const name = text[offset] === 'O' ? 'OR' : text[offset] === 'A' ? 'AND' : 'NOT';
  if (!text.startsWith(name, offset) || classAt(text, offset + name.length) < Char.space) {
    return undefined;
  }
  input.offset += name.length;
  return name;
}

/** Reads up to the end, or to the parenthesis that closes the group. */
function sequence(input: Input, inField: boolean): Node | undefined {
  const { text } = input;
  // The arrays are made only on need, since most queries are a clause or two.
  let required: Node[] | undefined;
  let alternatives: Node[] | undefined;
  let last: Node | undefined;
  let joinAt = NOWHERE;
  let notAt = NOWHERE;
  let isOr = false;
  let isNegated = false;

  while (input.offset < text.length) {
    const start = input.offset;
    const first = classAt(text, start);
    if (first === Char.close && input.depth > 0) break;
    if (first === Char.space || first === Char.close) {
      if (first === Char.close) mistake(input, start, 'a ")" that closes nothing');
      input.offset++;
      continue;
    }
    const name = operator(input);
    if (name === 'NOT') {
      notAt = start;
      isNegated = !isNegated;
      continue;
    }
    if (name !== undefined) {
      dangling(input, notAt);
      dangling(input, last === undefined ? start : joinAt);
      isOr ||= name === 'OR';
      isNegated = false;
      joinAt = start;
      notAt = NOWHERE;
      continue;
    }
    const node = clause(input, inField);
    if (node === undefined) continue;
    if (last !== undefined) {
      if (isOr) alternatives = append(alternatives, last);
      else required = append(required, join(NodeKind.disjunction, alternatives, last));
    }
    if (!isOr) alternatives = undefined;
    last = isNegated ? nodes.negation(node) : node;
    joinAt = notAt = NOWHERE;
    isOr = isNegated = false;
  }
  dangling(input, joinAt);
  dangling(input, notAt);
  return (
    last && join(NodeKind.conjunction, required, join(NodeKind.disjunction, alternatives, last))
  );
}

function append(list: Node[] | undefined, node: Node): Node[] {
  if (list === undefined) return [node];
  nodes.checkSize(list.push(node), 0);
  return list;
}

function join(kind: nodes.GroupNode['kind'], others: Node[] | undefined, last: Node): Node {
  return others === undefined ? last : nodes.group(kind, append(others, last));
}

function isValueAt(text: string, offset: number): boolean {
  const next = classAt(text, offset);
  return next !== Char.space && next !== Char.close;
}

function clause(input: Input, inField: boolean): Node | undefined {
  const { text, offset: start } = input;
  while (input.offset < text.length && text.charCodeAt(input.offset) === MINUS) input.offset++;
  const isNegated = (input.offset - start) % 2 === 1;
  if (!isValueAt(text, input.offset)) return incomplete(input, start, 'a "-" before nothing');
  const node = text.charCodeAt(input.offset) === TILDE ? label(input) : scoped(input, inField);
  return node && isNegated ? nodes.negation(node) : node;
}

function label(input: Input): Node | undefined {
  const start = input.offset++;
  const name = classAt(input.text, input.offset) === Char.quote ? quoted(input) : bare(input);
  if (name === '') return incomplete(input, start, 'a "~" with no label');
  if (input.endsInQuotes && isBeingTyped(input)) return undefined;
  if (allowsLabel(input.syntax, name)) return nodes.label(name);
  return mistake(input, start, 'a label that may not be typed') ?? nodes.BLANK;
}

/** A value, with its field if one is named before it. */
function scoped(input: Input, inField: boolean): Node | undefined {
  const { text, offset: start } = input;
  const first = classAt(text, start);
  if (first === Char.open || first === Char.colon) return value(input, inField);

  const isQuoted = first === Char.quote;
  const name = isQuoted ? quoted(input) : bare(input, Char.colon);
  const colon = input.offset;
  if (classAt(text, colon) !== Char.colon) return term(input, start, name, isQuoted, inField);

  if (!mayBind(text, colon + 1)) return unscoped(input, start, name, inField);

  const isField = name !== '' && (input.syntax.fields?.has(name) ?? true);
  const isValue = inField && isTime(input, start);
  if (!isField) {
    if (!isValue && input.syntax.fields !== undefined) otherField(input, start, name);
  } else if (!isValueAt(text, colon + 1)) {
    input.offset = colon + 1;
    if (isBeingTyped(input)) return undefined;
    mistake(input, colon, 'a field with no value');
  } else if (!isValue) {
    input.offset = colon + 1;
    const ifUnknown =
      classAt(text, colon + 1) === Char.open ? UnknownField.word : UnknownField.text;
    const child = value(input, true);
    return child && nodes.field(name, ifUnknown, child, start);
  }
  input.offset = colon;
  return unscoped(input, start, name, inField);
}

/** Whether the word is a time, as in `date:(>2024-03-05T10:30)`, whose colons name no field. */
function isTime(input: Input, start: number): boolean {
  input.offset = start;
  return readingsOf(bare(input).replace(/\[.*/s, ''), false) !== undefined;
}

/** A colon that does not bind is a part of the word or phrase around it. */
function unscoped(input: Input, start: number, name: string, inField: boolean): Node | undefined {
  const next = classAt(input.text, input.offset + 1);
  if (next !== Char.open && next !== Char.quote) {
    return term(input, start, name + bare(input), false, inField);
  }
  input.offset++;
  if (next === Char.quote) return term(input, start, `${name}:${quoted(input)}`, true, inField);
  const head = term(input, start, name, false, inField);
  const rest = value(input, inField);
  return head && rest ? nodes.group(NodeKind.conjunction, [head, rest]) : (head ?? rest);
}

function value(input: Input, inField: boolean): Node | undefined {
  const { text, offset: start } = input;
  const first = classAt(text, start);
  if (first !== Char.open) {
    const isQuoted = first === Char.quote;
    return term(input, start, isQuoted ? quoted(input) : bare(input), isQuoted, inField);
  }
  input.offset++;
  nodes.checkSize(0, ++input.depth);
  const node = sequence(input, inField);
  input.depth--;
  if (input.offset < text.length) input.offset++;
  else incomplete(input, start, 'a "(" that is never closed');
  return node ?? incomplete(input, start, 'empty parentheses');
}

/** Reads up to a character of class `stop` or above. */
function bare(input: Input, stop: number = Char.space): string {
  const { text, offset: start } = input;
  let end = start;
  while (classAt(text, end) < stop) end++;
  input.offset = end;
  return end - start === text.length ? text : text.slice(start, end);
}

function quoted(input: Input): string {
  const { text, offset: start } = input;
  let content = '';
  let from = start + 1;
  let end = from;
  for (; end < text.length && classAt(text, end) !== Char.quote; end++) {
    if (text[end] === '\\' && isEscapable(text, end + 1)) {
      content += text.slice(from, end);
      from = ++end;
    }
  }
  input.offset = Math.min(end + 1, text.length);
  input.endsInQuotes = end === text.length;
  if (input.endsInQuotes) incomplete(input, start, 'a quote that is never closed');
  return content + text.slice(from, end);
}

/** Makes a node of a word or phrase just read, with the stars that end it. */
function term(
  input: Input,
  start: number,
  read: string,
  isQuoted: boolean,
  inField: boolean,
): Node | undefined {
  let text = read;
  let flags = isQuoted ? LITERAL : 0;
  if (isQuoted) {
    for (; input.offset < input.text.length && input.text[input.offset] === '*'; input.offset++) {
      flags |= WordFlags.prefix;
    }
  } else if (read.charCodeAt(read.length - 1) === STAR) {
    let end = read.length - 1;
    while (read[end - 1] === '*') end--;
    if (end === 0) return inField ? nodes.PRESENT : nodes.ALL;
    text = read.slice(0, end);
    flags |= WordFlags.prefix;
  }

  if (isBeingTyped(input) && !(flags & WordFlags.prefix)) {
    const isOpen =
      !isQuoted || (input.endsInQuotes && classAt(text, text.length - 1) !== Char.space);
    if (isOpen && text !== '') flags |= WordFlags.prefix | WordFlags.unfinished;
  }
  if (input.syntax.strict) flags |= WordFlags.strict;
  if (hasTokens(text)) {
    return inField ? datedWord(input, start, text, flags) : nodes.bareWord(text, flags, start);
  }
  if (!inField) return incomplete(input, start, 'a word with nothing to search for');
  input.mayDrop = true;
  return nodes.fieldWord(text, flags | WordFlags.droppable, undefined, start);
}

/** A word in a field. A date may name its zone, as in `2024-03[Europe/Oslo]`. */
function datedWord(input: Input, start: number, text: string, flags: number): Node {
  const isPlain = !(flags & LITERAL) && !nodes.hasStar(flags);
  const bracket = isPlain && text.endsWith(']') ? text.indexOf('[') : -1;
  if (bracket > 0 && readingsOf(text.slice(0, bracket), false)?.dates) {
    const zone = TimeZone.find(text.slice(bracket + 1, -1));
    if (zone) return nodes.fieldWord(text.slice(0, bracket), flags, zone, start);
  }
  return nodes.fieldWord(text, flags, input.syntax.zone, start);
}
