// The latest side-by-side figures of each section, as a JSON file.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { cacheDir } from '../cache.js';
import { sqliteVersion } from '../engines/fts5.js';
import { LUCENE_VERSION } from '../engines/lucene.js';
import type { Table } from './rows.js';

export interface SectionResult {
  seed: number;
  machine: string;
  tables: Table[];
}

export const resultsPath = join(cacheDir, 'results.json');

export function describeMachine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const hardware = `${cpus()[0].model}, ${availableParallelism()} cores, ${memory} GiB, ${process.platform}-${process.arch}`;
  return `${hardware}; Node ${process.versions.node}, SQLite ${sqliteVersion()}, Lucene ${LUCENE_VERSION}`;
}

export function readResults(): Record<string, SectionResult> {
  return existsSync(resultsPath) ? JSON.parse(readFileSync(resultsPath, 'utf8')) : {};
}

export function saveResult(section: string, result: SectionResult): void {
  writeFileSync(resultsPath, JSON.stringify({ ...readResults(), [section]: result }, null, 2));
}
