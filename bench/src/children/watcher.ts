// A process that watches an index and notes when each document reaches it.
import { setTimeout as sleep } from 'node:timers/promises';
import { Index } from '../rockchuck.js';
import { cpuSeconds, now } from '../timing.js';

let arrived: Promise<number[]>;

/** Goes on watching after the `expected` documents have come. */
export function watch(dir: string, query: string, expected: number): void {
  const ids = Index.open(dir).watch(query);
  arrived = new Promise((resolve, reject) => {
    const times: number[] = [];
    const follow = async (): Promise<void> => {
      for await (const _ of ids) if (times.push(now()) === expected) resolve(times);
    };
    follow().catch(reject);
  });
}

export const arrivals = (): Promise<number[]> => arrived;

/** The share of one core that this process uses while nothing happens, in per cent. */
export async function idleCpu(seconds: number): Promise<number> {
  const before = cpuSeconds();
  await sleep(seconds * 1e3);
  return ((cpuSeconds() - before) / seconds) * 100;
}
