// What the command adds to the library's queries.
import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';
import { mail, mbox, multipart } from './mails.js';

const PEOPLE = [
  { from: 'Ann <ANN@Example.com>', to: ['bob@example.com'] },
  { from: 'mary.ann@example.com', to: ['ann@example.com', 'mary.ann@example.com'] },
  { from: 'ann@example.com.au', to: ['mary.ann@example.com'] },
  { from: 'ann@example.com <eve@example.net>', to: ['root@localhost'] },
];
const COUNTS = {
  'from:ann@example.com': 1,
  'from:"Ann@EXAMPLE.com"': 1,
  'from:<ann@example.com>': 1,
  '-from:ann@example.com': 3,
  'to:ann@example.com': 1,
  'to:(ann@example.com OR bob@example.com)': 2,
  'cc:ann@example.com': 0,
  'to:root@localhost': 1,
  'from:ann@example': 4,
  'from:ann@example.co*': 4,
  'from:example.com': 4,
};

function expectWholeAddresses({ counts, run }) {
  expect(counts(COUNTS)).toEqual(COUNTS);
  expect(run(['delete', 'index', 'from:ann@example.com']).stdout).toBe('Deleted 1 document.\n');
  expect(counts({ 'to:bob': 0 })).toEqual({ 'to:bob': 0 });
}

test('a whole address matches itself alone, in any letter case', () => {
  const mails = PEOPLE.map(({ from, to }) =>
    mail({ From: from.replace(/^(\S+@\S+) </, '"$1" <'), To: to.join(', ') }),
  );
  expectWholeAddresses(imported({ 'a.mbox': mbox(...mails) }));
});

test.each(['alone', 'beside newer mail'])(
  'so it does in mail without address keywords, %s',
  (how) => {
    const space = workspace({ 'a.eml': mail({ From: 'zoe@x.org', To: 'zoe@x.org' }) });
    const index = space.open();
    index.addAll(PEOPLE.map((fields, key) => ({ fields, key: how === 'alone' ? undefined : key })));
    if (how !== 'alone') {
      space.run(['import', 'index', 'a.eml']);
      index.deleteWhere('from_address:zoe@x.org');
    }
    expectWholeAddresses(space);
  },
);

test('is: and has: ask for labels and attachments', () => {
  const attached = multipart('mixed', 'Content-Type: image/png; name=a.png\n\nx');
  const space = imported({
    'Maildir/cur/1:2,FS': `From: a@x\n${attached}`,
    'Maildir/new/2': mail({ Subject: 'new' }),
    'Maildir/new/3': mail({ Subject: 'newer' }),
  });
  const counts = {
    'is:unread': 2,
    'is:read': 1,
    'is:starred has:attachment': 1,
    '-has:attachment': 2,
  };
  expect(space.counts(counts)).toEqual(counts);
  const values = expect.stringMatching(
    /^.*is: does not take "unred"; it takes unread, starred.*\n$/,
  );
  expect(space.run(['delete', 'index', '-is:unred'])).toMatchObject({ status: 2, stderr: values });
  expect(space.run(['search', 'index', 'is:unred'])).toMatchObject({ status: 1, stderr: values });
  expect(space.run(['delete', 'index', 'is:unread']).stdout).toBe('Deleted 2 documents.\n');
});

test('a change is refused where a query would mean more than it says', () => {
  const { run, open } = workspace();
  const index = open();
  index.add({ fields: { time: 1717408800000, msg: 'from 2024' } });
  for (const query of ['time:>2025', 'is:read', '-has:attachment'])
    expect(run(['delete', 'index', query]).status).toBe(2);
  expect(run(['delete', 'index', 'time:>1717408700000']).stdout).toBe('Deleted 1 document.\n');
});

test('a watch that begins before there is any mail keeps to the address', async () => {
  const senders = ['mary.ann@example.com', 'ann@example.com'];
  const { start, run, open } = workspace({
    'a.mbox': mbox(...senders.map((From) => mail({ From }))),
  });
  const index = open();
  const child = start(['watch', 'index', `from:${senders[1]}`, '--after', '0', '--limit', '1']);
  await expect.poll(() => index.stats().openHandles, { timeout: 20_000 }).toBeGreaterThan(1);
  run(['import', 'index', 'a.mbox']);
  expect(String(await child.stdout.toArray())).toMatch(/^2\tfrom: ann@/);
});
