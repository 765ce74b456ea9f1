// A small world of words, labels and keys, in which random documents and queries often meet.

export const INDEX_OPTIONS = { keywords: ['thread', 'tags'] };

/** Commonest first, with many shared prefixes. */
export const WORDS = [
  ...'the a of ab abc abd kern kernel kernels mail main maine x 7 42 жук λογια'.split(' '),
  ...Array.from({ length: 300 }, (_, i) => `w${i.toString(36)}`),
];
export const LABELS = ['inbox', 'unread', 'Inbox', 'trips/new york', 'ü', '😀'];
export const KEYWORDS = ['t1', 't10', 'T1', 't 2', 'u', '<a@b>', ''];
export const KEY_PARTS = [-1.5, 0, 1, 2, 1e12, '', 'a', 'a\0', 'ab', 'b', '\uffff', '😀'];
export const META_NAMES = ['offset', 'feed/2'];
export const FIRST_DAY = Date.UTC(2024, 0, 1);
export const DAY_MS = 86_400_000;

/** Gives every field its kind, so that no query names one that the index lacks. */
export const FIRST_ENTRY = {
  fields: {
    subject: 'a',
    body: 'the',
    to: ['x'],
    size: 1,
    date: new Date(0),
    thread: 'u',
    tags: 'u',
  },
};

/** A seeded source of numbers from 0 up to 1. */
export function randomSource(seed) {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

/** Entries whose common words make dense lists and whose rare ones make short ones. */
export function randomEntries(seed, count, { longestBody = 20 } = {}) {
  const random = randomSource(seed);
  const below = (bound) => Math.floor(random() * bound);
  const pick = (items) => items[below(items.length)];
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const maybe = (chance, make) => (random() < chance ? make() : undefined);
  const word = () => WORDS[Math.floor(WORDS.length ** random()) - 1];
  const spelled = () => maybe(0.1, () => word().toUpperCase()) ?? word();
  const sentence = (most) => some(most, spelled).join(pick([' ', ' ', ', ', '-', '\n']));
  const text = (most) => maybe(0.02, () => pick(['', '...'])) ?? sentence(most);
  const list = (make) => maybe(0.05, () => []) ?? some(3, make);
  const thread = () => maybe(0.5, () => `t${below(count)}`) ?? pick(KEYWORDS);
  const key = () => [
    ...some(3, () => pick(KEY_PARTS)),
    ...(maybe(0.7, () => [below(count)]) ?? []),
  ];

  return Array.from({ length: count }, () => ({
    key: maybe(0.5, key),
    fields: {
      subject: maybe(0.7, () => text(4)),
      body: maybe(0.95, () => text(longestBody)),
      to: maybe(0.3, () => list(() => text(3))),
      size: maybe(0.7, () => below(200) / 4 - 10),
      date: maybe(0.8, () => new Date(FIRST_DAY + (below(400) - 30) * (DAY_MS / 2))),
      thread: maybe(0.7, thread),
      tags: maybe(0.3, () => list(() => pick(KEYWORDS))),
    },
    labels: maybe(0.8, () => LABELS.filter((_, i) => random() < 0.6 / (i + 1) ** 2)),
  }));
}
