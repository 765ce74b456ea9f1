// Runs the built command as a user would, in a scratch directory that goes when the test ends.
import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Index } from 'rockchuck';
import { onTestFinished } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** The command, for a shell. */
export const rockchuck = `"${process.execPath}" "${MAIN}"`;

/** What a shell command prints on a terminal, which util-linux's `script` lends it. */
export const shown = ({ cwd, env }, command) =>
  spawnSync('script', ['-qec', command, '/dev/null'], { cwd, env, encoding: 'utf8' }).stdout;

/** `files` maps relative paths to their contents. */
export function workspace(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'rockchuck-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  // A zone far from UTC shows up any date that is read as local time.
  const env = { ...process.env, TZ: 'Pacific/Auckland', TERM: 'xterm', NO_COLOR: '' };

  const open = (name = 'index', options = {}) => {
    const index = Index.open(join(cwd, name), options);
    onTestFinished(() => index.close());
    return index;
  };
  const run = (args, input = '') =>
    spawnSync(process.execPath, [MAIN, ...args], {
      cwd,
      env,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
  return {
    cwd,
    env,
    open,
    run,
    /** What `count` prints for each query among the keys of `queries`. */
    counts: (queries) =>
      Object.fromEntries(
        Object.keys(queries).map((query) => [
          query,
          Number.parseInt(run(['count', 'index', '--', query]).stdout, 10),
        ]),
      ),
    start(args) {
      const child = spawn(process.execPath, [MAIN, ...args], { cwd, env });
      onTestFinished(() => void child.kill());
      return child;
    },
    /** Oldest first, without ids. */
    documents(name = 'index') {
      if (!Index.exists(join(cwd, name))) return [];
      const index = open(name);
      return index.search('*', { order: 'oldest' }).map((id) => {
        const { key, fields, labels } = index.get(id);
        return { key, fields, labels };
      });
    },
  };
}

/** Imports the files into a new index, and gives the outcome with what the index then holds. */
export function imported(files, ...options) {
  const space = workspace(files);
  const tops = new Set(Object.keys(files).map((path) => path.split('/')[0]));
  const { status, stdout, stderr } = space.run(['import', 'index', ...tops, ...options]);
  const documents = space.documents();
  return {
    ...space,
    status,
    stdout,
    stderr,
    documents,
    fields: documents.map(({ fields }) => fields),
  };
}

export function utf16(text) {
  return Buffer.from(`\ufeff${text}`, 'utf16le');
}
