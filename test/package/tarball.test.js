import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { publint } from 'publint';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { compile, entryPoints, expectMainJob, install, run, withoutCompiler } from './project.js';

const nodes = [process.execPath, ...(process.env.OTHER_NODES?.split(delimiter) ?? [])];
const tarball = inject('tarball');

test('publint has nothing to say', async () => {
  const { buffer } = new Uint8Array(readFileSync(tarball));
  expect((await publint({ pack: { tarball: buffer } })).messages).toEqual([]);
});

describe.each([
  ['with no compiler', []],
  ['with no compiler and --ignore-scripts', ['--ignore-scripts']],
])('installed %s', (_, flags) => {
  let project;
  beforeAll(async () => {
    project = await install(tarball, flags, withoutCompiler());
    await compile(project);
  });

  test('builds nothing', () => {
    expect(existsSync(join(project, 'node_modules/rockchuck/build'))).toBe(false);
  });

  test.each(nodes.flatMap((node) => entryPoints.map((entryPoint) => [entryPoint, node])))(
    'runs %s on %s',
    (entryPoint, node) => expectMainJob(project, node, entryPoint),
  );

  test('has the command', async () => {
    const command = 'node_modules/.bin/rockchuck';
    const add = "require('rockchuck').Index.open('notes').add({ fields: { text: 'noodles' } })";
    await run(project, 'node', ['-e', add]);
    expect(await run(project, command, ['count', 'notes', 'noodles'])).toBe('1\n');
  });
});

test("the library runs without the command's dependencies", async () => {
  const project = await install(tarball, ['--ignore-scripts']);
  await compile(project);
  const modules = join(project, 'node_modules');
  const others = readdirSync(modules).filter(
    (name) => !['rockchuck', 'node-gyp-build'].includes(name),
  );
  expect(others).toContain('commander');
  for (const name of others) rmSync(join(modules, name), { recursive: true });
  for (const entryPoint of entryPoints) await expectMainJob(project, 'node', entryPoint);
});

test('a machine with no prebuild and no compiler is told what to do', async () => {
  const project = await install(tarball, ['--ignore-scripts']);
  rmSync(join(project, 'node_modules/rockchuck/prebuilds'), { recursive: true });
  const open = "require('rockchuck').Index.temporary()";
  await expect(run(project, 'node', ['-e', open])).rejects.toThrow(/npm rebuild rockchuck/);
  await expect(run(project, 'npm', ['rebuild', 'rockchuck'], withoutCompiler())).rejects.toThrow(
    /apt install build-essential/,
  );
});
