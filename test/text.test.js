import { readFileSync } from 'node:fs';
import { Query, snippetToHtml } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { indexOf, note } from './support/fixtures.js';

const cases = readFileSync(new URL('fixtures/text-cases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(cases)('$name, live and sealed', async ({ entries, query, expect: ids }) => {
  const index = indexOf(entries);
  expect(index.search(query)).toEqual(ids);
  expect(index.search(Query.parse(query).toString())).toEqual(ids);
  await index.compact();
  expect(index.search(query)).toEqual(ids);
  expect(index.count(query)).toBe(ids.length);
});

describe('analyze', () => {
  test.each([
    ["Don't snake_case", ['don', 't', 'snake', 'case']],
    ['C++ C# f#x', ['c++', 'c#', 'f', 'x']],
    ['Straße ÉTÉ ﬁn', ['strasse', 'ete', 'fin']],
    ['東京tower', ['東', '京', 'tower']],
    ['a\0b\ud800c', ['a', 'b', 'c']],
    ['', []],
  ])('%j', (text, tokens) => {
    expect(indexOf().analyze(text)).toEqual(tokens);
  });

  test('keeps accents without foldAccents', () => {
    const index = indexOf(['café', 'cafe'], { foldAccents: false });
    expect(index.search('CAFE\u0301')).toEqual([1]);
    expect(index.search('cafe')).toEqual([2]);
  });
});

describe('highlight', () => {
  const marked = (query, text, field = 'body') => {
    const index = indexOf([{ fields: { body: 'x', subject: 'x' } }]);
    return index.highlight(query, field, text).map(([start, end]) => text.slice(start, end));
  };

  test('gives UTF-16 offsets into the original text', () => {
    expect(marked('cafe strasse', '😀 Café on the Straße')).toEqual(['Café', 'Straße']);
  });

  test('marks a phrase only where it is whole', () => {
    expect(marked('"red kite"', 'red hen, red kite').join(' ')).toBe('red kite');
  });

  test('marks the whole of a token that a prefix matches', () => {
    expect(marked('kern*', 'The kernel, not a kennel')).toEqual(['kernel']);
  });

  test('leaves negated words and those of other fields', () => {
    expect(marked('red -kite subject:hen', 'red kite hen')).toEqual(['red']);
    expect(marked('red -kite subject:hen', 'red kite hen', 'subject')).toEqual(['red', 'hen']);
  });
});

describe('snippets', () => {
  test('are centred on the best match', () => {
    const filler = 'lorem ipsum dolor '.repeat(100);
    const index = indexOf([note(`red ${filler} a red and a kite ${filler}`)]);
    const { text, ranges } = index.page('red kite', { snippet: 'body' }).hits[0].snippet;
    expect(text.length).toBeLessThan(400);
    expect(ranges.map((range) => text.slice(...range))).toEqual(['red', 'kite']);
  });

  test('become HTML in which the text stays text', () => {
    const snippet = { text: `<b>"a" & 'b'</b>`, ranges: [[0, 3]] };
    expect(snippetToHtml(snippet)).toBe(
      '<mark>&lt;b&gt;</mark>&quot;a&quot; &amp; &#39;b&#39;&lt;/b&gt;',
    );
  });
});
