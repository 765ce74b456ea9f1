import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { imported, utf16, workspace } from './command.js';

const RECORDS = [
  { id: 1, user: { name: 'Zoë "]}" \\' }, ok: true, gone: null, at: '2024-01-15T10:00:00+05:30' },
  {
    id: 2,
    items: [
      { sku: '007', n: 1 },
      { sku: 'b', n: 2 },
    ],
    at: '2024-01-15 10:00',
  },
];
const FIELDS = [
  { id: 1, user: RECORDS[0].user, ok: true, at: new Date('2024-01-15T04:30Z') },
  { id: 2, items: RECORDS[1].items, at: new Date('2024-01-15T10:00Z') },
];
const LINES = RECORDS.map((record) => `${JSON.stringify(record)}\n`).join('');
const ARRAY = JSON.stringify(RECORDS, null, 2);

describe('JSON as people save it gives the same documents', () => {
  test.each([
    ['lines', 'a.jsonl', LINES],
    ['BOM, CRLF and blank lines', 'a.ndjson', `\ufeff\r\n${LINES.replaceAll('\n', '\r\n \r\n')}`],
    ["PowerShell's UTF-16", 'a.jsonl', utf16(LINES)],
    ['lines called .json', 'a.json', LINES],
    ['lines called .log', 'a.log', LINES],
    ['an array', 'a.json', ARRAY],
    ['an array on one line, called .jsonl', 'a.jsonl', JSON.stringify(RECORDS)],
    [
      "jq's indented objects",
      'a',
      RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n'),
    ],
  ])('%s', (_form, name, content) => {
    const { status, stderr, fields } = imported({ [name]: content });
    expect({ status, stderr, fields }).toEqual({ status: 0, stderr: '', fields: FIELDS });
  });
});

test('a wrapped list needs --records', () => {
  const files = {
    'a.json': JSON.stringify({ skip: [1, 'a'], data: { n: 2, list: RECORDS }, more: false }),
  };
  const { status, stderr, fields } = imported(files);
  expect([status, fields]).toEqual([3, []]);
  expect(stderr).toContain('--records data.list');
  expect(imported(files, '--records', 'data.list').fields).toEqual(FIELDS);
  expect(imported(files, '--records', '.').fields).toMatchObject([
    { skip: ['1', 'a'], data: { list: [{ id: 1 }, { id: 2 }] } },
  ]);
  expect(imported(files, '--records', 'rows').stderr).toContain('no member "rows"');
});

test('long integers keep their digits, and a field of mixed kinds is text', () => {
  const { fields } = imported({
    'a.jsonl':
      '{"id":1234567890123456789,"v":1,"s":"9007199254740993 x","huge":1e300}\n{"id":5,"v":"one"}\n',
  });
  expect(fields).toEqual([
    { id: '1234567890123456789', v: '1', s: '9007199254740993 x', huge: 1e300 },
    { id: '5', v: 'one' },
  ]);
});

test('bad records are named by line, whoever refuses them', () => {
  const lines = [
    '{"a":"one"}',
    '{"a":',
    '[1]',
    `{"${'n'.repeat(5000)}":"x"}`,
    `${'{"a":'.repeat(99)}1${'}'.repeat(99)}`,
    '{"a":"two"}',
  ];
  const { status, stderr, fields } = imported({ 'a.jsonl': lines.join('\n') });
  expect([status, fields]).toEqual([3, [{ a: 'one' }, { a: 'two' }]]);
  expect(stderr.match(/a.jsonl:\d+(?=: record left out)/g).sort()).toEqual(
    [2, 3, 4, 5].map((line) => `a.jsonl:${line}`),
  );
});

test.each([
  ['a.json', ARRAY.slice(0, -2), /a.json:\d+: the file ends before its closing \]/],
  ['a.json', '[\n{"a": "x},\n{"a": 1}]', /a.json:2: invalid JSON: a string is not closed/],
  ['a.jsonl.gz', gzipSync(LINES).subarray(0, 40), /a.jsonl.gz: the gzip data are damaged/],
  ['a.jsonl', 'not JSON\n'.repeat(50_000), /a.jsonl: too many records are bad/],
  ['a.xlsx', 'PK\x03\x04\0\0', /a.xlsx: .*save the sheet as CSV/],
])('a damaged or foreign %s is refused', (name, content, message) => {
  const { status, stderr, fields } = imported({ [name]: content });
  expect([status, fields]).toEqual([3, []]);
  expect(stderr).toMatch(message);
});

test('records of an array survive being cut across reads', () => {
  const records = Array.from({ length: 10_000 }, (_, n) => ({ n, text: `😀\\"}${n}` }));
  expect(imported({ 'a.json': JSON.stringify(records, null, 1) }).fields).toEqual(records);
});

test('a kind fixed by an early batch does not lose a late value', () => {
  const { run, open } = workspace({ 'a.jsonl': `${'{"n":1}\n'.repeat(120_000)}{"n":"late"}\n` });
  const { stdout, stderr } = run(['import', 'index', 'a.jsonl']);
  expect(stdout).toBe('Added 120,001 documents (jsonl).\n');
  expect(stderr).toContain('a.jsonl:120001: warning');
  expect([open().count('n:1'), open().count('n.text:late')]).toEqual([120_000, 1]);
});

describe('past the first batch', () => {
  const COUNT = 130_000;
  const linesWith = (odd) =>
    Array.from({ length: COUNT }, (_, n) => odd[n + 1] ?? `{"n":${n + 1},"t":"é😀"}`).join('\r\n');

  test.each(['alone', 'shared'])('records keep their order, lines and keys: %s', (company) => {
    const { run, open } = workspace({
      'a.jsonl': linesWith({
        120000: '{"n":',
        120001: `{"n":120001,"${'x'.repeat(5000)}":1}`,
        120002: '{"n":7,"t":"again","late":1}',
        129000: '{"n":129000,"late":"text"}',
      }),
    });
    if (company === 'shared') open();
    const { status, stdout, stderr } = run(['import', 'index', 'a.jsonl', '--key', 'n', '--json']);
    expect(status).toBe(3);
    expect(JSON.parse(stdout)).toMatchObject({ added: COUNT - 3, replaced: 1, rejected: 2 });
    expect(stderr.match(/\d+(?=: record left out)/g)).toEqual(['120000', '120001']);
    const index = open();
    expect(index.search('n:>119998', { order: 'oldest', limit: 2 })).toEqual([119_999, 120_001]);
    expect(index.get(index.idOf(7)).fields).toEqual({ n: 7, t: 'again', late: '1' });
    expect(index.get(index.idOf(COUNT)).fields).toEqual({ n: COUNT, t: 'é😀' });
  });

  test('a file that goes bad is imported exactly as far as the message says', () => {
    const bytes = Buffer.concat([
      Buffer.from(linesWith({})),
      Buffer.from('\n{"t":"\xe9"}', 'latin1'),
    ]);
    const { run, open } = workspace({ 'a.jsonl': bytes });
    const { status, stderr } = run(['import', 'index', 'a.jsonl']);
    const [, last] = /a.jsonl:130001: this is not utf-8.*after the record on line (\d+)/.exec(
      stderr,
    );
    expect([status, open().size]).toEqual([3, Number(last)]);
    expect(Number(last)).toBeGreaterThan(120_000);
  });

  test('messages that nobody reads do not keep the write lock', async () => {
    const bad = Object.fromEntries(Array.from({ length: 9000 }, (_, n) => [120_000 + n, '[]']));
    const { start, open } = workspace({ 'a.jsonl': linesWith(bad) });
    const index = open();
    const child = start(['import', 'index', 'a.jsonl']);
    await once(child.stderr, 'readable');
    index.add({ fields: { t: 'meanwhile' } });
    expect(child.exitCode).toBe(null);
    child.stderr.resume();
    expect(await once(child, 'exit')).toEqual([3, null]);
    expect(index.size).toBe(COUNT - 9000 + 1);
  });
});

test('export then import gives the same documents, keys, labels and kinds', () => {
  const { run, open, documents } = workspace();
  const index = open('index', { keywords: ['tenant'], foldAccents: false });
  index.addAll([
    {
      fields: { text: '2024-01-15', digits: '12', list: [], when: new Date(-1e14) },
      key: ['a', 1.5],
      labels: ['x y', 'Z'],
    },
    {
      fields: { text: '', n: 2 ** 60, list: ['\x1b\u009b', 'n/a'], tenant: ['A', 'b'] },
      key: '007',
    },
    { fields: JSON.parse('{"__proto__":"p","fields":"f","a.b":"c"}') },
    { fields: {} },
  ]);
  const { stdout } = run(['export', 'index']);
  expect(stdout.trim().split('\n')).toHaveLength(4);
  expect(run(['import', 'copy', '-'], stdout)).toMatchObject({ status: 0, stderr: '' });
  expect(documents('copy')).toEqual(documents());
  expect(open('copy').stats().fields).toEqual(index.stats().fields);
  expect(open('copy').stats().foldAccents).toBe(false);
  expect(run(['export', 'copy']).stdout).toBe(stdout);
});

test('the hint for --records names the longest list', () => {
  const wrapper = { errors: [{ code: 1 }], result: { page: { items: RECORDS } } };
  expect(imported({ 'a.json': JSON.stringify(wrapper) }).stderr).toContain(
    '--records result.page.items ',
  );
});

test.each([
  ['that the import fills', 0, 'other_fields'],
  ['that is full already', 4096, 'f0'],
])('in an index %s, further fields keep their text', (_which, existing, shared) => {
  const record = (n) => `${JSON.stringify({ [`f${n}`]: `v${n}`, f0: 'x' })}\n`;
  const { run, open } = workspace({
    'a.jsonl': Array.from({ length: 5000 }, (_, n) => record(n)).join(''),
  });
  const index = open();
  index.addAll(Array.from({ length: existing }, (_, n) => ({ fields: { [`f${n}`]: 'old' } })));
  const { status, stderr } = run(['import', 'index', 'a.jsonl']);
  expect([status, index.size]).toEqual([0, existing + 5000]);
  expect(stderr).toContain(`kept in ${shared}`);
  expect(['f7:v7', `${shared}:"f4999 v4999"`, 'x'].map((query) => index.count(query))).toEqual([
    1, 1, 5000,
  ]);
});
