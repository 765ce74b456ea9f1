// Searches after each commit by any process, and labels what is new. Usage: searcher.js LABEL QUERY
import { Query } from 'rockchuck';
import { mailFiles, openIndex, Stopwatch } from './setup.js';

const [label = '', text = ''] = process.argv.slice(2);
const query = Query.parse(text);
const index = openIndex();
const searches = new Stopwatch();
let newest = 0;
let labelled = 0;

for (;;) {
  const { version, size } = index;
  const ids = searches.time(() => index.search(query, { after: newest }));
  for (const id of ids) index.addLabel(id, label);
  newest = ids[0] ?? newest;
  labelled += ids.length;
  if (size === mailFiles.length) break;
  await index.changed(version);
}

console.log(
  `  searcher ${process.pid}: searched ${searches.calls} times, median ${searches.median},` +
    ` and labelled ${labelled} mails ~${label}`,
);
index.close();
