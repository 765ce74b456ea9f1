// Small inputs as programs really write them, each with the counts that its queries must have.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from './command.js';

const pathOf = (name) => fileURLToPath(new URL(`cases/${name}`, import.meta.url));
const cases = readFileSync(pathOf('cases.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

test.each(cases)('$file', ({ file, options = [], counts, why }) => {
  const space = workspace();
  const { status, stderr } = space.run(['import', 'index', pathOf(file), ...options]);
  expect(status, stderr).toBe(0);
  expect(space.counts(counts), why).toEqual(counts);
});
