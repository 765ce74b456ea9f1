// Tasks that take an index to its limits and past them.

import { Index, Query } from 'rockchuck';

const MIB = 1 << 20;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const word = (i) => `w${i.toString(36)}`;
const add = (index, body, rest) => index.add({ fields: { body }, ...rest });
const nested = (depth) => times(depth, (i) => (i % 2 ? 'a (' : 'b OR (')).join('');
const built = (depth) =>
  times(depth, word).reduce(
    (q, w, i) => q[i % 2 ? 'and' : 'or'](Query.term('body', w)),
    Query.all(),
  );

/** A size of `at` is accepted. `past` (by default one more) and `farPast` (ten times) are not. */
export const LIMITS = {
  'bytes in a document': {
    at: 63 * MIB,
    past: 64 * MIB + 1,
    farPast: 256 * MIB,
    run: (index, n) => add(index, ' '.repeat(n)),
  },
  'bytes in a document, by a shared string': {
    at: 60,
    past: 65,
    farPast: 100_000,
    run: (index, n) => add(index, Array(n).fill(' '.repeat(MIB))),
  },
  fields: {
    at: 4096,
    run: (index, n) =>
      index.add({ fields: Object.fromEntries(times(n - 1, (i) => [word(i), 'a'])) }),
  },
  "bytes in a field's name": {
    at: 1024,
    run: (index, n) => index.add({ fields: { ['f'.repeat(n)]: 'a' } }),
  },
  'bytes in a label': { at: 1024, run: (index, n) => add(index, 'a', { labels: ['l'.repeat(n)] }) },
  'bytes in a key': { at: 4096, run: (index, n) => add(index, 'a', { key: 'k'.repeat(n) }) },
  'parts in a key': { at: 64, run: (index, n) => add(index, 'a', { key: times(n, Number) }) },
  'bytes of meta': { at: 4 * MIB, run: (index, n) => index.setMeta('m', 'x'.repeat(n - 1)) },
  'bytes in a query': { at: MIB, run: (index, n) => index.count('a'.repeat(n)) },
  'typed clauses': { at: 8192, run: (index, n) => index.count(times(n, word).join(' OR ')) },
  'built clauses': {
    at: 8192,
    run: (index, n) => index.count(Query.or(...times(n, (i) => Query.label(word(i))))),
  },
  'clauses, by a shared query': {
    at: 12,
    past: 14,
    farPast: 60,
    run: (index, n) =>
      index.count(times(n, word).reduce((q, _, i) => q[i % 2 ? 'and' : 'or'](q), Query.label('a'))),
  },
  'typed levels': {
    at: 120,
    past: 129,
    farPast: 100_000,
    run: (index, n) => index.count(nested(n)),
  },
  'built half-levels': {
    at: 256, // Only every second one needs parentheses.
    past: 262,
    farPast: 100_000,
    run: (index, n) => index.count(built(n)),
  },
};

/** Each prepares a job of size n and gives it as a function, with the answer that it must return. */
export const JOBS = {
  'a word repeated': {
    size: 1_000_000,
    prepare: (index, n) => [() => add(index, 'ha '.repeat(n)) && index.count('ha'), 1],
  },
  'a long phrase of that word': {
    size: 1_000_000,
    prepare(index, n) {
      add(index, `${'ha '.repeat(n)}ho`);
      const phrase = 'ha '.repeat(n / 10);
      return [() => [`"${phrase}ho"`, `"${phrase}ho ha"`].map((q) => index.count(q)), [1, 0]];
    },
  },
  'highlighting that phrase': {
    size: 1_000_000,
    prepare(index, n) {
      add(index, 'ha');
      const [text, phrase] = [n, n / 10].map((count) => `${'ha '.repeat(count)}ho`);
      return [() => index.highlight(`"${phrase}"`, 'body', text).at(-1)[1], text.length];
    },
  },
  'a snippet of that word': {
    size: 1_000_000,
    prepare(index, n) {
      add(index, 'ha '.repeat(n));
      return [() => index.page('ha', { snippet: 'body' }).hits[0].snippet.ranges[0][0], 0];
    },
  },
  'distinct tokens': {
    size: 1_000_000,
    prepare(index, n) {
      const body = times(n, word).join(' ');
      return [() => add(index, body) && index.count(word(n - 1)), 1];
    },
  },
  'bytes in one token': {
    size: 30_000_000,
    prepare: (index, n) => [() => add(index, 'x'.repeat(n)) && index.count('xx*'), 1],
  },
  'combining marks on one letter': {
    size: 2_000_000,
    prepare: (index, n) => [() => add(index, `क${'\u0301\u0316'.repeat(n / 2)}`), 1],
  },
  'one-letter prefixes': {
    size: 8000,
    prepare(index, n) {
      const letter = (i) => String.fromCharCode(97 + (i % 26));
      index.addAll(times(5200, (i) => ({ fields: { body: `${letter(i)}${i}` } })));
      const prefixes = times(n, (i) => `${letter(i)}*`);
      return [() => [' OR ', ' '].map((and) => index.count(prefixes.join(and))), [5200, 0]];
    },
  },
  'values in an array': {
    size: 1_000_000,
    prepare: (index, n) => [() => add(index, Array(n).fill('a')) && index.count('"a a"'), 0],
  },
  'fields, each in its own document': {
    size: 4000,
    prepare(index, n) {
      const job = () => times(n, (i) => index.add({ fields: { [word(i)]: 'a' } }));
      return [() => job() && index.count('a'), n];
    },
  },
  'labels, each on its own document': {
    size: 100_000,
    prepare(index, n) {
      const entries = times(n, (i) => ({ fields: { body: 'a' }, labels: [word(i)] }));
      return [() => index.addAll(entries) && index.labelCounts().size, n];
    },
  },
  'labels on one document': {
    size: 100_000,
    prepare(index, n) {
      const labels = times(n, word);
      return [() => index.labelsOf(add(index, 'a', { labels })).length, n];
    },
  },
  'replacements of one key in one commit': {
    size: 200_000,
    prepare(index, n) {
      const entries = times(n, (i) => ({ key: 'k', fields: { i }, labels: i ? undefined : ['l'] }));
      return [() => index.addAll(entries) && index.count('~l'), 1];
    },
  },
  'long keys that differ at the end': {
    size: 10_000,
    prepare(index, n) {
      const entries = times(n, (i) => ({ key: ['k'.repeat(4000), i], fields: {} }));
      return [() => index.addAll(entries) && [...index.scan()].length, n];
    },
  },
};

/** Gives the refusal, if any. Either way the index must then take a write and be sound. */
export async function tryLimit(dir, name, size) {
  const index = Index.open(dir, { durability: 'relaxed' });
  add(index, 'a b');
  const start = process.cpuUsage();
  let refusal;
  try {
    LIMITS[name].run(index, size);
  } catch ({ code, message }) {
    refusal = { code, message, cpuMs: cpuMsSince(start), version: index.version };
  }
  add(index, 'a b');
  await index.verify();
  index.close();
  Index.destroy(dir);
  return refusal;
}

function cpuMsSince(start) {
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Runs the job, and then seals what it wrote. Needs a fresh process, for the peak of its memory. */
export async function runJob(dir, name, size) {
  const index = Index.open(dir, { durability: 'relaxed' });
  const kilobytesBefore = process.resourceUsage().maxRSS;
  const [job, expected] = JOBS[name].prepare(index, size);
  const start = process.cpuUsage();
  const answer = job();
  await index.compact();
  const cpuMs = cpuMsSince(start);
  const megabytes = (process.resourceUsage().maxRSS - kilobytesBefore) / 1000;
  await index.verify();
  index.close();
  return { answer, expected, cpuMs, megabytes };
}
