// Slows a child process's flushes, with the library that the tests inject faults through.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchDir, exec, scratch } from './cache.js';

const SOURCE = join(benchDir, '../test/integration/harness/faults.c');
// The plan's layout and numbers are those of the source.
const PLAN_WORDS = 14;
const DELAY = 6;
const SYNC_CALLS = 8;

/** The environment of a process in which each of Rockchuck's flushes takes `micros` longer. */
export function slowDisk(micros: number): NodeJS.ProcessEnv {
  const dir = scratch();
  const [library, plan] = [join(dir, 'faults.so'), join(dir, 'plan')];
  exec('cc', ['-shared', '-fPIC', '-O2', '-o', library, SOURCE, '-ldl']);
  const words = new Int32Array(PLAN_WORDS);
  words.set([DELAY, SYNC_CALLS, 0, 2 ** 31 - 1, micros]);
  writeFileSync(plan, words);
  return { ...process.env, LD_PRELOAD: library, FAULT_PLAN: plan };
}
