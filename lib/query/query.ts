import {
  checkFunction,
  checkName,
  checkNoMore,
  checkOptions,
  checkString,
  isDate,
  outOfRange,
  wrongType,
} from '../checks.js';
import type { Bounds, Key, ParseOptions, Ref, Term } from '../types.js';
import { checkRef } from '../wire/documents.js';
import { checkKeyRange } from '../wire/keys.js';
import { NodeKind, UnknownField, WordFlags } from '../wire/protocol.generated.js';
import * as nodes from './nodes.js';
import { LITERAL, type Node, RangeKind } from './nodes.js';
import { parse, parseError, type Repair } from './parser.js';
import { print } from './printer.js';
import { rewrite } from './rewriter.js';
import { checkDefaultFields, checkSyntax, type Syntax } from './syntax.js';
import type { TimeZone } from './time-zone.js';

const PLAIN_SYNTAX = checkSyntax({});
const PARSE_OPTIONS = [
  'defaultFields',
  'fields',
  'labels',
  'timeZone',
  'strict',
  'typing',
] as const;
const BOUNDS = ['from', 'to'] as const;
const NO_REPAIRS: readonly Repair[] = [];
const PRIVATE = Symbol();

/**
 * The tree of a query, or of text read with the given syntax. A strict one also refuses a query's
 * unsafe repairs.
 */
export let nodeOf: (query: Query | string, syntax: Syntax, repairs?: Repair[]) => Node;
export let parseWith: (text: string, syntax: Syntax, defaultFields?: string[]) => Query;

/** What is kept of the text that a query was made from. */
interface Origin {
  /** The zone that it was parsed in, for dates that `mapTerms` brings. */
  zone: TimeZone | undefined;
  repairs: readonly Repair[];
}

/** What to search for. Immutable, and independent of any index. */
export class Query {
  readonly #node: Node;
  readonly #origin: Origin | undefined;

  private constructor(access: symbol, node: Node, origin?: Origin) {
    if (access !== PRIVATE) throw new TypeError('Make a Query with Query.parse or a builder');
    this.#node = node;
    this.#origin = origin;
  }

  static {
    nodeOf = (query, syntax, repairs) => {
      if (typeof query === 'string') return parse(query, syntax, repairs);
      if (!(query instanceof Query)) throw wrongType('A query', 'a string or a Query', query);
      for (const repair of query.#origin?.repairs ?? NO_REPAIRS) {
        if (syntax.strict && repair.isUnsafe) throw parseError(repair);
        repairs?.push(repair);
      }
      return query.#node;
    };
    parseWith = (text, syntax, defaultFields) => {
      const repairs: Repair[] = [];
      let node = parse(checkString(text, 'The text of a query'), syntax, repairs);
      if (defaultFields !== undefined) node = nodes.defaults(defaultFields, node);
      return new Query(PRIVATE, node, { zone: syntax.zone, repairs });
    };
  }

  /** Reads typed text. Short of a size limit it never throws, unless `strict`. */
  static parse(text: string, options?: ParseOptions): Query {
    const defaultFields = checkDefaultFields(checkOptions(options, PARSE_OPTIONS).defaultFields);
    const syntax = options === undefined ? PLAIN_SYNTAX : checkSyntax(options);
    return parseWith(text, syntax, defaultFields);
  }

  /** The word or phrase in a text field, or the exact value of any other. */
  static term(field: string, text: string): Query {
    return Query.#inField(field, nodes.fieldWord(checkWord(text), LITERAL));
  }

  /** Like `term`, where the last token (or a keyword's value) need only begin with the text. */
  static prefix(field: string, text: string): Query {
    const node = nodes.fieldWord(checkWord(text), LITERAL | WordFlags.prefix);
    return Query.#inField(field, text === '' ? nodes.PRESENT : node);
  }

  static label(name: string): Query {
    return new Query(PRIVATE, nodes.label(checkWord(checkName(name, 'A label'))));
  }

  static all(): Query {
    return new Query(PRIVATE, nodes.ALL);
  }

  /** With no operands, everything. */
  static and(...queries: (Query | string)[]): Query {
    return Query.#join(NodeKind.conjunction, queries, nodes.ALL);
  }

  /** With no operands, nothing. */
  static or(...queries: (Query | string)[]): Query {
    return Query.#join(NodeKind.disjunction, queries, nodes.NONE);
  }

  /** Documents whose number or date field has `from` ≤ value < `to`. */
  static range(field: string, bounds: Bounds<number> | Bounds<Date>): Query {
    const { from, to } = checkOptions<Bounds<number | Date>>(bounds, BOUNDS);
    const interval = [checkEnd(from, 'from') ?? -Infinity, checkEnd(to, 'to') ?? Infinity] as const;
    const hasDate = typeof from === 'object' || typeof to === 'object';
    if (hasDate && (Number.isFinite(from) || Number.isFinite(to))) {
      throw new TypeError('from and to must both be numbers or both be Dates');
    }
    let kind: number = hasDate ? RangeKind.date : RangeKind.number;
    if (interval[0] === -Infinity && interval[1] === Infinity) kind = RangeKind.either;
    return Query.#inField(field, nodes.range(kind, interval));
  }

  /** Documents whose key begins with `prefix`, and whose rest has `from` ≤ rest < `to`. */
  static key(prefix: Key, bounds?: Bounds<Key>): Query {
    const { from, to } = checkOptions(bounds, BOUNDS);
    return new Query(PRIVATE, nodes.keys(checkKeyRange(prefix, from, to)));
  }

  /** The documents with these ids or keys. */
  static id(...refs: Ref[]): Query {
    const checked = refs.map(checkRef);
    const ids = nodes.ids(checked.filter((ref) => typeof ref === 'number'));
    // Only an empty rest sorts before every number.
    const keys = checked
      .filter((ref) => typeof ref !== 'number')
      .map((prefix) => nodes.keys({ prefix, from: undefined, to: [-Infinity] }));
    return new Query(PRIVATE, nodes.group(NodeKind.disjunction, [ids, ...keys]));
  }

  static #inField(field: string, node: Node): Query {
    const name = checkName(field, "A field's name");
    return new Query(PRIVATE, nodes.field(name, UnknownField.nothing, node));
  }

  static #join(kind: nodes.GroupNode['kind'], queries: (Query | string)[], empty: Node): Query {
    const repairs: Repair[] = [];
    let zone: TimeZone | undefined;
    const operands = queries.map((query) => {
      if (typeof query !== 'string') {
        const node = nodeOf(query, PLAIN_SYNTAX, repairs);
        zone ??= query.#origin?.zone;
        return node;
      }
      const own: Repair[] = [];
      const node = parse(query, PLAIN_SYNTAX, own);
      // The caller of `Query.parse` chooses whether to allow repairs, but that of `and` has no say.
      for (const repair of own) repairs.push({ ...repair, isUnsafe: true });
      return node;
    });
    return new Query(PRIVATE, operands.length === 0 ? empty : nodes.group(kind, operands), {
      zone,
      repairs,
    });
  }

  and(other: Query | string, ...more: (Query | string)[]): Query {
    return Query.and(this, other, ...more);
  }

  or(other: Query | string, ...more: (Query | string)[]): Query {
    return Query.or(this, other, ...more);
  }

  /** Every document that this does not match. */
  not(): Query;
  not(...extra: unknown[]): Query {
    checkNoMore(extra, 'not()', 'to leave something out, write a.and(b.not())');
    return new Query(PRIVATE, nodes.negation(this.#node), this.#origin);
  }

  /**
   * Rewrites each word and phrase. A string is its new text, in the same field; a Query takes the
   * place of the word and its field; `undefined` leaves it.
   */
  mapTerms(replace: (term: Term) => string | Query | undefined): Query {
    checkFunction(replace, 'The argument of mapTerms');
    const node = rewrite(this.#node, {
      zone: this.#origin?.zone,
      replace(term) {
        const result = replace(term);
        if (result === undefined || typeof result === 'string') return result;
        if (result instanceof Query) return result.#node;
        throw wrongType('What mapTerms is given back', 'a string, a Query or undefined', result);
      },
    });
    return node === undefined ? this : new Query(PRIVATE, node, this.#origin);
  }

  /** Text that parses back to the same query, keys, ids and unknown fields aside. */
  toString(): string {
    return print(this.#node);
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `Query { ${this} }`;
  }
}

function checkWord(text: string): string {
  nodes.checkQueryLength(checkString(text, 'The text of a term').length);
  return text;
}

function checkEnd(value: unknown, what: string): number | undefined {
  if (value === undefined) return undefined;
  const end = typeof value === 'number' || !isDate(value) ? value : value.getTime();
  if (typeof end !== 'number') throw wrongType(what, 'a number or a Date', value);
  if (Number.isNaN(end)) throw outOfRange(what, 'a number or a valid Date', value);
  return end;
}
