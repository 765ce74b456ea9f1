// Usage: node answers.mjs DIR [MAILS]
// With MAILS (the data set's folder), first writes an index. Then prints answers read from it.
import { readFileSync } from 'node:fs';
import { Index } from 'rockchuck';

const [directory, mails] = process.argv.slice(2);
const index = Index.open(directory, { keywords: ['group'] });

if (mails) {
  const names = JSON.parse(readFileSync(`${mails}/file_list.json`, 'utf8'));
  const entries = names
    .filter((_, n) => n % 4 === 0)
    .map((name, n) => {
      const body = readFileSync(`${mails}/${name}`, 'utf8');
      const [group] = name.split('/');
      const fields = { body, group, size: body.length, date: new Date(1e12 + n * 1e7) };
      return { key: [group, n], fields, labels: n % 3 ? [] : ['inbox'] };
    });
  index.addAll(entries.slice(0, -20));
  await index.compact();
  index.addAll(entries.slice(-20));
  index.add({ fields: { body: 'Straße CAFÉ 東京タワー Ελλάδα' } });
  index.deleteWhere('razor');
  index.relabel('linux', { add: ['linux'], remove: ['inbox'] });
}

const queries = [
  ...['the', 'linux kernel', 'perl OR python OR ruby', 'free -money', '"mailing list"', 'secu*'],
  ...['"one of the"', 'people ~inbox', '~linux', 'size:2000..3000', 'date:2001-11 group:easy*'],
  ...['strasse cafe', '東京 ελλαδα'],
];
const answers = queries.map((query) => ({
  query,
  count: index.count(query),
  newest: index.search(query),
  oldest: index.search(query, { order: 'oldest', limit: 10 }),
  hits: index.page(query, { limit: 3, orderBy: 'size', snippet: 'body' }).hits,
}));
await index.verify();
console.log(JSON.stringify({ arch: process.arch, answers, keys: [...index.scan()] }));
index.close();
