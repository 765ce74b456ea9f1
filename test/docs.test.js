// Runs each `js` sample of the manual as a program of its own, in an empty directory.

import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratchDirectory, startNode } from './support/fixtures.js';

/** `console.log(x); // [ 1 ]` states what is printed. */
const STATED_OUTPUT = /^\s*console\.log\(.*\); \/\/ (.+)$/gm;

const pages = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

const samples = pages.flatMap((page) => {
  const text = readFileSync(join(ROOT, page), 'utf8');
  return Array.from(text.matchAll(/^```js\r?\n(.*?)^```/gms), ({ 1: source, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    source,
  }));
});

test.each(samples)('$place', async ({ source }) => {
  const dir = scratchDirectory();
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(ROOT, join(dir, 'node_modules', 'rockchuck'));
  const file =
    /^import /m.test(source) || !/\brequire\(/.test(source) ? 'sample.mjs' : 'sample.cjs';
  writeFileSync(join(dir, file), source);

  const { code, stderr, lines } = await startNode([file], dir).exit;
  expect(code, `${stderr}${lines.join('\n')}`).toBe(0);
  const printed = lines.join(' ').replace(/\s+/g, ' ');
  let position = 0;
  for (const [, stated] of source.matchAll(STATED_OUTPUT)) {
    expect(printed.slice(position)).toContain(stated);
    position = printed.indexOf(stated, position) + stated.length;
  }
});
