// top and histogram.
import { describe, expect, test } from 'vitest';
import { rockchuck, shown, workspace } from './command.js';

function requests() {
  const space = workspace();
  space.open('index', { keywords: ['route'] }).addAll(
    [
      ['/a', '2024-10-27T00:30Z', 5, true, 'Ann'],
      ['/b', '2024-10-27T01:30Z', 17, false, 'Bob'],
      ['/b', '2024-10-27T01:45Z', 19, true, 'Ann'],
      [['/b', '/c'], '2024-10-27T23:30Z', 480, true, 'a\tb\n\x1b[2J'],
    ].map(([route, time, ms, ok, name]) => ({
      fields: { route, time: new Date(time), ms, ok, user: { name } },
    })),
  );
  const output = (command, ...args) => space.run([command, 'index', ...args]).stdout;
  return { ...space, output };
}

test('top counts the values of any kind of field', () => {
  const { output } = requests();
  expect(output('top', 'route')).toBe('/b\t3\n/a\t1\n/c\t1\n');
  expect(output('top', 'Route', '-ok:false', '--limit', '1')).toBe('/b\t2\n');
  expect(output('top', 'ok', '--json')).toBe(
    '{"value":true,"count":3}\n{"value":false,"count":1}\n',
  );
  expect(output('top', 'time', 'ms:5')).toBe('2024-10-27T00:30:00Z\t1\n');
  expect(output('top', 'user.name')).toContain('Ann\t2\n');
  expect(output('top', 'user.name', 'ms:480')).toBe('a b \ufffd[2J\t1\n');
});

test('histogram follows the calendar of the zone', () => {
  const { output } = requests();
  const oslo = (every) =>
    output('histogram', 'time', '--every', every, '--time-zone', 'Europe/Oslo');
  expect(oslo('hour')).toBe(
    '2024-10-27T02:00+02:00\t1\n2024-10-27T02:00+01:00\t2\n2024-10-28T00:00+01:00\t1\n',
  );
  expect(oslo('1d')).toBe('2024-10-27\t3\n2024-10-28\t1\n');
  expect([oslo('month'), oslo('year')]).toEqual(['2024-10\t4\n', '2024\t4\n']);
  expect(output('histogram', 'time', '--every', '30m', '--limit', '1', '--json')).toBe(
    '{"from":"2024-10-27T23:30:00.000Z","count":1}\n',
  );
});

test('histogram chooses a width to suit the matches', () => {
  const { output, open } = requests();
  expect(output('histogram', 'time')).toBe(
    '2024-10-27T00:00Z\t1\n2024-10-27T01:00Z\t2\n2024-10-27T23:00Z\t1\n',
  );
  expect(output('histogram', 'ms')).toBe('0\t1\n10\t2\n480\t1\n');
  expect(output('histogram', 'ms', 'ms:<18')).toBe('5\t1\n17\t1\n');
  expect(output('histogram', 'ms', 'ms:17')).toBe('17\t1\n');
  open().addAll([0.35, 3.05].map((share) => ({ fields: { share } })));
  expect(output('histogram', 'share')).toBe('0.3\t1\n3\t1\n');
});

test.each([
  [['top', 'rout'], 2, 'there is no field "rout"; there are route, time'],
  [['top', 'route', 'ms:fast'], 1, 'fast'],
  [['histogram', 'route'], 2, 'try top'],
  [['histogram', 'ms', '--every', 'day'], 2, 'must be a number'],
  [['histogram', 'time', '--every', '5'], 2, 'a length such as 15m'],
  [['histogram', 'time', 'nothing'], 1, ''],
])('%j prints nothing', ([command, ...args], status, message) => {
  const outcome = requests().run([command, 'index', ...args]);
  expect(outcome).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
});

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('counts are bars, and a gap is marked', () => {
    const space = requests();
    const onTerminal = (args) => shown(space, `${rockchuck} ${args}`);
    const lines = (args) => onTerminal(args).trimEnd().split('\r\n');
    expect(lines('top index route --limit 2')).toEqual([
      `3 ${'█'.repeat(24)} /b`,
      `1 ${'█'.repeat(8).padEnd(24)} /a`,
    ]);
    expect(lines('histogram index ms')).toEqual([
      `  0  1 ${'█'.repeat(30)}`,
      ` 10  2 ${'█'.repeat(60)}`,
      '  ⋮',
      `480  1 ${'█'.repeat(30)}`,
    ]);
    expect(onTerminal('top index user.name')).not.toContain('\x1b');
  });
});
