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
    { message: lines[3] },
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
