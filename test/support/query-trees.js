// Queries as plain data, so that the model answers them without the library's parser:
//   { type: 'words', field?, words, prefix? }    a word or phrase in text fields
//   { type: 'keyword', field, value, prefix? }
//   { type: 'boolean', field, value }
//   { type: 'range', field, from?, to?, isList? } numbers or Dates
//   { type: 'id', ids }
//   { type: 'key', prefix, from?, to? }          arrays of parts
//   { type: 'label', name }    { type: 'has', field }    { type: 'all' }
//   { type: 'and' | 'or', children }    { type: 'not', child }

import { Query } from 'rockchuck';

/** Numbers by value and before strings, strings by code point, a key before its extensions. */
export function compareKeys(a, b) {
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    if (a[i] === b[i]) continue;
    if (typeof a[i] !== typeof b[i]) return typeof a[i] === 'number' ? -1 : 1;
    if (typeof a[i] === 'number') return a[i] - b[i];
    return Buffer.compare(Buffer.from(a[i]), Buffer.from(b[i]));
  }
  return a.length - b.length;
}

export function isKeyInRange(key, { prefix = [], from, to }) {
  if (key === undefined || compareKeys(key.slice(0, prefix.length), prefix) !== 0) return false;
  const rest = key.slice(prefix.length);
  return (!from || compareKeys(from, rest) <= 0) && (!to || compareKeys(rest, to) < 0);
}

/** The analyser's answer for text that needs no folding beyond lower case. */
export function tokenize(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function hasPhrase(tokens, { words, prefix }) {
  const last = words.length - 1;
  return tokens.some((_, start) =>
    words.every((word, i) => {
      const token = tokens[start + i];
      return prefix && i === last ? token?.startsWith(word) : token === word;
    }),
  );
}

function hasKeyword(values, keyword, isPrefix) {
  return values.some((value) => (isPrefix ? value.startsWith(keyword) : value === keyword));
}

/** `document.values` maps each path to its values, and `tokens` each text field to theirs. */
export function matches(tree, document) {
  const values = (tree.field && document.values[tree.field]) ?? [];
  switch (tree.type) {
    case 'words': {
      const { tokens } = document;
      const isIn = (field) => tokens[field].some((valueTokens) => hasPhrase(valueTokens, tree));
      if (!tree.field) return Object.keys(tokens).some(isIn);
      if (tree.field in tokens) return isIn(tree.field);
      // The field is absent, or `reindex` has made it a keyword.
      return hasKeyword(values, tree.words.join(' '), tree.prefix);
    }
    case 'keyword':
      return hasKeyword(values, tree.value, tree.prefix);
    case 'boolean':
      return values.includes(tree.value);
    case 'range':
      return values.some((x) => x >= (tree.from ?? -Infinity) && x < (tree.to ?? Infinity));
    case 'id':
      return tree.ids.includes(document.id);
    case 'key':
      return isKeyInRange(document.key, tree);
    case 'label':
      return document.labels.includes(tree.name);
    case 'has':
      return values.length > 0;
    case 'all':
      return true;
    case 'and':
      return tree.children.every((child) => matches(child, document));
    case 'or':
      return tree.children.some((child) => matches(child, document));
    case 'not':
      return !matches(tree.child, document);
    default:
      throw new Error(`Unknown query type ${tree.type}`);
  }
}

/** Whether the tree can give `outcome` for a document with this key, whatever else it holds. */
function canGive(tree, key, outcome) {
  if (tree.type === 'key') return isKeyInRange(key, tree) === outcome;
  if (tree.type === 'not') return canGive(tree.child, key, !outcome);
  const quantifier = (tree.type === 'and') === outcome ? 'every' : 'some';
  return tree.children?.[quantifier]((child) => canGive(child, key, outcome)) ?? true;
}

/** The leaves of a type that are not negated. */
function wanted(type, tree, isNegated = false) {
  if (tree.type === 'not') return wanted(type, tree.child, !isNegated);
  if (tree.type === type) return isNegated ? [] : [tree];
  return tree.children?.flatMap((child) => wanted(type, child, isNegated)) ?? [];
}

export function asksForId(tree, id) {
  return wanted('id', tree).some(({ ids }) => ids.includes(id));
}

/** Whether a key range that the tree asks for has the key, and no other rules it out. */
export function coversKey(tree, key) {
  return wanted('key', tree).some((range) => isKeyInRange(key, range)) && canGive(tree, key, true);
}

export function leavesOf(tree) {
  return (tree.children ?? (tree.child && [tree.child]))?.flatMap(leavesOf) ?? [tree];
}

/** The query made with the builders. */
export function toQuery(tree) {
  const make = tree.prefix ? Query.prefix : Query.term;
  switch (tree.type) {
    case 'words':
      return tree.field ? make(tree.field, tree.words.join(' ')) : Query.parse(toText(tree));
    case 'keyword':
      return make(tree.field, tree.value);
    case 'boolean':
      return Query.term(tree.field, String(tree.value));
    case 'id':
      return Query.id(...tree.ids);
    case 'range':
      return Query.range(tree.field, { from: tree.from, to: tree.to });
    case 'key':
      return Query.key(tree.prefix, { from: tree.from, to: tree.to });
    case 'label':
      return Query.label(tree.name);
    case 'has':
      return Query.prefix(tree.field, '');
    case 'all':
      return Query.all();
    case 'not':
      return toQuery(tree.child).not();
    default:
      return Query[tree.type](...tree.children.map(toQuery));
  }
}

/** The query as a person would type it. Keys and ids cannot be typed. */
export function toText(tree) {
  const field = tree.field ? `${tree.field}:` : '';
  const star = tree.prefix ? '*' : '';
  const show = (end) => (end instanceof Date ? end.toISOString() : end.toFixed(2));
  const justBelow = (end) => (end instanceof Date ? new Date(end - 1) : end - 0.01);
  switch (tree.type) {
    case 'words':
      return field + (tree.prefix ? `${tree.words.join('-')}*` : `"${tree.words.join(' ')}"`);
    case 'keyword':
      return `${field}"${tree.value}"${star}`;
    case 'boolean':
      return `${field}${tree.value}`;
    case 'range': {
      // Two comparisons could each be met by another value of a list.
      if (tree.isList && tree.from !== undefined && tree.to !== undefined)
        return `${field}${show(tree.from)}..${show(justBelow(tree.to))}`;
      const from = tree.from === undefined ? '*' : `>=${show(tree.from)}`;
      return `${field}(${from} ${tree.to === undefined ? '' : `<${show(tree.to)}`})`;
    }
    case 'label':
      return `~"${tree.name}"`;
    case 'has':
    case 'all':
      return `${field}*`;
    case 'not':
      return `-(${toText(tree.child)})`;
    default:
      return `(${tree.children.map(toText).join(tree.type === 'or' ? ' OR ' : ' ')})`;
  }
}

export function isTypeable(tree) {
  return leavesOf(tree).every(({ type }) => type !== 'key' && type !== 'id');
}
