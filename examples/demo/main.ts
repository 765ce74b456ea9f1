// `npm start`: two processes index real mail while two more search and label it, all in one folder.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Index } from 'rockchuck';
import { directory, mailFiles, openIndex, Stopwatch } from './setup.js';

const labelRules = {
  linux: 'linux OR debian OR "red hat"',
  offers: '"click here" OR "money back" OR mortgage*',
};
const queries = [
  'kernel ~linux',
  '"open source" -~offers',
  'subject:(perl OR python)',
  'subject:mortgage rates ~offers',
  'from:yahoo.com kern*',
];

async function runProcesses(commands: [program: string, ...args: string[]][]): Promise<void> {
  const children = commands.map(([program, ...args]) =>
    fork(new URL(program, import.meta.url), args),
  );
  const exits = children.map(async (child) => {
    const [code, signal] = await once(child, 'exit');
    if (code !== 0) throw new Error(`process ${child.pid} ended with ${signal ?? code}`);
  });
  await Promise.all(exits).finally(() => {
    for (const child of children) child.kill();
  });
}

/** Mail is untrusted: none of its control characters may reach the terminal. */
function oneLine(text: unknown): string {
  return String(text ?? '')
    .replace(/[\p{C}\s]+/gu, ' ')
    .trim()
    .slice(0, 90);
}

function showHits(index: Index, query: string): void {
  const searches = new Stopwatch();
  for (let n = 0; n < 100; n++) searches.time(() => index.search(query, { limit: 10 }));
  console.log(`\n${query}    ${index.count(query)} hits; the newest ten in ${searches.median}`);
  for (const { id, fields, snippet } of index.page(query, { limit: 3, snippet: 'body' }).hits) {
    console.log(`  ${String(id).padStart(4)}  ${oneLine(fields.subject)}`);
    const match = snippet?.ranges[0]?.[0] ?? 0;
    console.log(`        …${oneLine(snippet?.text.slice(Math.max(0, match - 30)))}…`);
  }
}

if (Index.exists(directory)) Index.destroy(directory);
const index = openIndex();
const total = mailFiles.length.toLocaleString('en');
console.log(
  `Parsing and indexing ${total} mails in two processes while two more search and label:`,
);

const start = performance.now();
await runProcesses([
  ['searcher.js', 'linux', labelRules.linux],
  ['searcher.js', 'offers', labelRules.offers],
  ['writer.js', '0', '2'],
  ['writer.js', '1', '2'],
]);
const seconds = ((performance.now() - start) / 1000).toFixed(1);

assert.equal(index.size, mailFiles.length);
for (const [label, rule] of Object.entries(labelRules)) {
  assert.deepEqual(index.search(`~${label}`), index.search(rule));
}
console.log(
  `Done in ${seconds} s. This process sees all ${total} mails, and every label is right.`,
);

for (const query of queries) showHits(index, query);
console.log(`\nTry your own: npx rockchuck search ${directory} 'razor ~linux'`);
index.close();
