// Checks that each folder of native/ includes only from the rows above it in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { fail, root } from './toolchain.js';

const table = /^\| `native\/` \|.*?\n\n/ms.exec(
  readFileSync(`${root}/docs/architecture.md`, 'utf8'),
);
const rows = (table?.[0] ?? '').split('\n').map((row) => row.split('|')[1] ?? '');

/** @param {string} folder */
const rowOf = (folder) => rows.findIndex((row) => row.includes(`\`${folder}\``));

for (const path of readdirSync(`${root}/native`, { recursive: true, encoding: 'utf8' })) {
  if (!/\.(h|cpp)$/.test(path)) continue;
  const [folder = ''] = path.split('/');
  if (rowOf(folder) < 0) fail(`docs/architecture.md has no row for native/${folder}.`);
  const source = readFileSync(`${root}/native/${path}`, 'utf8');
  for (const [, other = ''] of source.matchAll(/^#include "(\w+)\//gm)) {
    if (other !== folder && rowOf(other) >= rowOf(folder))
      fail(`native/${path} includes from ${other}/.`);
  }
}
