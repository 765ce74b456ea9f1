// Directories, indexes and child processes that are cleared away when their test ends.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { Index } from 'rockchuck';
import { expect, onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export function scratchDirectory() {
  const dir = mkdtempSync(join(tmpdir(), 'rockchuck-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function open(dir, options) {
  const index = Index.open(dir, { durability: 'relaxed', ...options });
  onTestFinished(() => index.close());
  return index;
}

/** A string stands for an entry with that body. */
export function indexOf(entries = [], options = undefined) {
  const index = open(scratchDirectory(), options);
  index.addAll(entries.map((entry) => (typeof entry === 'string' ? note(entry) : entry)));
  return index;
}

export function note(body, rest) {
  return { fields: { body }, ...rest };
}

export function coded(code, message = /./) {
  return expect.objectContaining({
    name: 'RockchuckError',
    code,
    message: expect.stringMatching(message),
  });
}

/** Runs `node` with the arguments. `line()` gives its next line of output; `exit`, how it ended. */
export function startNode(args, cwd = ROOT) {
  const child = spawn(process.execPath, args, {
    cwd,
    serialization: 'advanced',
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const lines = [];
  const reader = createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  const exit = once(child, 'close').then(([code, signal]) => ({ code, signal, stderr, lines }));
  onTestFinished(() => child.kill('SIGKILL') && exit);
  let linesTaken = 0;
  async function line() {
    if (linesTaken === lines.length) await Promise.race([once(reader, 'line'), exit]);
    if (linesTaken === lines.length) throw new Error(`The child ended without a line: ${stderr}`);
    return lines[linesTaken++];
  }
  return { child, line, exit };
}

/** Runs a module's source in a process where `Index`, `Query`, `Scheduler` and `dir` are given. */
export function startScript(dir, source, nodeOptions = []) {
  const prelude = `
    import { Index, Query } from 'rockchuck';
    import { Scheduler } from 'rockchuck/scheduler';
    const dir = ${JSON.stringify(dir)};`;
  return startNode([...nodeOptions, '--input-type=module', '--eval', prelude + source]);
}

/** Expects the process to end by itself, cleanly, and gives its lines of output. */
export async function outputOf({ exit }) {
  const { lines, ...ending } = await exit;
  expect(ending).toEqual({ code: 0, signal: null, stderr: '' });
  return lines;
}
