// The work of a mail store, done by Rockchuck and by FTS5 beside ordinary SQLite tables.
import { batchesOf, FOLDERS, peerTexts } from '../corpus/corpus.js';
import type { MailRecord } from '../corpus/records.js';
import { Index, Query } from '../rockchuck.js';
import { BULK_BATCH } from './engine.js';
import { createFts, MATCH, OPTIMIZE, openSqlite, tag } from './fts5.js';

export interface Filter {
  word: string;
  folder: string;
  tenant: string;
  year: number;
}

interface Inputs {
  snippetPage: string[];
  newestPage: Filter;
  datedPage: Filter;
  unreadCounts: null;
  /** Labels a word's matches, then takes the label off again. */
  relabel: string;
  lookup: MailRecord['key'];
  scan: MailRecord['key'];
}

export type Job = keyof Inputs;
export type InputOf<J extends Job> = Inputs[J];

/** Each job answers with ids or counts, which must agree. */
export type Jobs = { [J in Job]: (input: Inputs[J]) => unknown };
export type Store = Jobs & Disposable;

const PAGE = 20;
export const SCANNED = 1000;

const idsOf = (items: Iterable<{ id: number }>): number[] => {
  const ids: number[] = [];
  for (const { id } of items) ids.push(id);
  return ids;
};

export async function rockchuckStore(dir: string, records: MailRecord[]): Promise<Store> {
  const index = Index.open(dir, { durability: 'relaxed' });
  for (const batch of batchesOf(records, BULK_BATCH)) index.addAll(batch);
  await index.compact();
  const filtered = ({ word, folder, tenant, year }: Filter): Query =>
    Query.parse(`${word} ~${folder} date:${year}`).and(Query.key([tenant]));
  return {
    snippetPage: (words) =>
      idsOf(index.page(words.join(' '), { limit: PAGE, snippet: 'body' }).hits),
    newestPage: (filter) => idsOf(index.page(filtered(filter), { limit: PAGE }).hits),
    datedPage: (filter) =>
      idsOf(index.page(filtered(filter), { limit: PAGE, orderBy: 'date' }).hits),
    unreadCounts: () => {
      const counts = index.labelCounts('~unread');
      return FOLDERS.map((folder) => counts.get(folder));
    },
    relabel: (word) => [
      index.relabel(word, { add: ['moved'] }),
      index.relabel(word, { remove: ['moved'] }),
    ],
    lookup: (key) => index.idOf(key),
    scan: ([tenant, from]) => idsOf(index.scan({ prefix: [tenant], from, limit: SCANNED })),
    [Symbol.dispose]: () => index.close(),
  };
}

// Labels are numbered. `unread` repeats the folders of unread documents, so that counting them joins nothing.
const TABLES = `
  CREATE TABLE docs(id INTEGER PRIMARY KEY, date INTEGER, tenant TEXT, serial INTEGER, body TEXT);
  CREATE TABLE keys(tenant TEXT, serial INTEGER, id INTEGER, PRIMARY KEY (tenant, serial)) WITHOUT ROWID;
  CREATE TABLE labels(label INTEGER, doc INTEGER, PRIMARY KEY (label, doc)) WITHOUT ROWID;
  CREATE TABLE unread(label INTEGER, doc INTEGER, PRIMARY KEY (label, doc)) WITHOUT ROWID;
  CREATE VIEW texts AS SELECT id, body, '${tag('')}' || tenant AS tenant FROM docs;`;

const INDEXES = `
  INSERT INTO keys SELECT tenant, serial, id FROM docs;
  CREATE INDEX labels_by_doc ON labels(doc);
  INSERT INTO fts(fts) VALUES ('rebuild');
  ${OPTIMIZE};
  ANALYZE;`;

const LABEL_NUMBERS = new Map(
  [...FOLDERS, 'unread', 'moved'].map((label, number) => [label, number]),
);

const DOCUMENT =
  'd.id, d.date, d.tenant, d.serial, d.body, (SELECT group_concat(label) FROM labels WHERE doc = d.id) AS labels';

/** Starts from the text's matches: walking an index on tenant and date is several times slower. */
const FILTERED = `
  SELECT fts.rowid AS id FROM fts
  CROSS JOIN labels ON label = @label AND doc = fts.rowid
  CROSS JOIN docs d ON d.id = doc
  WHERE fts MATCH @wordAndTenant AND date >= @from AND date < @to`;

function parametersOf({ word, folder, tenant, year }: Filter): object {
  return {
    wordAndTenant: MATCH.and([word, tag(tenant)]),
    label: LABEL_NUMBERS.get(folder),
    from: Date.UTC(year, 0),
    to: Date.UTC(year + 1, 0),
  };
}

export function sqliteStore(dir: string, records: MailRecord[]): Store {
  const db = openSqlite(dir);
  db.exec(TABLES);
  createFts(db, ['body', 'tenant', 'content = texts', 'content_rowid = id']);
  const addDocument = db.prepare('INSERT INTO docs VALUES (?, ?, ?, ?, ?)');
  const addLabel = db.prepare('INSERT INTO labels VALUES (?, ?)');
  const addUnread = db.prepare('INSERT INTO unread VALUES (?, ?)');
  db.transaction(() => {
    records.forEach(({ key, fields: { body, date }, labels }, i) => {
      addDocument.run(i + 1, date.getTime(), key, peerTexts({ fields: { body }, labels }));
      for (const label of labels) addLabel.run(LABEL_NUMBERS.get(label), i + 1);
      if (labels.includes('unread')) addUnread.run(LABEL_NUMBERS.get(labels[0]), i + 1);
    });
    db.exec(INDEXES);
  })();
  db.pragma('wal_checkpoint(TRUNCATE)');

  const rows = (sql: string) => db.prepare<unknown[], { id: number }>(sql);
  const page = (order: string) => {
    const select = rows(
      `SELECT ${DOCUMENT} FROM (${FILTERED} ORDER BY ${order} LIMIT ${PAGE}) hits CROSS JOIN docs d ON d.id = hits.id`,
    );
    return (filter: Filter) => idsOf(select.all(parametersOf(filter)));
  };
  const snippets = rows(`
    SELECT ${DOCUMENT}, snippet(fts, 0, '<mark>', '</mark>', '…', 24) AS snippet
    FROM fts CROSS JOIN docs d ON d.id = fts.rowid WHERE fts MATCH ? ORDER BY fts.rowid DESC LIMIT ${PAGE}`);
  const unread = db.prepare('SELECT count(*) FROM unread WHERE label = ?').pluck();
  const moved = LABEL_NUMBERS.get('moved');
  const label = db.prepare(
    `INSERT OR IGNORE INTO labels SELECT ${moved}, rowid FROM fts WHERE fts MATCH ?`,
  );
  const unlabel = db.prepare(
    `DELETE FROM labels WHERE label = ${moved} AND doc IN (SELECT rowid FROM fts WHERE fts MATCH ?)`,
  );
  const lookup = db.prepare('SELECT id FROM keys WHERE tenant = ? AND serial = ?').pluck();
  const scan = db
    .prepare<unknown[], number[]>(
      `SELECT serial, id FROM keys WHERE tenant = ? AND serial >= ? ORDER BY serial LIMIT ${SCANNED}`,
    )
    .raw();
  return {
    snippetPage: (words) => idsOf(snippets.all(MATCH.and(words))),
    newestPage: page('fts.rowid DESC'),
    datedPage: page('date DESC, d.id DESC'),
    unreadCounts: () => FOLDERS.map((_, number) => unread.get(number)),
    relabel: (word) => [label, unlabel].map((change) => change.run(MATCH.and([word])).changes),
    lookup: ([tenant, serial]) => lookup.get(tenant, serial),
    scan: ([tenant, from]) => scan.all(tenant, from).map((row) => row[1]),
    [Symbol.dispose]: db[Symbol.dispose],
  };
}
