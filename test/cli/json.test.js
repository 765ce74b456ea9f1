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
  { id: 1, 'user.name': 'Zoë "]}" \\', ok: 'true', at: new Date('2024-01-15T04:30Z') },
  { id: 2, 'items.sku': ['007', 'b'], 'items.n': ['1', '2'], at: new Date('2024-01-15T10:00Z') },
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
  expect(imported(files, '--records', '.').fields).toMatchObject([{ 'data.list.id': ['1', '2'] }]);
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
  expect(run(['import', 'index', 'a.jsonl']).stderr).toContain('a.jsonl:120001: warning');
  expect([open().count('n:1'), open().count('n.text:late')]).toEqual([120_000, 1]);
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
