// How long a run is, and the seed from which all of its workloads come.

import { describe } from 'vitest';

export const SOAK = process.env.ROCKCHUCK_SOAK === '1';
export const SEED = Number(process.env.ROCKCHUCK_SEED ?? 1);

/** A suite whose name, and so every failure in it, says how to replay it. */
export function seeded(name, tests) {
  describe(`${name} (ROCKCHUCK_SEED=${SEED})`, tests);
}

/** Prints one of the soak's figures. */
export function report(line) {
  if (SOAK) process.stdout.write(`  # ${line}\n`);
}

/** Every number below `count` in the soak; otherwise about `most`, evenly spread. */
export function positions(count, most, mostInSoak = count) {
  const stride = Math.max(1, Math.floor(count / (SOAK ? mostInSoak : most)));
  return Array.from({ length: count }, (_, i) => i).filter((i) => (i + SEED) % stride === 0);
}

/** Puts what was being tried in front of any failure. */
export async function during(trial, fn) {
  try {
    return await fn();
  } catch (error) {
    error.message = `${trial}: ${error.message}`;
    throw error;
  }
}

export function percentiles(milliseconds) {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.floor((sorted.length - 1) * share)].toFixed(1);
  return `median ${at(0.5)} ms, 99% ${at(0.99)} ms, most ${at(1)} ms, of ${sorted.length}`;
}
