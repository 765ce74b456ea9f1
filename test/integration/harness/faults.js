// Actors whose file and lock calls can be spoiled, by the library that faults.c makes.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { Actor, canRunUnder } from './actor.js';

const ACTIONS = ['count', 'kill before', 'kill after', 'stop', 'fail', 'fake file system', 'delay'];
const KINDS = ['open', 'read', 'write', 'sync', 'name', 'lock', 'rwlock'];
const CALLS_AT = 20;
const SPOILED_AT = 24;
const PLAN_BYTES = 56;

export const CAN_INJECT =
  process.platform === 'linux' && canRunUnder(['sh', '-c', 'command -v cc', 'sh']);

let workshop;
let plans = 0;

afterAll(() => workshop && rmSync(workshop, { recursive: true }));

function library() {
  const isBuilt = workshop !== undefined;
  workshop ??= mkdtempSync(join(tmpdir(), 'rockchuck-faults-'));
  const path = join(workshop, 'faults.so');
  const source = fileURLToPath(new URL('faults.c', import.meta.url));
  if (!isBuilt) execFileSync('cc', ['-shared', '-fPIC', '-o', path, source, '-ldl']);
  return path;
}

export class FaultyActor extends Actor {
  #plan;

  constructor(options) {
    const preload = library();
    const plan = join(workshop, `plan-${plans++}`);
    writeFileSync(plan, Buffer.alloc(PLAN_BYTES));
    super({ ...options, env: { LD_PRELOAD: preload, FAULT_PLAN: plan } });
    this.#plan = plan;
  }

  /** Numbers calls of these kinds from 0 again, and spoils those from `first` to `last`. */
  plan(action, { kinds = KINDS, first = 0, last = 2 ** 31 - 1, code = 0 } = {}) {
    const mask = kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0);
    const words = new Int32Array(PLAN_BYTES / 4);
    words.set([ACTIONS.indexOf(action), mask, first, last, constants.errno[code] ?? code]);
    writeFileSync(this.#plan, words, { flag: 'r+' });
  }

  get calls() {
    return readFileSync(this.#plan).readInt32LE(CALLS_AT);
  }

  /** The name of the last call that the plan took in, or ''. */
  get spoiled() {
    return readFileSync(this.#plan).toString('latin1', SPOILED_AT).replaceAll('\0', '');
  }
}
