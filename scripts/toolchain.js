// What the build scripts share. They run before anything is installed or compiled, so they are
// plain JavaScript, typed by JSDoc.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export const root = dirname(import.meta.dirname);

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`rockchuck: ${message}`);
  process.exit(1);
}

/**
 * Runs a program in the package's folder, or ends this one. Its output goes to stderr, because
 * `npm pack` runs these scripts and its stdout is read by other programs.
 * @param {string} program
 * @param {string[]} args
 * @param {string} [advice] What to do if it fails.
 */
export function run(program, args, advice = 'See the output above.') {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0)
    fail(`${error?.message ?? `${[program, ...args].join(' ')} failed`}. ${advice}`);
}

/** Has node-gyp compile on every core and, where Node came with its headers, download nothing. */
export function configureNodeGyp() {
  process.env.JOBS ??= String(availableParallelism());
  const prefix = resolve(process.execPath, '../..');
  if (existsSync(join(prefix, 'include/node/common.gypi'))) {
    process.env.npm_config_nodedir ??= prefix;
  }
}

export function requireSupportedPlatform() {
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    fail(
      `${process.platform} is not supported. Use Linux or macOS; on Windows, run Node in WSL 2.`,
    );
  }
}

export const compilerAdvice =
  'Building from source needs Python 3, make and a C++20 compiler (g++ 12 or later, or clang): ' +
  '`apt install build-essential python3`, `apk add build-base python3` or `xcode-select --install`.';
