// The command's queries: the library's syntax, and on top of it what users of mail expect.
import { type FieldKind, type Index, Query } from '../index.js';
import { ADDRESS_HEADERS, addressField, addressKeyword } from './field-names.js';
import { tell } from './terminal.js';

export interface QueryOptions {
  in?: string[];
  timeZone?: string;
  strict?: boolean;
}

const MAIL_FIELDS = new Set([...ADDRESS_HEADERS, 'is', 'has']);
const ADDRESS = /[^\s<>@,;:()]+@[^\s<>@,;:()]+/g;
const WHOLE_ADDRESS = new RegExp(`^<?(${ADDRESS.source})>?$`);
const STATES = new Map([
  ...['unread', 'starred', 'replied', 'forwarded', 'draft', 'important'].map(
    (label): [string, Query] => [label, Query.label(label)],
  ),
  ['flagged', Query.label('starred')],
  ['read', Query.label('unread').not()],
]);

const ATTACHMENT = /^attachments?$/i;

function holdsMail(index: Index, kinds: Record<string, FieldKind>): boolean {
  return 'from' in kinds || 'subject' in kinds || index.size === 0;
}

function isKnownValue(field: string, word: string): boolean {
  return field === 'is' ? STATES.has(word.toLowerCase()) : ATTACHMENT.test(word);
}

/** Whether the text begins with a term that the command answers for, and the library does not know. */
export function isMailTerm(index: Index, text: string): boolean {
  const [, field, word = ''] = /^-?(is|has):(\w*)/.exec(text) ?? [];
  if (field === undefined) return false;
  const kinds = index.stats().fields;
  return !kinds[field] && (isKnownValue(field, word) || holdsMail(index, kinds));
}

/** A name can look like an address, so only what is in angle brackets counts beside them. */
function hasAddress(text: string, keyword: string): boolean {
  return text
    .split(',')
    .flatMap((entry) => (/<[^<>]*>\s*$/.exec(entry)?.[0] ?? entry).match(ADDRESS) ?? [])
    .some((address) => addressKeyword(address) === keyword);
}

/**
 * For documents that have the header only as text, where the address is a phrase that longer ones
 * contain too. Their stored text tells which values to leave out.
 */
function addressInText(index: Index, header: string, keyword: string, phrase: Query): Query {
  const strangers = new Set<string>();
  const owners = new Set<number>();
  for (const id of index.iterate(phrase)) {
    const values = [index.get(id)?.fields[header] ?? []].flat().map(String);
    if (values.some((value) => hasAddress(value, keyword))) owners.add(id);
    else
      for (const value of values)
        if (index.highlight(phrase, header, value).length > 0) strangers.add(value);
  }
  if (strangers.size === 0) return phrase;
  const strange = Query.or(...[...strangers].map((value) => Query.term(header, value)));
  // A mail to both the address and a longer one is picked out by its id.
  const both = index.search(phrase.and(strange)).filter((id) => owners.has(id));
  return phrase.and(Query.or(strange.not(), Query.id(...both)));
}

/** Gives the terms of one query their meanings for mail. */
class MailTerms {
  readonly #kinds: Record<string, FieldKind>;

  /** A `strict` query may name only fields that the index has; another, also those that mail will bring. */
  constructor(
    private readonly index: Index,
    private readonly strict: boolean,
  ) {
    this.#kinds = index.stats().fields;
  }

  /** Undefined for a term that keeps its usual meaning. */
  rewrite(field: string, word: string): Query | undefined {
    const kinds = this.#kinds;
    const isMail = holdsMail(this.index, kinds);
    if (field !== 'is' && field !== 'has') {
      const address = WHOLE_ADDRESS.exec(word)?.[1];
      const isText = kinds[field] ? kinds[field] === 'text' : isMail;
      return address && isText ? this.#address(field, address) : undefined;
    }
    // In an index without mail, `is:read` would choose every document for a change.
    if (kinds[field] || (this.strict && !isMail)) return undefined;
    if (!isKnownValue(field, word)) {
      if (isMail) this.#complainOf(field, word);
      return undefined;
    }
    if (field === 'is') return STATES.get(word.toLowerCase());
    return kinds.attachments || !this.strict ? Query.prefix('attachments', '') : Query.or();
  }

  #complainOf(field: 'is' | 'has', word: string): void {
    const values = field === 'is' ? [...STATES.keys()].join(', ') : 'attachment';
    const message = `${field}: does not take "${word}"; it takes ${values}`;
    if (this.strict) throw new TypeError(message);
    tell(`warning: ${message}`);
  }

  #address(header: string, address: string): Query | undefined {
    const { index } = this;
    const keyword = addressKeyword(address);
    const field = addressField(header);
    const isKeyword = this.#kinds[field] ? this.#kinds[field] === 'keyword' : !this.strict;
    const exact = isKeyword ? Query.term(field, keyword) : undefined;
    // root@localhost is whole, but ann@example is more likely the start of an address.
    if (!/@.*\.[^.]+$/.test(address) && !(exact && index.count(exact) > 0)) return undefined;
    const phrase = Query.term(header, address);
    if (!exact) return addressInText(index, header, keyword, phrase);
    const textOnly = phrase.and(Query.prefix(field, '').not());
    return exact.or(addressInText(index, header, keyword, textOnly));
  }
}

export function parseQuery(index: Index, text: string, options: QueryOptions): Query {
  const { in: defaultFields = '*', timeZone, strict = false } = options;
  let terms: MailTerms | undefined;
  return Query.parse(text, { defaultFields, timeZone, strict }).mapTerms(
    ({ field, text: word }) => {
      if (field === undefined || !MAIL_FIELDS.has(field)) return undefined;
      // A term does not say whether it is a prefix.
      if (text.includes(`${word}*`) || text.includes(`${word}"*`)) return undefined;
      terms ??= new MailTerms(index, strict);
      return terms.rewrite(field, word);
    },
  );
}
