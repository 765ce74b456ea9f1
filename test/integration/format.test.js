// Every release must open, whole, the indexes that the first one wrote.

import { cpSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INDEXES, partsOf } from '../fixtures/format-1/history.js';
import { assertSameAnswers, assertSameState } from '../support/agreement.js';
import { question } from '../support/arbitraries.js';
import { FIRST_ENTRY } from '../support/corpus.js';
import { open, ROOT, scratchDirectory } from '../support/fixtures.js';
import { Model } from '../support/model.js';
import { SEED, SOAK, seeded } from './harness/settings.js';

seeded('an index of format 1', () => {
  test.for(Object.entries(INDEXES))('%s', async ([name, { options, ...shape }]) => {
    const { store = true, foldAccents = true } = options;
    const model = new Model(options);
    for (const part of partsOf(name)) part(model);
    const dir = scratchDirectory();
    cpSync(`${ROOT}/test/fixtures/format-1/${name}`, dir, { recursive: true });
    const index = open(dir, { mustExist: true });
    expect(index.stats()).toMatchObject({
      formatVersion: 1,
      ...shape,
      store,
      foldAccents,
    });
    await index.verify();
    assertSameState(index, model);
    for (const each of fc.sample(question, { seed: SEED, numRuns: SOAK ? 500 : 12 })) {
      assertSameAnswers(index, model, each);
    }
    const found = ['café', 'cafe', 'f00d'.repeat(100), '"ab ab ab f00d"*', 'count:3'];
    expect(found.map((text) => index.count(text))).toEqual([2, foldAccents ? 2 : 0, 2, 2, 1]);

    expect(index.add(FIRST_ENTRY)).toBe(model.add(FIRST_ENTRY));
    await index.compact();
    assertSameState(index, model);
  });
});
