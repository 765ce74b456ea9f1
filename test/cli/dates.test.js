import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';
import { mail, mbox } from './mails.js';

const iso = (date) => (date instanceof Date ? date.toISOString().replace('.000', '') : date);

/** The time of each line of a log that was last written on 1 July 2024. */
function logTimes(lines, ...options) {
  const { cwd, run, documents } = workspace({ 'a.log': lines.join('\n') });
  utimesSync(join(cwd, 'a.log'), new Date('2024-07-01'), new Date('2024-07-01'));
  const { stderr } = run(['import', 'index', 'a.log', ...options]);
  return { times: documents().map(({ fields }) => iso(fields.time)), stderr };
}

const WRITTEN = [
  '2024-03-17T14:30:00Z',
  '2024-03-17 16:30:00 +02:00',
  '2024-03-17 15:30:00 +0100 CET',
  '2024/03/17 07:30:00 PDT',
  '2024-03-17T15:30:00+01:00[Europe/Oslo]',
  '20240317T143000Z',
  'Sun, 17 Mar 2024 23:30:00 JST',
  'Sunday, March 17th, 2024 at 2:30 pm',
  'Mar 17, 2024, 2:30:00\u202fPM',
  'Sun Mar 17 14:30:00 +0000 2024',
  'Sun Mar 17 15:30:00 CET 2024',
  'Sun Mar 17 2024 16:30:00 GMT+0200 (Eastern European Standard Time)',
  '17/Mar/2024:09:30:00 -0500',
  '17-MAR-24 02:30 PM',
  '17.03.2024 14:30',
  '17-Mar-2024 15:30:00 Europe/Berlin',
];

test.each([
  ['a.csv', `at\n${WRITTEN.map((date) => `"${date}"\n`).join('')}`, 'at'],
  ['a.jsonl', WRITTEN.map((at) => `${JSON.stringify({ at })}\n`).join(''), 'at'],
  ['a.log', WRITTEN.map((date, n) => `${date} line ${n}\n2020-01-01 00:00 -\n`).join(''), 'time'],
  ['a.mbox', mbox(...WRITTEN.map((date) => mail({ Date: date }))), 'date'],
])('%s has the same dates as every other format', (name, content, field) => {
  const { fields, stderr } = imported({ [name]: content });
  const dates = fields
    .map((each) => iso(each[field]))
    .filter((date) => date !== '2020-01-01T00:00:00Z');
  expect([dates, stderr]).toEqual([WRITTEN.map(() => '2024-03-17T14:30:00Z'), '']);
});

test.each([
  ['Android', '03-05 14:30:05.120  1702  2395 D Panel: shown', '2024-03-05T14:30:05.120Z'],
  ['Apache', '[Tue Mar 05 14:30:05 2024] [notice] child up', '2024-03-05T14:30:05Z'],
  ['Blue Gene', '- 1709649005 2024.03.05 R02-M1 2024-03-05-06.30.05.6 RAS', '2024-03-05T14:30:05Z'],
  ['HDFS', '240305 143005 148 INFO dfs.DataNode: ready', '2024-03-05T14:30:05Z'],
  ['Hadoop', '2024-03-05 14:30:05,120 INFO [main] ready', '2024-03-05T14:30:05.120Z'],
  ['HealthApp', '20240305-4:3:5:12|Step|3000|moved', '2024-03-05T04:03:05.012Z'],
  ['syslog', 'Dec 31 14:30:05 host ftpd[1]: at Fri Jun 17 07:07:00 2005', '2023-12-31T14:30:05Z'],
  ['syslog in June', 'Jun  5 14:30:05 host sshd[1]: closed', '2024-06-05T14:30:05Z'],
  [
    'OpenStack',
    'api.log.1.2024-03-06_13:53:08 2024-03-05 14:30:05.120 2 INFO',
    '2024-03-05T14:30:05.120Z',
  ],
  ['Proxifier', '[03.27 14:30:05] chrome.exe - open', '2024-03-27T14:30:05Z'],
  ['Spark', '24/03/05 14:30:05 INFO storage.Blocks: found', '2024-03-05T14:30:05Z'],
  ['Windows', '2024-03-05 14:30:05, Info   CBS   Loaded', '2024-03-05T14:30:05Z'],
  ['glog', 'E0305 14:30:05.120456    7 main.go:12] failed', '2024-03-05T14:30:05.120Z'],
  ['Redis', '7:M 05 Mar 2024 14:30:05.120 * Ready', '2024-03-05T14:30:05.120Z'],
  ['PostgreSQL', '2024-03-05 11:30:05.120 -03 [88] LOG:  ready', '2024-03-05T14:30:05.120Z'],
  ['Squid', '1709649005.120    250 10.0.0.1 TCP_MISS/200', '2024-03-05T14:30:05.120Z'],
  ['a host named pm', 'Jun  5 02:30:05 pm-web cron[1]: ran', '2024-06-05T02:30:05Z'],
  ['a host at an IPv6 address', 'Jun  5 02:30:05 2001:db8::1 up', '2024-06-05T02:30:05Z'],
  ['words after the time', '2024-03-05 14:30:05 -12 items met', '2024-03-05T14:30:05Z'],
])('the stamp of %s', (_program, line, time) => {
  expect(logTimes([line]).times).toEqual([time]);
});

test('--time-zone is for the times that name no zone, or an ambiguous one', () => {
  const lines = [
    '2024-01-15 10:00:00 winter',
    '2024-06-15 10:00:00 summer',
    '2024-10-27 01:30:00 twice',
    '2024-06-15 10:00:00Z named',
    '2024-06-15 10:00:00 BST ambiguous',
  ];
  expect(logTimes(lines, '--time-zone', 'Europe/London')).toEqual({
    times: ['01-15T10:00', '06-15T09:00', '10-27T00:30', '06-15T10:00', '06-15T09:00'].map(
      (time) => `2024-${time}:00Z`,
    ),
    stderr: '',
  });
  expect(logTimes(lines).stderr).toMatch(/a.log: warning: BST names several zones.*--time-zone/);
  expect(imported({ 'a.log': 'x' }, '--time-zone', 'Mars')).toMatchObject({
    status: 2,
    fields: [],
  });
});

test('day and month are told apart by the other values, or by the user, and never guessed', () => {
  const lines = ['03/05/2024 10:00:00 one', '03/17/2024 10:00:00 two'];
  expect(logTimes(lines).times).toEqual(['2024-03-05T10:00:00Z', '2024-03-17T10:00:00Z']);
  expect(logTimes([lines[0]], '--date-order', 'dmy').times).toEqual(['2024-05-03T10:00:00Z']);
  expect(logTimes([lines[0]])).toEqual({
    times: [undefined],
    stderr: expect.stringContaining('give --date-order'),
  });
  expect(imported({ 'a.jsonl': '{"day":"03/05/24"}' })).toMatchObject({
    fields: [{ day: '03/05/24' }],
    stderr: expect.stringContaining('give --date-order'),
  });
  const { fields } = imported({ 'a.eml': mail({ Date: '03/05/2024 10:00' }) });
  expect([fields[0].date, fields[0]['date.text']]).toEqual([undefined, '03/05/2024 10:00']);
});

test('a date that does not exist is never rolled over', () => {
  const dates = [
    '30 Feb 2024 10:00',
    '29 Feb 2023',
    '2024-04-31',
    '2024-03-05 24:10',
    '5 Mar 2024 13:00 AM',
  ];
  const { fields } = imported({ 'a.csv': ['day', ...dates].join('\n') }, '--dates', 'day');
  expect(fields).toEqual(dates.map((date) => ({ 'day.text': date })));
});

test('counts from 1970 are dates in a field that is named like a time, or in --dates', () => {
  const counts = [1709649005.12, 1709649005120, 1709649005120456, '1709649005120456789'];
  const lines = counts.map((n) => JSON.stringify({ createdAt: n, seen: n, cpu_time: 1709649005 }));
  const files = { 'a.jsonl': lines.join('\n') };
  const time = new Date('2024-03-05T14:30:05.120Z');
  expect(imported(files).fields).toEqual(
    counts.map((n) => ({ createdAt: time, seen: String(n), cpu_time: 1709649005 })),
  );
  expect(imported(files, '--dates', 'seen').fields.map(({ seen }) => seen)).toEqual(
    counts.map(() => time),
  );
  expect(imported({ 'a.csv': 'time,build\n250,10.11.12\n' }).fields).toEqual([
    { time: 250, build: '10.11.12' },
  ]);
});

test('a subject or a log line that is only a date stays text', () => {
  expect(imported({ 'a.eml': mail({ Subject: '2024-03-05' }) }).fields[0].subject).toBe(
    '2024-03-05',
  );
  expect(imported({ 'a.log': '2024-03-05 10:00' }).fields[0].message).toBe('2024-03-05 10:00');
});

test('a date with a remark stays text, and serial dates are named', () => {
  const { fields, stderr } = imported({ 'a.csv': 'due,day\n2024-03-05 (or so),45306\n' });
  expect(fields).toEqual([{ due: '2024-03-05 (or so)', day: 45306 }]);
  expect(stderr).toMatch(/day is imported as a number; .*serial dates/);
});

test('one stray number does not keep a field of epoch times from being dates', () => {
  const lines = [1709649005000, 12, 1709649005000].map((time) => JSON.stringify({ time }));
  const time = new Date(1709649005000);
  expect(imported({ 'a.log': lines.join('\n') }).fields).toEqual([
    { time },
    { 'time.text': '12' },
    { time },
  ]);
});
