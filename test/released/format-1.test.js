// Builds the last release of format 1 from this repository's history, and has it write indexes for
// this one to open.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Index } from 'rockchuck';
import { beforeAll, expect, test } from 'vitest';
import { assertSameState } from '../support/agreement.js';
import { coded, open, ROOT, scratchDirectory, startNode } from '../support/fixtures.js';
import { Model } from '../support/model.js';
import { writeHistory } from './history.js';

const COMMIT = 'e6f3dfe';
const TREE = join(ROOT, 'build-released');

beforeAll(() => {
  if (existsSync(join(TREE, 'build', 'Release', 'rockchuck.node'))) return;
  mkdirSync(TREE, { recursive: true });
  const archive = execFileSync('git', ['archive', COMMIT], { cwd: ROOT, maxBuffer: 1 << 28 });
  execFileSync('tar', ['--extract'], { cwd: TREE, input: archive });
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: TREE, stdio: 'ignore' });
}, 900_000);

function argumentsFor(dir, source) {
  const prelude = `
    import { Index } from ${JSON.stringify(join(TREE, 'dist', 'index.js'))};
    import { writeHistory } from ${JSON.stringify(join(ROOT, 'test', 'released', 'history.js'))};
    const dir = ${JSON.stringify(dir)};`;
  return ['--input-type=module', '--eval', prelude + source];
}

const runReleased = (dir, source) =>
  spawnSync(process.execPath, argumentsFor(dir, source), { encoding: 'utf8' });
const TRY_TO_OPEN = `try { console.log(Index.open(dir).size); } catch (error) { console.log(error.code); }`;

test.each([
  [true, 'index.close()'],
  [true, `process.kill(process.pid, 'SIGKILL')`],
  [false, 'await index.compact()'],
  [false, `process.kill(process.pid, 'SIGKILL')`],
])('an index with store: %s that ended with %s', async (store, ending) => {
  const dir = scratchDirectory();
  const options = { store, keywords: ['tags'], durability: 'relaxed' };
  const { stderr } = runReleased(
    dir,
    `const index = Index.open(dir, ${JSON.stringify(options)}); writeHistory(index); ${ending};`,
  );
  expect(stderr).toBe('');
  const model = new Model(options);
  writeHistory(model);

  const reader = Index.open(dir, { readOnly: true });
  assertSameState(reader, model);
  const backup = scratchDirectory();
  await reader.backup(backup);
  reader.close();
  expect(runReleased(backup, TRY_TO_OPEN).stdout).toBe(`${model.size}\n`);

  const index = open(dir);
  expect(index.stats().formatVersion).toBe(2);
  assertSameState(index, model);
  await index.verify();
  expect(runReleased(dir, TRY_TO_OPEN).stdout).toBe('VERSION\n');
  index.close();
  expect(runReleased(dir, TRY_TO_OPEN).stdout).toBe('VERSION\n');
});

test('an index that the release has open is refused, and left to it', async () => {
  const dir = scratchDirectory();
  const source = `
    const index = Index.open(dir);
    console.log(index.add({ fields: { body: 'a' } }));
    process.on('message', () => console.log(index.add({ fields: { body: 'b' } })));`;
  const old = startNode(argumentsFor(dir, source));
  expect(await old.line()).toBe('1');
  for (const readOnly of [true, false])
    expect(() => Index.open(dir, { readOnly })).toThrow(coded('MISMATCH', /Close the others/));
  old.child.send('go on');
  expect(await old.line()).toBe('2');
});
