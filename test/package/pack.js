// Packs the checkout once for all the tests in this folder.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listPrebuilds } from '../../scripts/prebuild-records.js';
import { root } from '../../scripts/toolchain.js';

export default function setup({ provide }) {
  if (listPrebuilds().length === 0) {
    throw new Error('Run `npm run prebuilds:host` or `npm run prebuilds` first.');
  }
  const scratch = mkdtempSync(join(tmpdir(), 'rockchuck-package-'));
  const args = ['pack', '--silent', '--pack-destination', scratch];
  const name = execFileSync('npm', args, { cwd: root, encoding: 'utf8' }).trim();
  provide('scratch', scratch);
  provide('tarball', join(scratch, name));
  return () => rm(scratch, { recursive: true });
}
