import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/toolchain.js';
import { compile, entryPoints, expectMainJob, install } from './project.js';

// This installs the last commit, not the working tree.
let project;
beforeAll(async () => {
  project = await install(`git+${pathToFileURL(root)}`);
  await compile(project);
});

test('a git URL is built from source', () => {
  const installed = join(project, 'node_modules/rockchuck');
  expect(existsSync(join(installed, 'prebuilds'))).toBe(false);
  expect(existsSync(join(installed, 'build/Release/rockchuck.node'))).toBe(true);
});

test.each(entryPoints)('and runs %s', (entryPoint) => expectMainJob(project, 'node', entryPoint));
