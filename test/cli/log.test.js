import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';

test('each line is a document, with its time if it has one', () => {
  const lines = [
    '[2024-01-15 10:00:01,123] \x1b[31mERROR\x1b[0m disk full',
    '',
    '10.0.0.1 - - [15/Jan/2024:10:00:00 -0700] "GET / HTTP/1.1" 200',
    '    at main, line 3',
  ];
  expect(imported({ 'app.log.1': lines.join('\r\n') }).fields).toEqual([
    {
      time: new Date('2024-01-15T10:00:01.123Z'),
      message: '[2024-01-15 10:00:01,123] ERROR disk full',
    },
    { time: new Date('2024-01-15T17:00Z'), message: lines[2] },
    { time: new Date('2024-01-15T17:00Z'), message: lines[3] },
  ]);
});

test('prose with commas is not taken for a table', () => {
  expect(imported({ 'a.txt': 'Hello, world\nGoodbye, moon\n' }).fields).toHaveLength(2);
});

test('a garbled line is kept and named', () => {
  const { fields, stderr } = imported({ 'a.log': Buffer.from('one\ncaf\xe9 two\n', 'latin1') });
  expect(fields[1]).toEqual({ message: 'caf\ufffd two' });
  expect(stderr).toMatch(/a.log:2: warning: .*--encoding/);
});

test('lines from a pipe that stays open become searchable', async () => {
  const { start, open } = workspace();
  const index = open();
  const { stdin } = start(['import', 'index']);
  for (const word of ['first', 'second']) {
    stdin.write(`the ${word} line\n`);
    await expect.poll(() => index.count(word), { timeout: 20_000 }).toBe(1);
  }
});

test('a missing file stops the import before it begins', () => {
  const { run, documents } = workspace({ 'a.log': 'one\n' });
  const { status, stderr } = run(['import', 'index', 'a.log', 'b.log']);
  expect([status, documents()]).toEqual([3, []]);
  expect(stderr).toContain('b.log: no such file');
});

test('a date that a message mentions is not its time', () => {
  const lines = [
    'the lease ends 2031-01-01 09:00:00',
    'web_1  | [main] INFO 2024-01-15 10:00:00 began',
    'Expires: 2031-01-01 09:00:00',
    '2024-02-30 10:00:00 impossible',
  ];
  const { fields, stderr } = imported({ 'a.log': lines.join('\n') });
  const time = new Date('2024-01-15T10:00Z');
  expect(fields.map((each) => each.time)).toEqual([undefined, time, time, undefined]);
  expect(stderr).toContain('a.log:4: warning: "2024-02-30 10:00:00" is not a possible time');
});

test.each(['app.log', 'app.jsonl', 'app.json', 'out'])(
  'the JSON log %s keeps its plain lines',
  (name) => {
    const entry = '{"level":50,"timestamp":1705312800000,"msg":"down"}';
    const { fields, status } = imported({
      [name]: `[nodemon] starting\n${entry}\nError: boom\n{\n`,
    });
    const timestamp = new Date('2024-01-15T10:00Z');
    expect([status, fields]).toEqual([
      0,
      [
        { message: '[nodemon] starting' },
        { level: 50, timestamp, msg: 'down' },
        { timestamp, message: 'Error: boom' },
        { timestamp, message: '{' },
      ],
    ]);
  },
);

test('a JSON line that a crash cut short is kept in a log, and is a bad record in data', () => {
  const lines = '{"msg":"one"}\n{"msg":"tw\n';
  expect(imported({ 'a.log': lines })).toMatchObject({
    status: 0,
    fields: [{ msg: 'one' }, { message: '{"msg":"tw' }],
    stderr: expect.stringContaining('a.log:2: warning: invalid JSON'),
  });
  expect(imported({ 'a.jsonl': lines })).toMatchObject({ status: 3, fields: [{ msg: 'one' }] });
});

test('logfmt and Docker lines give fields', () => {
  const logfmt = 'ts=2024-01-15T10:00:00Z level=error ms=12.5 msg="a \\"b\\"\\nc" empty= flag';
  const time = new Date('2024-01-15T10:00Z');
  const pairs = { ts: time, level: 'error', ms: 12.5, msg: 'a "b"\nc' };
  expect(imported({ 'a.log': logfmt }).fields).toEqual([{ time, ...pairs, message: logfmt }]);

  const logs = [logfmt, '{"level":"warn","err":{"stack":"x\\ny"},"time":1}', 'plain'];
  const wrap = (log) => JSON.stringify({ log: `${log}\n`, stream: 'stdout', time });
  expect(imported({ 'c-json.log': logs.map(wrap).join('\n') }).fields).toEqual([
    { log: logs[0], stream: 'stdout', time, ...pairs },
    { log: logs[1], stream: 'stdout', time, level: 'warn', err: { stack: 'x\ny' } },
    { log: logs[2], stream: 'stdout', time },
  ]);
});

test('terminal codes and written escapes hide no word', () => {
  const lines = [
    '50%\x1b[2K\x1b[1Gdone\x1b[?25hnext',
    'a ker\x1b[01;31m\x1b[Knel\x1b[m\x1b(B',
    '\x1b]8;;https://x.example/manual\x1b\\guide\x1b]8;;\x1b\\',
    'got {"err":"failed\\ntimeout"} in C:\\temp',
    'rsyslog#012wrapped #033[31mred',
    `${'\0'.repeat(900)}restarted`,
  ];
  const words = 'done next kernel manual guide timeout temp wrapped red restarted'.split(' ');
  const expected = Object.fromEntries(words.map((word) => [word, 1]));
  expect(imported({ 'a.log': lines.join('\n') }).counts(expected)).toEqual(expected);
});

test.each([
  [['app.log.10.gz', 'app.log.2.gz', 'app.log.1', 'app.log']],
  [['syslog-20231231.gz', 'syslog-20240107', 'syslog']],
  [['app-2024-01-01.2.log', 'app-2024-01-01.10.log', 'app-2024-01-02.log', 'app.log']],
  [['app.2.log', 'app.1.log', 'app.log']],
  [['run.1.log', 'run.2.log']],
  [['part.1', 'part.2']],
])('%j go in in that order, named or in a directory', (names) => {
  const content = (name) => (name.endsWith('.gz') ? gzipSync(name) : name);
  for (const prefix of ['', 'logs/']) {
    const files = names.toSorted().map((name) => [prefix + name, content(name)]);
    expect(imported(Object.fromEntries(files)).fields.map(({ message }) => message)).toEqual(names);
  }
});

test("numbers that another log's words have made text get a warning", () => {
  const files = {
    'logs/a.log': 'level=info msg=started\n',
    'logs/b.log': '{"level":30,"msg":"up"}\n{"level":50,"msg":"down"}\n',
  };
  expect(imported(files).stderr).toMatch(
    /b.log:1: warning: level is already a text.*--numbers level/,
  );
  expect(imported(files, '--text', 'level').stderr).toBe('');
  const found = { 'level:>40': 1, 'level.text:info': 1 };
  expect(imported(files, '--numbers', 'level').counts(found)).toEqual(found);
});
