// Writes the saved figures into docs/benchmarks.md, between its markers, and draws the chart.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchDir } from '../cache.js';
import { chart } from './chart.js';
import { readResults, resultsPath } from './results.js';
import { isMet, markdown, type Table } from './rows.js';

export function score(tables: Table[]): string {
  const verdicts = tables.flatMap(({ rows }) => rows.map(isMet)).filter((met) => met !== undefined);
  return `${verdicts.filter(Boolean).length} of ${verdicts.length} targets met`;
}

export function publish(): void {
  const results = readResults();
  if (Object.keys(results).length === 0)
    throw new Error(`${resultsPath} is missing: run the benchmark first`);
  const docs = join(benchDir, '../docs');
  const path = join(docs, 'benchmarks.md');
  let page = readFileSync(path, 'utf8');
  const fill = (name: string, text: string): void => {
    const marked = new RegExp(`(<!-- ${name} -->\n)[^]*?(<!-- /${name} -->)`);
    if (!marked.test(page)) throw new Error(`${path} has no markers for "${name}"`);
    page = page.replace(marked, (_, open, close) => `${open}${text}${close}`);
  };
  for (const [name, { seed, tables }] of Object.entries(results)) {
    fill(
      name,
      [
        `\`npm run bench -- ${name} --seed ${seed}\`: ${score(tables)}.\n`,
        ...tables.map(markdown),
      ].join('\n'),
    );
  }
  const machines = new Set(
    Object.values(results).map(({ machine }) => `Measured on ${machine}.\n`),
  );
  fill('machine', [...machines].join(''));
  if (results.queries) {
    writeFileSync(join(docs, 'benchmarks.svg'), chart(results.queries.tables[0]));
    fill(
      'chart',
      '![Time per query of Rockchuck, Lucene and FTS5 in 18 classes](benchmarks.svg)\n',
    );
  }
  writeFileSync(path, page);
  console.log(`Wrote ${Object.keys(results).join(', ')} to ${path}`);
}
