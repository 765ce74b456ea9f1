import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';

const ENVELOPE = 'From ann@example.org Mon Jan 15 09:00:00 2024\n';

function mail(headers, body = 'Hello.') {
  const all = {
    From: 'Ann <ann@example.org>',
    Date: 'Mon, 15 Jan 2024 10:00:00 +0100',
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, value]) =>
    value ? `${name}: ${value}\n` : [],
  );
  return `${lines.join('')}\n${body}\n`;
}

function mbox(...mails) {
  return mails.map((text) => `${ENVELOPE}${text}\n`).join('');
}

test('an mbox splits only at envelopes, and its quoting is undone', () => {
  const body = 'Hi.\n\nFrom what I hear\nNote: soon.\n>From here\n>>From there';
  const text = mbox(
    mail({ Subject: 'One', 'Message-ID': '<1@x>', To: 'b@x, "C, D" <c@x>' }, body),
    mail({ Subject: 'Two' }),
  );
  const { documents } = imported({ 'Work.mbox': text });
  expect(documents).toHaveLength(2);
  expect(documents[0].labels).toEqual(['Work']);
  expect(documents[0].fields).toEqual({
    subject: 'One',
    from: 'Ann <ann@example.org>',
    to: ['b@x', 'C, D <c@x>'],
    date: new Date('2024-01-15T09:00Z'),
    body: 'Hi.\n\nFrom what I hear\nNote: soon.\nFrom here\n>From there',
    message_id: '1@x',
    thread: expect.any(String),
  });
  expect(imported({ Work: `\ufeff${text.replaceAll('\n', '\r\n')}` }).documents).toEqual(documents);
});

test('a mail is one document however often and wherever it is found', () => {
  const mails = [
    mail({ 'Message-ID': '<same@x>' }, 'From the first.'),
    mail({ 'Message-ID': '<same@x>' }, 'Another with that id.'),
    mail({}, 'No id.'),
    mail({}, 'No id either.'),
    mail({ 'Message-ID': `<${'x'.repeat(9000)}>` }),
  ];
  const { run, documents } = workspace({
    'INBOX.mbox': mbox(...mails).replace('From the', '>From the'),
    'Kept.mbox': mbox(mails[2]),
    'copy.eml': `Received: by x\n${mails[0]}`.replaceAll('\n', '\r\n'),
  });
  const args = ['import', 'index', 'INBOX.mbox', 'Kept.mbox', 'copy.eml'];
  expect(run(args).stdout).toBe('Added 5 documents (mbox, eml); 2 already there.\n');
  const first = documents();
  expect(first[2].labels).toEqual(['Kept', 'inbox']);
  expect(new Set(first.map(({ fields }) => fields.thread)).size).toBe(5);
  expect(run(args).stdout).toContain('Added 0 documents');
  expect(documents()).toEqual(first);
});

test.each([
  ['in one import', [['d', 'a', 'e', 'other', 'c', 'b']]],
  ['when a late mail joins two stored threads', [['a', 'other'], ['d', 'e'], ['c'], ['b']]],
])('replies find their thread %s', (_how, imports) => {
  const cites = {
    b: { 'In-Reply-To': '<a@x> from Ann' },
    c: { 'In-Reply-To': '<b@x>' },
    d: { References: '<lost@x>\n <c@x>' },
    e: { References: '<lost@x>' },
  };
  const { run, documents } = workspace();
  for (const ids of imports) {
    const input = mbox(
      ...ids.map((id) => mail({ Subject: id, 'Message-ID': `<${id}@x>`, ...cites[id] })),
    );
    expect(run(['import', 'index', '--label', 'kept'], input).status).toBe(0);
  }
  const { thread } = documents().find(({ fields }) => fields.subject === 'a').fields;
  expect(run(['count', 'index', `thread:${thread} ~kept`]).stdout).toBe('5\n');
  expect(run(['count', 'index', '*', '--distinct', 'thread']).stdout).toBe('2\n');
});

test('folders, flags and Gmail labels become labels', () => {
  const { documents, status } = imported({
    'Maildir/cur/1:2,FRS': mail({ Subject: 'read' }),
    'Maildir/new/2': mail({ Subject: 'new' }),
    'Maildir/tmp/3': mail({ Subject: 'half written' }),
    'Maildir/dovecot-uidlist': '3 V1\n',
    'Maildir/.Trips.Z&APw-rich/cur/4:2,': mail({ Subject: 'trip' }),
    'saved/Bills/5.eml': mail({ Subject: 'bill' }),
    'All.mbox': mbox(
      mail({
        Subject: 'gmail',
        'X-Gmail-Labels': 'Inbox,Opened,"Tea, cake",=?UTF-8?Q?Caf=C3=A9?=',
      }),
      mail({ Subject: 'mutt', Status: 'O', 'X-Status': 'F' }),
      mail({ Subject: 'thunderbird', 'X-Mozilla-Status': '0003' }),
    ),
  });
  expect(status).toBe(0);
  expect(
    Object.fromEntries(documents.map(({ fields, labels }) => [fields.subject, labels])),
  ).toEqual({
    read: ['inbox', 'replied', 'starred'],
    new: ['inbox', 'unread'],
    trip: ['Trips/Zürich', 'unread'],
    bill: ['Bills'],
    gmail: ['All', 'Café', 'Tea, cake', 'inbox'],
    mutt: ['All', 'starred', 'unread'],
    thunderbird: ['All', 'replied'],
  });
});

test('text is found in any charset and in HTML', () => {
  const mixed = { 'Content-Type': 'multipart/mixed; boundary=b' };
  const text = mbox(
    mail({ Subject: 'caf\xe9' }, '\x93\x80 5\x94'),
    mail(
      { Subject: '=?koi8-r?B?zcnS?=', 'Content-Type': 'text/plain; charset=koi8-r' },
      '\xcd\xc9\xd2',
    ),
    mail(
      { 'Content-Type': 'text/html' },
      '<style>p{}</style><table><tr><td>a&amp;b<td><img alt="logo" src="x"></table>',
    ),
    mail(
      mixed,
      '--b\nContent-Type: text/html\n\n<p>inner</p>\n--b\nContent-Type: application/pdf; name=tax.pdf\n\n%PDF\n--b--',
    ),
    mail(mixed, '--wrong\n\nstill here'),
  );
  const { fields, stderr } = imported({ 'a.mbox': Buffer.from(text, 'latin1') });
  expect(fields).toMatchObject([
    { subject: 'café', body: '“€ 5”' },
    { subject: 'мир', body: 'мир' },
    { body: expect.stringMatching(/^a&b\s+logo$/) },
    { body: 'inner', attachments: ['tax.pdf'] },
    { body: expect.stringContaining('still here') },
  ]);
  expect(stderr).toMatch(/a.mbox:\d+: warning: no text was found/);
});

test('a date that cannot be right gives way to the time of delivery', () => {
  const { fields, stderr } = imported({
    'a.mbox': mbox(
      mail({ Date: '15 Jan 2024 10:00:00' }),
      mail({
        Date: 'Thu, 18 Jul 0102 19:51:35 -0100',
        Received: 'by x; 18 Jul 2002 20:00:00 +0000 (GMT)',
      }),
      mail({ Date: 'soon' }),
    ),
    'b.eml': mail({ Date: 'never' }),
  });
  expect(fields.map(({ date }) => date?.toISOString())).toEqual([
    '2024-01-15T10:00:00.000Z',
    '2002-07-18T20:00:00.000Z',
    '2024-01-15T09:00:00.000Z',
    undefined,
  ]);
  expect(fields[3]['date.text']).toBe('never');
  expect(stderr).toContain('a.mbox:7: warning: "Thu, 18 Jul 0102');
});

test('mail joins an index that was made without its keywords', () => {
  const { run, documents } = workspace({
    'a.log': 'one\n',
    'a.eml': mail({ 'Message-ID': '<a@x>' }),
    'b.eml': mail({ References: '<a@x>' }),
  });
  expect(run(['import', 'index', 'a.log', 'b.eml']).stderr).toContain(
    'cannot become a keyword field',
  );
  expect(run(['import', 'index', 'a.eml']).status).toBe(0);
  const [, reply, parent] = documents();
  expect(parent.fields.thread).toBe(reply.fields.thread);
});

test('a stray line among the headers is named', () => {
  const { stderr } = imported({ 'a.eml': 'From: a@x\nTo: b@x\nDear Bob\n\nHi\n' });
  expect(stderr).toMatch(/a.eml:1: warning: .*left out: Dear Bob/);
});

test('a file that is not mail is refused', () => {
  const { status, stderr } = imported({ 'a.mbox': 'Dear diary\n' });
  expect([status, stderr]).toEqual([3, expect.stringContaining('a.mbox:1: this is not mail')]);
});
