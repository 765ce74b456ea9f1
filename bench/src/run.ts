// One run of the benchmark: its options, what its sections share, and its tables.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { cacheDir } from './cache.js';
import type { Engine } from './engines/engine.js';
import { fts5 } from './engines/fts5.js';
import { lucene } from './engines/lucene.js';
import { rockchuck } from './engines/rockchuck.js';
import { markdown, type Row, type Table } from './report/rows.js';

export interface Options {
  seed: number;
  /** Measure Rockchuck briefly, and take the peers' figures from their last run. */
  alone: boolean;
  /** Time only the classes and calls whose names match. */
  match?: RegExp;
}

export interface Race<T> {
  ours: T;
  peers: Record<string, T>;
}

export function mapValues<T, U>(
  record: Record<string, T>,
  change: (value: T) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/** One figure of each engine, as the middle of a row. */
export function figures<T>(
  { ours, peers }: Race<T>,
  pick: (result: T) => number,
): Pick<Row, 'value' | 'others'> {
  return { value: pick(ours), others: mapValues(peers, pick) };
}

export class Run {
  readonly options: Options;
  readonly tables: Table[] = [];
  readonly disagreements: string[] = [];
  readonly #shared = new Map<string, Promise<unknown>>();

  constructor(options: Options) {
    this.options = options;
  }

  /** How long to spend on a measurement that gets `seconds` in a side-by-side run. */
  budget(seconds: number): number {
    return this.options.alone ? seconds / 3 : seconds;
  }

  wants(name: string): boolean {
    return this.options.match?.test(name) ?? true;
  }

  /** Does `make` at most once in this run. */
  once<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!this.#shared.has(key)) this.#shared.set(key, make());
    return this.#shared.get(key) as Promise<T>;
  }

  /** A peer's figure, which is kept for runs of Rockchuck alone. `key` names all that it depends on. */
  async peer<T>(key: string, measure: () => T | Promise<T>): Promise<T> {
    await setImmediate(); // Lets Ctrl-C through between long synchronous steps.
    const dir = join(cacheDir, 'peers');
    const path = join(dir, `${key.replace(/\W+/g, '-')}.json`);
    if (this.options.alone && existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
    const result = await measure();
    mkdirSync(dir, { recursive: true });
    writeFileSync(path, JSON.stringify(result));
    return result;
  }

  /** Puts each peer, then Rockchuck, through the same measurement. */
  async race<T>(
    key: string,
    measure: (engine: Engine) => Promise<T>,
    engines = [fts5, lucene],
  ): Promise<Race<T>> {
    const peers: Record<string, T> = {};
    for (const engine of engines)
      peers[engine.name] = await this.peer(`${key} ${engine.name}`, () => measure(engine));
    return { ours: await measure(rockchuck), peers };
  }

  /** Fails the run unless a peer answered every input as Rockchuck did. */
  agree(
    work: string,
    inputs: readonly unknown[],
    ours: unknown[],
    peer: string,
    theirs: unknown[],
  ): void {
    const differing = inputs.flatMap((_, i) => (isDeepStrictEqual(ours[i], theirs[i]) ? [] : [i]));
    if (differing.length === 0) return;
    const [input, our, their] = [inputs, ours, theirs].map((values) =>
      JSON.stringify(values[differing[0]]),
    );
    const message = `${work}: ${differing.length} of ${inputs.length} answers differ. For ${input}, Rockchuck gave ${our} and ${peer} gave ${their}`;
    console.error(message);
    this.disagreements.push(message);
  }

  table(title: string, rows: Row[]): void {
    if (rows.length === 0) return;
    this.tables.push({ title, rows });
    console.log(markdown({ title, rows }));
  }
}
