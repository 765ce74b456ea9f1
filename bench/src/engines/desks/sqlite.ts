// A help desk on SQLite. Each job first makes the index that serves it best, off the clock.
import type { Tickets } from '../../corpus/tickets.js';
import { rankOf, sum } from '../../timing.js';
import { createFts, MATCH, OPTIMIZE, openSqlite, type Sqlite } from '../fts5.js';
import {
  ALL,
  type Count,
  type Desk,
  NESTED_TOP,
  PAGE,
  PERCENTS,
  type Sorting,
  type Summaries,
  TOP,
} from './desk.js';

export interface SqliteDesk extends Desk {
  /** As `pager`, with an index that is already in the page's order. */
  presortedPager: Desk['pager'];
}

// Bodies have a table of their own, so that the rows which a summary joins are narrow. The month is
// worked out when a ticket is written.
const TABLES = `
  CREATE TABLE tickets(id INTEGER PRIMARY KEY, month INTEGER, size INTEGER, status TEXT, sender TEXT,
    date INTEGER, name TEXT, tenant TEXT, serial INTEGER);
  CREATE TABLE bodies(id INTEGER PRIMARY KEY, body TEXT);`;

const MATCHES = 'FROM fts CROSS JOIN tickets ON id = fts.rowid WHERE fts MATCH ?';

function load(db: Sqlite, { all, peerBody }: Tickets): void {
  db.exec(TABLES);
  createFts(db, ['body', `content = ''`, 'detail = none']);
  const addTicket = db.prepare('INSERT INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const addBody = db.prepare('INSERT INTO bodies VALUES (?, ?)');
  const addText = db.prepare('INSERT INTO fts(rowid, body) VALUES (?, ?)');
  db.transaction(() => {
    all.forEach(({ key, fields: { body, date, sender, status, name, size } }, at) => {
      const month = date.getUTCFullYear() * 12 + date.getUTCMonth();
      addTicket.run(at + 1, month, size, status, sender, date.getTime(), name, ...key);
      addBody.run(at + 1, body);
      addText.run(at + 1, peerBody(at));
    });
  })();
  db.exec(`${OPTIMIZE}; PRAGMA wal_checkpoint(TRUNCATE)`);
}

/** Makes an index unless it is there, and gives the table as read through it. */
function indexed(db: Sqlite, columns: string): string {
  const name = `by_${columns.replace(/\W+/g, '_')}`;
  db.exec(`CREATE INDEX IF NOT EXISTS ${name} ON tickets(${columns})`);
  return `tickets INDEXED BY ${name}`;
}

const startOf = (month: number): number => Date.UTC(Math.floor(month / 12), month % 12);

function percentiles(db: Sqlite): Summaries['percentiles'] {
  const sizes = indexed(db, 'size');
  const number = (sql: string) => db.prepare<number[], number>(sql).pluck();
  const total = number('SELECT count(*) FROM tickets');
  const rising = number(`SELECT size FROM ${sizes} ORDER BY size LIMIT 1 OFFSET ?`);
  const falling = number(`SELECT size FROM ${sizes} ORDER BY size DESC LIMIT 1 OFFSET ?`);
  const matching = db.prepare<[string], string>(`SELECT json_group_array(size) ${MATCHES}`).pluck();
  return (word) => {
    if (word === ALL) {
      const count = total.get() as number;
      return PERCENTS.map((percent) => rankOf(percent, count)).map((rank) =>
        rank * 2 <= count ? rising.get(rank - 1) : falling.get(count - rank),
      );
    }
    // A typed array sorts faster than SQLite does.
    const values = new Int32Array(JSON.parse(matching.get(MATCH.and([word])) as string)).sort();
    return PERCENTS.map((percent) => values[rankOf(percent, values.length) - 1]);
  };
}

function summaries(db: Sqlite): Summaries {
  /** For all tickets, a covering index gives the groups in order. */
  const grouped = <Row>(columns: string, rest: string): ((word: string) => Row[]) => {
    const prepare = (from: string) =>
      db
        .prepare<string[], Row>(`SELECT ${columns}, count(*) n ${from} GROUP BY ${columns} ${rest}`)
        .raw();
    const [ofAll, ofWord] = [prepare(`FROM ${indexed(db, columns)}`), prepare(MATCHES)];
    return (word) => (word === ALL ? ofAll.all() : ofWord.all(MATCH.and([word])));
  };
  const months = grouped<Count<number>>('month', 'ORDER BY month');
  const pairs = grouped<[number, string, number]>('month, status', 'ORDER BY 1, n DESC, 2');
  return {
    top: grouped('sender', `ORDER BY n DESC, sender LIMIT ${TOP}`),
    months: (word) => months(word).map(([month, count]) => [startOf(month), count]),
    nested(word) {
      const byMonth = new Map<number, Count<string>[]>();
      for (const [month, ...status] of pairs(word))
        byMonth.set(month, [...(byMonth.get(month) ?? []), status]);
      return Array.from(byMonth, ([month, statuses]) => [
        startOf(month),
        sum(statuses.map(([, count]) => count)),
        statuses.slice(0, NESTED_TOP),
      ]);
    },
    percentiles: percentiles(db),
  };
}

const orderOf = (sorting: Sorting): string => `${sorting.map((by) => by.join(' '))}, id DESC`;

/** Sorts ids in a covering index, and reads only the page's rows. */
function pager(db: Sqlite, columns: string, sorting: Sorting): (tenant: string) => number[] {
  const page = db.prepare<[string], { id: number }>(`
    SELECT t.*, body FROM (
      SELECT id FROM ${indexed(db, columns)} WHERE tenant = ? ORDER BY ${orderOf(sorting)} LIMIT ${PAGE}
    ) page CROSS JOIN tickets t ON t.id = page.id CROSS JOIN bodies b ON b.id = page.id`);
  return (tenant) => page.all(tenant).map(({ id }) => id);
}

export function sqliteDesk(dir: string, tickets: Tickets): SqliteDesk {
  const db = openSqlite(dir);
  load(db, tickets);
  return {
    ...summaries(db),
    pager: (sorting) => pager(db, 'tenant, id DESC, status, name, date', sorting),
    presortedPager: (sorting) => pager(db, `tenant, ${orderOf(sorting)}`, sorting),

    /** Drops the other jobs' indexes, so that an update pays for one alone, and makes checkpoints rare. */
    updater() {
      const names = db.prepare(
        `SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE INDEX%status%'`,
      );
      for (const name of names.pluck().all()) db.exec(`DROP INDEX ${name}`);
      indexed(db, 'status');
      db.exec(`
        CREATE UNIQUE INDEX by_key ON tickets(tenant, serial);
        PRAGMA wal_checkpoint(TRUNCATE);
        PRAGMA wal_autocheckpoint = 65536`);
      const update = db.prepare('UPDATE tickets SET status = ? WHERE tenant = ? AND serial = ?');
      return ({ key, status }) => update.run(status, key[0], key[1]);
    },

    statuses: () =>
      db
        .prepare<[], Count<string>>(
          'SELECT status, count(*) n FROM tickets GROUP BY status ORDER BY n DESC, status',
        )
        .raw()
        .all(),
    [Symbol.dispose]: db[Symbol.dispose],
  };
}
