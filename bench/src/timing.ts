// The clocks and statistics that every engine is measured with. java/Timer.java follows `timeEach`.
import { setTimeout as sleep } from 'node:timers/promises';

/** Seconds on a clock that all processes share. */
export const now = (): number => Number(process.hrtime.bigint()) / 1e9;

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export const geometricMean = (values: readonly number[]): number =>
  Math.exp(sum(values.map(Math.log)) / values.length);

/** Where a percentile stands among `count` rising values, from 1. */
export const rankOf = (percent: number, count: number): number =>
  Math.ceil((count * percent) / 100);

export function percentile(values: readonly number[], percent: number): number {
  return Float64Array.from(values).sort()[rankOf(percent, values.length) - 1];
}

export const median = (values: readonly number[]): number => percentile(values, 50);

/** The median round after the first third, which is warm-up. A lone round stands as it is. */
export const warmMedian = (rounds: number[]): number =>
  median(rounds.slice(Math.floor((rounds.length + 1) / 3)));

/** The mean time of one call in the median round, and what each call gave. */
export interface Timed<Answer = number> {
  micros: number;
  answers: Answer[];
}

/** Calls `work` on every input, round after round, until `seconds` have passed. */
export function timeEach<Input, Answer>(
  inputs: readonly Input[],
  seconds: number,
  work: (input: Input) => Answer,
): Timed<Answer> {
  const answers: Answer[] = [];
  const round = (): number => {
    const start = now();
    for (let i = 0; i < inputs.length; i++) answers[i] = work(inputs[i]);
    return now() - start;
  };
  round(); // Maps the pages that the work touches.
  const rounds: number[] = [];
  const end = now() + seconds;
  do rounds.push(round());
  while (now() < end);
  return { micros: (warmMedian(rounds) * 1e6) / inputs.length, answers };
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const start = now();
  await work();
  return now() - start;
}

/** Takes a figure again and again until `seconds` have passed, and gives the typical one. */
export async function typical(
  seconds: number,
  take: () => number | Promise<number>,
): Promise<number> {
  const rounds: number[] = [];
  const end = now() + seconds;
  do rounds.push(await take());
  while (now() < end);
  return warmMedian(rounds);
}

/** Calls `work` back to back for `seconds`, and gives each call's time in µs. */
export function latencies(seconds: number, work: (call: number) => unknown): number[] {
  const micros: number[] = [];
  let last = performance.now();
  const end = last + seconds * 1e3;
  while (last < end) {
    work(micros.length);
    const time = performance.now();
    micros.push((time - last) * 1e3);
    last = time;
  }
  return micros;
}

export const perSecond = (micros: readonly number[]): number => (micros.length * 1e6) / sum(micros);

/** Waits until this process's background threads, such as a merge, have gone quiet. */
export async function settle(): Promise<void> {
  let before: number;
  do {
    before = cpuSeconds();
    await sleep(100);
  } while (cpuSeconds() - before > 0.005);
}
