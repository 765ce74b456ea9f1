// Booleans, lists and nested objects, through import, export and printing.
import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';

const linesOf = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const ORDER = {
  paid: true,
  sizes: [1, 20],
  user: { name: 'Ann', seen: ['2024-01-15T10:00:00Z'], note: null, tags: {} },
  items: [{ sku: 'a', gift: false }, { sku: 'b' }],
};

test('they keep their shapes, and their fields have kinds', () => {
  const { fields, counts, stderr, run } = imported({ 'a.jsonl': linesOf(ORDER) });
  const seen = [new Date('2024-01-15T10:00Z')];
  expect([stderr, fields]).toEqual(['', [{ ...ORDER, user: { ...ORDER.user, seen } }]]);
  const found = { 'paid:true': 1, 'sizes:>9': 1, 'user.seen:2024': 1, 'items.gift:true': 0 };
  expect(counts(found)).toEqual(found);
  expect(run(['show', 'index', '1']).stdout).toBe(
    '1\n  paid: true\n  sizes: 1, 20\n  user.name: Ann\n  user.seen: 2024-01-15T10:00:00Z\n  items.sku: a, b\n  items.gift: false\n',
  );
  expect(run(['search', 'index', 'ann', '--show', 'items,user.name']).stdout).toBe(
    '1\titems.sku: a, b\titems.gift: false\tuser.name: Ann\n',
  );
});

test('a field that is text already takes them as text', () => {
  const { run, open } = workspace({ 'a.jsonl': linesOf(ORDER) });
  const index = open();
  index.add({ fields: { paid: 'true', sizes: ['3'], 'items.gift': ['false'] } });
  expect(run(['import', 'index', 'a.jsonl']).status).toBe(0);
  expect(index.get(2).fields).toMatchObject({
    paid: 'true',
    sizes: ['1', '20'],
    items: [{ gift: 'false' }, {}],
  });
  expect(index.count('paid:true items.gift:false')).toBe(2);
});

test('a value that its field cannot hold is kept as text, wherever it stands', () => {
  const { run, open } = workspace({
    'a.jsonl': linesOf({ paid: 'maybe', sizes: [1, 'big', 'wide'], user: { age: 'old' } }),
    'b.csv': 'paid,sizes\nTRUE,4\n',
  });
  const index = open();
  index.add({ fields: { paid: true, sizes: 1, user: { age: 1 } } });
  expect(run(['import', 'index', 'a.jsonl', 'b.csv']).stderr).toContain('kept in user.age.text');
  expect([2, 3].map((id) => index.get(id).fields)).toEqual([
    {
      sizes: [1, null, null],
      'paid.text': 'maybe',
      'sizes.text': ['big', 'wide'],
      'user.age.text': 'old',
    },
    { paid: true, sizes: 4 },
  ]);
});

test('an empty list leaves the kind of its field open', () => {
  const { status, fields } = imported({ 'a.jsonl': linesOf({ n: [] }, { n: [1] }) });
  expect([status, fields]).toEqual([0, [{ n: [] }, { n: [1] }]]);
});

test('options name nested fields by their paths', () => {
  const lines = linesOf(
    { user: { id: 7, city: 'Oslo' } },
    { user: { id: 7, city: 'New York' } },
    { n: 1 },
  );
  const options = ['--key', 'user.id', '--keywords', 'user.city'];
  const { documents, stderr, open } = imported({ 'a.jsonl': lines }, ...options);
  expect(documents).toMatchObject([{ key: [7], fields: { user: { city: 'New York' } } }]);
  expect(open().stats().fields['user.city']).toBe('keyword');
  expect(stderr).toContain('this record has none; its fields are n');
});

test('export then import gives them back', () => {
  const { run, open, documents } = workspace();
  const index = open('index', { keywords: ['items.sku'] });
  const dates = { days: [new Date(0), null], text: { day: '2024-01-15', flag: 'true' } };
  index.addAll([{ fields: ORDER }, { fields: dates }, { fields: { grid: [[1], [], [2 ** 60]] } }]);
  const { stdout } = run(['export', 'index']);
  expect(run(['import', 'copy', '-'], stdout)).toMatchObject({ status: 0, stderr: '' });
  expect(documents('copy')).toEqual(documents());
  expect(open('copy').stats().fields).toEqual(index.stats().fields);
});

test("a log's own fields do not displace nested ones, and a nested time is an entry's", () => {
  const docker = {
    log: '{"log":{"level":"warn"}}\n',
    stream: 'stdout',
    time: '2024-01-15T10:00:00Z',
  };
  const mongo = { t: { $date: '2023-01-15T10:00:00Z' }, message: { text: 'slow' } };
  const log = `${linesOf(docker, mongo)}  at trace\n`;
  const found = { 'log.level:warn': 1, 'message.text:slow': 1, 't.$date:2023': 2 };
  expect(imported({ 'a.log': log }, '--format', 'log').counts(found)).toEqual(found);
});
