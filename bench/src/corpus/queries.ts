// The 18 classes of queries. Words are drawn from the documents, so they are as common as in life.
import { Random } from '../random.js';
import { type Corpus, type Labelled, tokensOf } from './corpus.js';

export type Shape = 'and' | 'or' | 'not' | 'phrase' | 'label' | 'prefix';

export interface QueryClass {
  name: string;
  /** Count all hits, or find the newest ten. */
  count: boolean;
  shape: Shape;
  /** Each query's tokens. In the shape `label`, the second is the label. */
  queries: string[][];
}

const QUERIES_PER_CLASS = 200;
const LONGEST_WORD = 40;

interface Draw {
  random: Random;
  entry: Labelled;
  /** The tokens of one field of `entry`. */
  tokens: string[];
  /** A word of another document. */
  stranger: () => string;
}

/** Gives a query's words, or nothing if the document has too few. */
type Sampler = (draw: Draw) => string[] | undefined;

const distinct = (words: string[]): string[] | undefined =>
  new Set(words).size === words.length ? words : undefined;

const together =
  (length: number): Sampler =>
  ({ random, tokens }) =>
    distinct(Array.from({ length }, () => random.pick(tokens)));

const adjacent =
  (length: number): Sampler =>
  ({ random, tokens }) => {
    const start = random.below(tokens.length);
    return start + length <= tokens.length ? tokens.slice(start, start + length) : undefined;
  };

const KINDS: [name: string, shape: Shape, sample: Sampler][] = [
  ['term', 'and', together(1)],
  ['AND of 2', 'and', together(2)],
  ['AND of 3', 'and', together(3)],
  ['OR of 3', 'or', ({ stranger }) => distinct([stranger(), stranger(), stranger()])],
  ['a NOT b', 'not', ({ stranger }) => distinct([stranger(), stranger()])],
  ['phrase of 2', 'phrase', adjacent(2)],
  ['phrase of 3', 'phrase', adjacent(3)],
  [
    'term with label',
    'label',
    ({ random, tokens, entry }) => [random.pick(tokens), entry.labels[0]],
  ],
  [
    '4-letter prefix',
    'prefix',
    ({ random, tokens }) =>
      random
        .pick(tokens)
        .match(/^\p{L}{4}/u)
        ?.slice(),
  ],
];

export function sampleClasses({ entries }: Corpus, seed: number): QueryClass[] {
  const random = new Random(seed);
  const stranger = (): string => random.pick(draw().tokens);
  const draw = (): Draw => {
    const entry = random.pick(entries);
    const tokens = tokensOf(entry.fields.body);
    return tokens.length > 0 ? { random, entry, tokens, stranger } : draw();
  };
  const kinds = KINDS.map(([name, shape, sample]) => {
    const queries: string[][] = [];
    while (queries.length < QUERIES_PER_CLASS) {
      const words = sample(draw());
      if (words?.every((word) => word.length <= LONGEST_WORD)) queries.push(words);
    }
    return { name, shape, queries };
  });
  return [false, true].flatMap((count) =>
    kinds.map((kind) => ({
      ...kind,
      count,
      name: `${count ? 'count' : 'newest 10'}, ${kind.name}`,
    })),
  );
}

const TYPED: Record<Shape, (words: string[]) => string> = {
  and: (words) => words.join(' '),
  or: (words) => words.join(' OR '),
  not: ([a, b]) => `${a} -${b}`,
  phrase: (words) => `"${words.join(' ')}"`,
  label: ([word, label]) => `${word} ~${label}`,
  prefix: ([start]) => `${start}*`,
};

/** A class's queries as a user would type them for Rockchuck. */
export const typed = ({ shape, queries }: QueryClass): string[] => queries.map(TYPED[shape]);
