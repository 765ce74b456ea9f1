// SQLite's FTS5 through better-sqlite3.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { type Labelled, peerTexts, peerToken } from '../corpus/corpus.js';
import type { QueryClass, Shape } from '../corpus/queries.js';
import { sum, timeEach } from '../timing.js';
import { type Durability, type Engine, timeLoad } from './engine.js';

export type Sqlite = Database.Database & Disposable;

export function openSqlite(dir: string, durability: Durability = 'relaxed'): Sqlite {
  mkdirSync(dir, { recursive: true });
  const db = new Database(join(dir, 'index.db'));
  db.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = ${durability === 'full' ? 'FULL' : 'NORMAL'};
    PRAGMA mmap_size = ${2 ** 34};
    PRAGMA cache_size = -262144;
    PRAGMA temp_store = MEMORY;`);
  return Object.assign(db, { [Symbol.dispose]: () => void db.close() });
}

/** Creates the table `fts`. A large hash table lets a whole batch go out as one segment. */
export function createFts(db: Sqlite, columnsAndOptions: string[]): void {
  db.exec(`
    CREATE VIRTUAL TABLE fts USING fts5(${columnsAndOptions}, tokenize = ascii, columnsize = 0);
    INSERT INTO fts(fts, rank) VALUES ('hashsize', ${2 ** 26});`);
}

export const OPTIMIZE = `INSERT INTO fts(fts) VALUES ('optimize')`;

/** A token that no text holds, so that a query for it or for a word needs no column filter. */
export const tag = (name: string): string => `§${name}`;

const quoted = (word: string): string => `"${peerToken(word)}"`;

export const MATCH: Record<Shape, (words: string[]) => string> = {
  and: (words) => words.map(quoted).join(' '),
  or: (words) => words.map(quoted).join(' OR '),
  not: (words) => words.map(quoted).join(' NOT '),
  phrase: (words) => quoted(words.join(' ')),
  label: ([word, label]) => `${quoted(word)} ${quoted(tag(label))}`,
  prefix: ([start]) => `${quoted(start)}*`,
};

const matches = ({ shape, queries }: QueryClass): string[] => queries.map(MATCH[shape]);

/** The values of a document's columns. */
export const rowOf = (entry: Labelled): string[] => [...peerTexts(entry), tag(entry.labels[0])];

const columnsOf = (row: string[]): string[] => row.map((_, i) => `c${i}`);

export interface Fts5Writer extends Disposable {
  add(row: string[]): void;
  addAll(rows: string[][]): void;
  close(): void;
}

/** Creates a table for rows like `sample`. */
export function createWriter(
  dir: string,
  sample: string[],
  store: boolean,
  durability: Durability,
): Fts5Writer {
  const db = openSqlite(dir, durability);
  const columns = columnsOf(sample);
  createFts(db, store ? columns : [...columns, `content = ''`]);
  const insert = db.prepare(
    `INSERT INTO fts(rowid, ${columns}) VALUES (?, ${columns.map(() => '?')})`,
  );
  let id = 0;
  const add = (row: string[]): void => void insert.run(++id, row);
  const close = db[Symbol.dispose];
  return {
    add,
    addAll: db.transaction((rows: string[][]) => rows.forEach(add)),
    close,
    [Symbol.dispose]: close,
  };
}

export const fts5: Engine = {
  name: 'FTS5',

  async load(dir, { entries }, options) {
    const rows = entries.map(rowOf);
    return timeLoad(rows, options, () => createWriter(dir, rows[0], options.store, 'relaxed'));
  },

  async compact(dir) {
    using db = openSqlite(dir);
    db.exec(`${OPTIMIZE}; VACUUM`);
  },

  async delete(dir, { entries }, ids) {
    using db = openSqlite(dir);
    const columns = columnsOf(rowOf(entries[0]));
    const remove = db.prepare(
      `INSERT INTO fts(fts, rowid, ${columns}) VALUES ('delete', ?, ${columns.map(() => '?')})`,
    );
    db.transaction(() => {
      for (const id of ids) remove.run(id, rowOf(entries[id - 1]));
    })();
    db.exec(OPTIMIZE);
  },

  async time(dir, classes, seconds) {
    using db = openSqlite(dir);
    const counting = db
      .prepare<[string], number>('SELECT count(*) FROM fts WHERE fts MATCH ?')
      .pluck();
    const finding = db
      .prepare<[string], number>(
        'SELECT rowid FROM fts WHERE fts MATCH ? ORDER BY rowid DESC LIMIT 10',
      )
      .pluck();
    const count = (query: string): number => counting.get(query) ?? 0;
    const newest = (query: string): number => sum(finding.all(query));
    return classes.map((each) => timeEach(matches(each), seconds, each.count ? count : newest));
  },
};

export function sqliteVersion(): unknown {
  const db = new Database(':memory:');
  const version = db.prepare('SELECT sqlite_version()').pluck().get();
  db.close();
  return version;
}
