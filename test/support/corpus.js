// A small world of words, labels and keys, in which random documents and queries often meet.

export const INDEX_OPTIONS = { keywords: ['thread', 'tags', 'items.sku'] };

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
export const NAMES = ['ann', 'Ann', 'bob', 'ab', 'abc', 'жук'];

/** Each zone with the instants at which its calendar is irregular. */
const CLOCK_CHANGES = {
  'America/New_York': ['2024-03-10T07:00Z', '2024-11-03T06:00Z'],
  // By half an hour.
  'Australia/Lord_Howe': ['2024-04-06T15:00Z', '2024-10-05T15:30Z'],
  // Back from midnight to 23:00, and on from midnight to 01:00.
  'America/Santiago': ['2024-04-07T03:00Z', '2024-09-08T04:00Z'],
  // On from midnight to 01:00, and back to a second midnight.
  'America/Havana': ['2024-03-10T05:00Z', '2024-11-03T05:00Z'],
  // On by a quarter of an hour, as a year began.
  'Asia/Kathmandu': ['1985-12-31T18:30Z'],
  UTC: ['1970-01-01T00:00Z', '2025-01-01T00:00Z'],
};
export const TIME_ZONES = Object.keys(CLOCK_CHANGES);
export const IRREGULAR_TIMES = Object.values(CLOCK_CHANGES).flat().map(Date.parse);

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
    urgent: true,
    scores: [1],
    seen: [new Date(0)],
    votes: [false],
    user: { name: 'ann', age: 1 },
    items: [{ sku: 'u', price: 1, note: 'x' }],
    'size.unit': 'x',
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

/** Gives a function that makes the next of about `count` entries. */
function entryMaker(seed, count, longestBody) {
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
  const orNull = (make) => () => (random() < 0.1 ? null : make());
  const oneOrList = (make) => maybe(0.3, make) ?? list(orNull(make));
  const thread = () => maybe(0.5, () => `t${below(count)}`) ?? pick(KEYWORDS);
  const key = () => [
    ...some(3, () => pick(KEY_PARTS)),
    ...(maybe(0.7, () => [below(count)]) ?? []),
  ];
  const flag = () => random() < 0.4;
  // Tenths do not add up exactly, least of all beside a huge number.
  const score = () => maybe(0.03, () => pick([1e17, -1e17])) ?? (below(300) - 50) / 10;
  const nearClockChange = () => {
    const quarterHours = pick([below(13) - 6, below(13) - 6, (below(17) - 8) * 16]);
    const rest = pick([0, 0, -1, 61_500]);
    return new Date(pick(IRREGULAR_TIMES) + quarterHours * 900_000 + rest);
  };
  const user = () => ({
    name: maybe(
      0.8,
      orNull(() => pick(NAMES)),
    ),
    age: maybe(
      0.6,
      orNull(() => below(40)),
    ),
  });
  const item = () => ({
    sku: maybe(0.7, () => oneOrList(() => pick(KEYWORDS))),
    price: maybe(0.8, orNull(score)),
    note: maybe(0.4, () => text(3)),
  });

  const fields = () => ({
    subject: maybe(0.7, () => text(4)),
    body: maybe(0.95, () => text(longestBody)),
    to: maybe(0.3, () => list(() => text(3))),
    size: maybe(0.7, () => below(200) / 4 - 10),
    date: maybe(0.8, () => new Date(FIRST_DAY + (below(400) - 30) * (DAY_MS / 2))),
    thread: maybe(0.7, thread),
    tags: maybe(0.3, () => list(() => pick(KEYWORDS))),
    urgent: maybe(0.4, flag),
    scores: maybe(0.3, () => oneOrList(() => maybe(0.05, () => some(2, score)) ?? score())),
    seen: maybe(0.5, () => oneOrList(nearClockChange)),
    votes: maybe(0.2, () => oneOrList(flag)),
    user: maybe(0.3, orNull(user)),
    items: maybe(0.2, () => oneOrList(item)),
    'user.age': maybe(0.05, () => below(40)),
    'size.unit': maybe(0.05, word),
  });
  const labels = () => LABELS.filter((_, i) => random() < 0.6 / (i + 1) ** 2);
  return () => ({ key: maybe(0.5, key), fields: fields(), labels: maybe(0.8, labels) });
}

/** Entries whose common words make dense lists and whose rare ones make short ones. */
export function randomEntries(seed, count, { longestBody = 20 } = {}) {
  return Array.from({ length: count }, entryMaker(seed, count, longestBody));
}

/** New values for the named fields, of which some are `null`. */
export function randomChanges(seed, names) {
  const [{ fields }] = randomEntries(seed, 1);
  return Object.fromEntries(names.map((name) => [name, fields[name] ?? null]));
}
