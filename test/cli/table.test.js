import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { imported, utf16, workspace } from './command.js';

const CLEAN =
  'code,name,unit_price,day\n007,"Zoë\nMüller",1234.5,2024-01-15\n012,Bob’s café,-3,2024-02-03\n';
const FIELDS = [
  { code: '007', name: 'Zoë\nMüller', unit_price: 1234.5, day: new Date('2024-01-15') },
  { code: '012', name: 'Bob’s café', unit_price: -3, day: new Date('2024-02-03') },
];
const SEMICOLONS = CLEAN.replaceAll(',', ';');
const TABS = CLEAN.replaceAll(',', '\t');
const WINDOWS_1252 = Buffer.from(CLEAN.replace('’', '\x92'), 'latin1');

describe('a table as people save it gives the same documents', () => {
  test.each([
    ['clean', 'a.csv', CLEAN],
    ['BOM and CRLF', 'A.CSV', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['CR alone, no last line end', 'a.csv', CLEAN.trim().replaceAll('\n', '\r')],
    ["Excel's Unicode text", 'a.txt', utf16(TABS.replaceAll('\n', '\r\n'))],
    ['big-endian UTF-16', 'a.csv', utf16(CLEAN).swap16()],
    ['semicolons', 'a.csv', SEMICOLONS],
    ['decimal commas', 'a.csv', SEMICOLONS.replace('1234.5', '1.234,5')],
    ['thousands commas', 'a.tsv', TABS.replace('1234.5', '1,234.5')],
    ['day first', 'a.csv', CLEAN.replace(/(\d{4})-(\d\d)-(\d\d)/g, '$3/$2/$1')],
    ['a sep= line', 'a.csv', `sep=;\n${SEMICOLONS}`],
    ['empty rows', 'a.csv', `\n${CLEAN.replace('012', '\n,,,\n  \n012')},,,\n`],
    ['other headings', 'a.csv', CLEAN.replace('code,name,unit_price', 'CODE, Name ,Unit Price')],
    ['spaces after commas', 'a.csv', CLEAN.replaceAll(',', ', ')],
    ['trailing commas', 'a.csv', CLEAN.replace(/(day|15|03)\n/g, '$1,\n')],
    ['gzip', 'a.csv.gz', gzipSync(CLEAN)],
  ])('%s', (_form, name, content) => {
    expect(imported({ [name]: content })).toMatchObject({ status: 0, stderr: '', fields: FIELDS });
  });

  test.each([
    ['bare', `Prices, by day\n${CLEAN}`, 'Prices by day'],
    ['padded', `Prices;;;\n;;;\n${SEMICOLONS}`, 'Prices'],
    ['of several cells', `Exported,by,Bob,\n\n${CLEAN}`, 'Exported by Bob'],
  ])('a title, %s, is named as left out', (_form, content, title) => {
    const { fields, stderr } = imported({ 'a.csv': content });
    expect(fields).toEqual(FIELDS);
    expect(stderr).toContain(`a.csv:1: warning: "${title}" is above the header`);
  });

  test.each(['', 'Prices\n\n'])('on standard input, after %j', (title) => {
    const { run, documents } = workspace();
    expect(run(['import', 'index'], title + SEMICOLONS).stdout).toBe('Added 2 documents (csv).\n');
    expect(documents().map(({ fields }) => fields)).toEqual(FIELDS);
  });
});

describe('what is ambiguous is refused, and an option settles it', () => {
  test.each([
    [
      'day\n01/02/2024\n',
      /:2: "01\/02\/2024" in day .*--date-order/,
      ['--date-order', 'mdy'],
      { day: new Date('2024-01-02') },
    ],
    ['a;n\nx;1.234\n', /:2: "1.234" in n .*--decimal/, ['--decimal', 'comma'], { a: 'x', n: 1234 }],
    [
      'ann,7\nbob,8\n',
      /:1: this looks like data .*--columns/,
      ['--columns', 'Who,n'],
      { who: 'ann', n: 7 },
    ],
    [WINDOWS_1252, /:2: this is not utf-8 .*--encoding/, ['--encoding', 'windows-1252'], FIELDS[0]],
    ['a,b\n"x,y\n"z",w\n', /:2: .*after its closing quote/, ['--no-quotes'], { a: '"x', b: 'y' }],
    ['a,b\n"x,y\n', /:2: .*never closed.*--no-quotes/, ['--no-quotes'], { a: '"x', b: 'y' }],
  ])('case %#', (content, message, options, first) => {
    const refused = imported({ 'a.csv': content });
    expect(refused).toMatchObject({ status: 3, fields: [] });
    expect(refused.stderr).toMatch(message);
    const { status, fields } = imported({ 'a.csv': content }, ...options);
    expect([status, fields[0]]).toEqual([0, first]);
  });
});

test.each([
  ['Sales, Q1\n\nname,n\nAnn,1\n', [{ name: 'Ann', n: 1 }]],
  ['Exported,2024-01-01\nBy,Bob\n\nname,city\nAnn,Oslo\n', [{ name: 'Ann', city: 'Oslo' }]],
  ['name,city\n\nAnn,Oslo\n', [{ name: 'Ann', city: 'Oslo' }]],
  [
    'name,n\n\nAnn,n/a\nBob,1\n',
    [
      { name: 'Ann', 'n.text': 'n/a' },
      { name: 'Bob', n: 1 },
    ],
  ],
  [',name\n0,Ann\n', [{ column_1: 0, name: 'Ann' }]],
  ['name\nSmith, Ann\nBob\nEve\n', [{ name: 'Bob' }, { name: 'Eve' }]],
  ['name;note\nAnn;a, b, c\n', [{ name: 'Ann', note: 'a, b, c' }]],
  ['land,2024-01-01\nPeru,5\n', [{ land: 'Peru', '2024-01-01': 5 }]],
  ['2024-01-01,up\n2024-01-02,down\n', []],
])('the header of the narrow table %j is told from its data', (content, fields) => {
  expect(imported({ 'a.csv': content }).fields).toEqual(fields);
});

test('no digit is lost, and a mixed column is text', () => {
  const { fields, stderr } = imported({
    'a.csv':
      'zip,big,phone,version,cost\n10001,9007199254740993,+4930123,1.10,$5\n02134,1,+15550100,1.2.3,$6\n',
  });
  expect(fields[0]).toEqual({
    zip: '10001',
    big: '9007199254740993',
    phone: '+4930123',
    version: '1.10',
    cost: '$5',
  });
  expect(stderr).toMatch(/a.csv:3: warning: zip is imported as text.*"02134"/);
  expect(stderr).toMatch(/a.csv:2: warning: cost is imported as text.*"\$5"/);
});

test('a value that its field cannot hold is kept beside it', () => {
  const { run, documents } = workspace({
    'a.csv': 'n,day\n5,2024-01-15\nn/a,\n',
    'b.csv': 'N,Day\n007,2024-02-30\n',
  });
  const { status, stderr } = run(['import', 'index', 'a.csv', 'b.csv']);
  expect(documents().map(({ fields }) => fields)).toEqual([
    { n: 5, day: new Date('2024-01-15') },
    { 'n.text': 'n/a' },
    { 'n.text': '007', 'day.text': '2024-02-30' },
  ]);
  expect(status).toBe(0);
  expect(stderr).toMatch(/b.csv:2: warning: "007" is not a number.*n\.text/);
});

test('empty, repeated and awkward headings all become fields', () => {
  const { fields } = imported({ 'a.csv': ',tag,Tag,__proto__,2024\n0,a,b,c,d\n' });
  expect(Object.entries(fields[0]).sort()).toEqual([
    ['2024', 'd'],
    ['__proto__', 'c'],
    ['column_1', 0],
    ['tag', ['a', 'b']],
  ]);
});

test('bad rows are named by line, and the others are imported', () => {
  const { status, fields, stderr } = imported({
    'a.tsv':
      'a,b\n"two\nlines",5" disk\nx,y,z\n\nshort\nopen,"quote\nlost,"row"\nTotal,all\n'.replaceAll(
        ',',
        '\t',
      ),
  });
  expect(status).toBe(3);
  expect(fields).toEqual([
    { a: 'two\nlines', b: '5" disk' },
    { a: 'short' },
    { a: 'Total', b: 'all' },
  ]);
  expect(stderr).toMatch(/:4: record left out: the row has 3 cells/);
  expect(stderr).toMatch(/:6: warning: the row has only 1 of 2 cells/);
  expect(stderr).toMatch(/:7: record left out: a quote is not closed.*lines 7 to 8/);
  expect(stderr).toMatch(/:9: warning: this looks like a row of totals/);
});

test('a long file keeps its rows and line numbers across reads', () => {
  const rows = Array.from({ length: 20_000 }, (_, n) => `${n},"é\r\n${n}"\r\n`).join('');
  const { fields, stderr } = imported({ 'a.csv': `n,text\r\n${rows}1,2,3\r\n` });
  expect(fields).toEqual(Array.from({ length: 20_000 }, (_, n) => ({ n, text: `é\n${n}` })));
  expect(stderr).toContain('a.csv:40002: record left out');
});

test('options set keys, labels and kinds', () => {
  const { run, documents, open } = workspace({
    'a.csv': 'ID,Team,Year\n1,A b,2020\n2,c,2021\n1,d,2022\n,e,2023\n',
  });
  const options = [
    '--key',
    'ID',
    '--keywords',
    'Team',
    '--text',
    'year',
    '--label',
    'x y',
    '--json',
  ];
  const { stdout, stderr } = run(['import', 'index', 'a.csv', ...options]);
  expect(JSON.parse(stdout)).toMatchObject({ added: 2, replaced: 1, rejected: 1 });
  expect(stderr).toContain('a.csv:5: record left out: --key needs one value in ID');
  expect(documents()[1]).toEqual({
    key: [1],
    fields: { id: 1, team: 'd', year: '2022' },
    labels: ['x y'],
  });
  expect(open().stats().fields).toEqual({ id: 'number', team: 'keyword', year: 'text' });
  expect(run(['import', 'index', 'a.csv', '--key', 'id', '--if-absent']).stdout).toContain(
    'Added 0 documents (csv); 3 already there',
  );
});

test.each([
  ['x', ['1.9', '1.10'], 'text'],
  ['version', ['1.10', '1.11'], 'text'],
  ['x', ['12e3', '12000'], 'text'],
  ['x', ['9.50', '12.00', '3'], 'number'],
  ['x', ['1.0', '2.25', '1.5e3'], 'number'],
  ['price', ['9.5', '12.50'], 'number'],
])('the column %s of %j is %s', (name, values, kind) => {
  const { fields, stderr } = imported({ 'a.csv': [name, ...values].join('\n') });
  expect(fields.map((each) => each[name])).toEqual(kind === 'text' ? values : values.map(Number));
  expect(stderr.includes(`give --numbers ${name}`)).toBe(kind === 'text');
});

test('a field that is a number already keeps taking its values', () => {
  const { run, open, documents } = workspace({
    'a.csv': 'release,time,n,n\n1.10,1705312800,1,2\n',
  });
  open().add({ fields: { release: 1, time: 1, n: 1 } });
  run(['import', 'index', 'a.csv']);
  expect(documents()[1].fields).toEqual({
    release: 1.1,
    time: 1705312800,
    n: [1, 2],
  });
});

test('a heading with a sign can be named without it, and a key must name a column', () => {
  const files = { 'a.csv': 'Ticket #,Subject\n7,one\n8,two\n' };
  for (const name of ['ticket', 'ticket_#', 'Ticket #']) {
    const { documents } = imported(files, '--key', name);
    expect(documents).toMatchObject([{ key: [7], fields: { 'ticket_#': 7 } }, { key: [8] }]);
  }
  const found = { 'ticket:7': 1, 'ticket_#:7': 1 };
  expect(imported(files).counts(found)).toEqual(found);
  expect(imported(files, '--key', 'id')).toMatchObject({
    status: 3,
    documents: [],
    stderr: expect.stringMatching(/^.*--key id names no column; there are ticket_#, subject;.*\n$/),
  });
  const both = imported({ 'a.csv': 'Margin,Margin %\n,5\n1,6\n' }, '--key', 'margin');
  expect(both.documents).toMatchObject([{ key: [1] }]);
});
