// Compiles TypeScript as a user's project would: strictly, against the built package.

import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, scratchDirectory } from './fixtures.js';

const compilerOptions = {
  target: 'es2022',
  lib: ['es2023', 'esnext.disposable'],
  module: 'nodenext',
  types: ['node'],
  strict: true,
};

/** An empty directory in which the package and Node's types are installed. */
export function scratchProject() {
  const dir = scratchDirectory();
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(ROOT, join(dir, 'node_modules', 'rockchuck'));
  symlinkSync(join(ROOT, 'node_modules', '@types'), join(dir, 'node_modules', '@types'));
  return dir;
}

/** Expects the module to compile, and gives the name of the program that this makes in `dir`. */
export function compile(dir, source) {
  writeFileSync(join(dir, 'sample.mts'), source);
  writeFileSync(
    join(dir, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, files: ['sample.mts'] }),
  );
  const tsc = join(ROOT, 'node_modules', '.bin', 'tsc');
  const { status, stdout, stderr } = spawnSync(tsc, ['-p', '.'], { cwd: dir, encoding: 'utf8' });
  expect({ status, output: stdout + stderr }).toEqual({ status: 0, output: '' });
  return 'sample.mjs';
}
