// Runs each `js` and `ts` sample of the manual as a program of its own, in an empty directory.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, startNode } from './support/fixtures.js';
import { compile, scratchProject } from './support/typescript.js';

/** `console.log(x); // [ 1 ]` states what is printed. */
const STATED_OUTPUT = /^\s*console\.log\(.*\); \/\/ (.+)$/gm;

const pages = ['.', 'docs'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

const samples = pages.flatMap((page) => {
  const text = readFileSync(join(ROOT, page), 'utf8');
  const blocks = text.matchAll(/^```(js|ts)\r?\n(.*?)^```/gms);
  return Array.from(blocks, ({ 1: language, 2: source, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    language,
    source,
  }));
});

const samplesIn = (language) => samples.filter((sample) => sample.language === language);

/** The words `as` and `any`, outside imports, comments, strings and names of properties. */
function castsIn(source) {
  const code = source.replace(/^import .*|\/\/.*|\/\*[\s\S]*?\*\/|(['"])(?:\\.|(?!\1).)*\1/gm, '');
  return code.match(/(?<!\.)\b(as|any)\b/g) ?? [];
}

async function expectStatedOutput(dir, file, source) {
  const { code, stderr, lines } = await startNode([file], dir).exit;
  expect(code, `${stderr}${lines.join('\n')}`).toBe(0);
  const printed = lines.join(' ').replace(/\s+/g, ' ');
  let position = 0;
  for (const [, stated] of source.matchAll(STATED_OUTPUT)) {
    expect(printed.slice(position)).toContain(stated);
    position = printed.indexOf(stated, position) + stated.length;
  }
}

test.each(samplesIn('js'))('$place', async ({ source }) => {
  const dir = scratchProject();
  const file =
    /^import /m.test(source) || !/\brequire\(/.test(source) ? 'sample.mjs' : 'sample.cjs';
  writeFileSync(join(dir, file), source);
  await expectStatedOutput(dir, file, source);
});

test.each(samplesIn('ts'))('$place compiles with no cast, and runs', async ({ source }) => {
  expect(castsIn(source)).toEqual([]);
  const dir = scratchProject();
  await expectStatedOutput(dir, compile(dir, source), source);
});

test('the manual has samples in TypeScript, in which a cast would be noticed', () => {
  expect(samplesIn('ts')).not.toEqual([]);
  expect(castsIn("const a: any = f('//') as B;")).toEqual(['any', 'as']);
  expect(castsIn("import * as a from 'a';\nAbortSignal.any('as'); // as any")).toEqual([]);
});
