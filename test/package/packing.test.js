import { appendFileSync, cpSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listPrebuilds } from '../../scripts/prebuild-records.js';
import { root } from '../../scripts/toolchain.js';
import { run, scratchFolder } from './project.js';

const [prebuild] = listPrebuilds();

async function copyCheckout() {
  const copy = scratchFolder();
  for (const name of ['package.json', 'binding.gyp', 'native', 'prebuilds', 'scripts']) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  await run(copy, 'npm', ['run', 'prepack']);
  return copy;
}

test.each([
  ['is empty', prebuild, (path) => truncateSync(path, 0)],
  ['has changed', prebuild, (path) => truncateSync(path, 4096)],
  ['has no record', `${prebuild}.json`, rmSync],
  ['is stale', 'native/base/limits.h', (path) => appendFileSync(path, '\n')],
  ['is stale', 'binding.gyp', (path) => appendFileSync(path, '\n')],
])('packing refuses a prebuild that %s (%s)', async (fault, path, spoil) => {
  const copy = await copyCheckout();
  spoil(join(copy, path));
  await expect(run(copy, 'npm', ['pack'])).rejects.toThrow(`${prebuild} ${fault}`);
});

test('a release needs every target', async () => {
  const copy = await copyCheckout();
  rmSync(join(copy, 'prebuilds/linux-arm64'), { recursive: true, force: true });
  await expect(run(copy, 'npm', ['run', 'prepublishOnly'])).rejects.toThrow(
    'linux-arm64/rockchuck.glibc.node is missing',
  );
});
