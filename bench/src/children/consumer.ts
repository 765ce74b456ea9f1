// A process that takes items from a scheduler.

import type { Durability } from '../engines/engine.js';
import { connect } from '../engines/redis.js';
import { Scheduler } from '../rockchuck.js';

export type Source = { dir: string; durability: Durability } | { port: number };

let queue: { each(handler: () => void): Promise<void> };

export async function open(source: Source): Promise<void> {
  queue =
    'port' in source
      ? await connect(source.port)
      : Scheduler.open(source.dir, { durability: source.durability });
}

/** Takes all that is due, and gives the number taken. */
export async function drain(): Promise<number> {
  let taken = 0;
  await queue.each(() => void taken++);
  return taken;
}

/** Blocks until `expected` items have come, and gives how late each was in µs. */
export async function lateness(expected: number): Promise<number[]> {
  const micros: number[] = [];
  const done = new AbortController();
  const note = (_item: unknown, at: Date): void => {
    const late = performance.timeOrigin + performance.now() - at.getTime();
    if (micros.push(late * 1e3) === expected) done.abort();
  };
  await (queue as Scheduler).each(note, { blocking: true, signal: done.signal });
  return micros;
}
