// A child process that runs the functions of a tasks module, one at a time, when it is asked to.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { afterEach } from 'vitest';

const CHILD = fileURLToPath(new URL('child.js', import.meta.url));
const living = new Set();

afterEach(() => Promise.all([...living].map((actor) => actor.kill())));

/** Whether this machine lets us run a program under the wrapper. */
export function canRunUnder([command, ...args]) {
  return spawnSync(command, [...args, 'true']).status === 0;
}

/** A wrapper that applies the shell's `ulimit` with each of the arguments. */
export function limitedTo(...limits) {
  const commands = limits.map((limit) => `ulimit ${limit} && `).join('');
  return ['sh', '-c', `${commands}exec "$@"`, 'sh'];
}

export class Actor {
  #child;
  #ending;
  #replies = [];
  #ledger;
  #failure;
  #onWord;

  constructor({ tasks = 'tasks.js', wrapper = [], env } = {}) {
    const [command, ...args] = [...wrapper, process.execPath, CHILD, tasks];
    this.#child = spawn(command, args, { env: { PATH: process.env.PATH, ...env } });
    this.#child.stdin.on('error', () => {}); // A death is reported by `run`.
    let stderr = '';
    this.#child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    createInterface({ input: this.#child.stdout }).on('line', (line) => this.#hear(line));
    living.add(this);
    this.#ending = once(this.#child, 'close').then(([status, signal]) => {
      living.delete(this);
      const error = { message: `A child ended with ${signal ?? status} ${stderr}`, code: signal };
      for (const reply of this.#replies.splice(0)) reply({ error });
      return error;
    });
  }

  get pid() {
    return this.#child.pid;
  }

  #hear(line) {
    try {
      const message = JSON.parse(line);
      this.#onWord?.();
      if (message.committed) this.#ledger.acknowledge(message.committed);
      else if (message.saw) this.#ledger.witness(message.saw);
      else if (!message.isOpening) this.#replies.shift()(message);
    } catch (error) {
      this.#failure ??= error;
    }
  }

  /** Rejects with the task's error or, if the process dies, with its signal as the `code`. */
  async run(task, ...args) {
    this.#child.stdin.write(`${JSON.stringify([task, ...args])}\n`);
    const { value, error } = living.has(this)
      ? await new Promise((resolve) => this.#replies.push(resolve))
      : { error: await this.#ending };
    if (this.#failure) throw this.#failure;
    if (error) throw Object.assign(new Error(), error);
    return value;
  }

  /** From now on it plays the ledger's story, and all that it commits or sees is checked there. */
  join(ledger, options) {
    this.#ledger = ledger;
    return this.run('join', ledger.dir, ledger.story.file, { durability: 'relaxed', ...options });
  }

  /** Resolves when it next says anything, which shows that it has had its turn at a processor. */
  nextWord() {
    return new Promise((resolve) => {
      this.#onWord = resolve;
    });
  }

  signal(name) {
    this.#child.kill(name);
  }

  /** Resolves when it is gone and all that it said has been heard. */
  async kill() {
    this.signal('SIGKILL');
    const { code, message } = await this.#ending;
    assert.equal(code, 'SIGKILL', message);
  }
}

/** Gives whether the work was ended by SIGKILL. Any other failure is passed on. */
export function wasKilled(work) {
  return work.then(
    () => false,
    (error) => error.code === 'SIGKILL' || Promise.reject(error),
  );
}
