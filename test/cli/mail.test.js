import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';
import { mail, mbox, multipart } from './mails.js';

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
    from_address: ['ann@example.org'],
    to_address: ['b@x', 'c@x'],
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

test.each([
  ['gains the keywords', 'one', 'keyword', ''],
  ['keeps a text field of their name', '{"thread":"x"}', 'text', 'cannot become a keyword field'],
])('an index that was made without mail %s', (_what, line, kind, warning) => {
  const { run, documents, open } = workspace({
    'a.log': `${line}\n`,
    'a.eml': mail({ 'Message-ID': '<a@x>' }),
    'b.eml': mail({ References: '<a@x>' }),
  });
  const { stderr } = run(['import', 'index', 'a.log', 'b.eml']);
  expect(stderr).toEqual(warning ? expect.stringContaining(warning) : '');
  expect(run(['import', 'index', 'a.eml']).status).toBe(0);
  const [, reply, parent] = documents();
  expect(parent.fields.thread).toBe(reply.fields.thread);
  expect(open().stats().fields).toMatchObject({ thread: kind, from_address: 'keyword' });
});

test('a stray line among the headers is named', () => {
  const { stderr } = imported({ 'a.eml': 'From: a@x\nTo: b@x\nDear Bob\n\nHi\n' });
  expect(stderr).toMatch(/a.eml:1: warning: .*left out: Dear Bob/);
});

test('a file that is not mail is refused', () => {
  const { status, stderr } = imported({ 'a.mbox': 'Dear diary\n' });
  expect([status, stderr]).toEqual([3, expect.stringContaining('a.mbox:1: this is not mail')]);
});

test.each([
  ['From ann@example.org 2024-01-15T09:00:00Z', '\n', 2],
  ['From ann@example.org 15 Jan 2024 09:00', '', 2],
  ['From - ', '', 2],
  ['From ann', '\n', 2],
  ['From 1700000000@xxx Mon Jan 15 09:00:00 +0000 2024', '', 2],
  ['From my mail of 15 January 2024:', '\n', 1],
  ['From the archive', '\n', 1],
  [`From ${'a1'.repeat(20)} Mon Sep 17 00:00:00 2001`, '\n', 1],
])('the line %j before headers', (line, blank, count) => {
  const text = `${mbox(mail({ Subject: 'One' })).trim()}\n${blank}${line}\n${mail({ Subject: 'Two' }, 'walrus')}`;
  const { fields } = imported({ 'a.mbox': text });
  expect(fields).toHaveLength(count);
  expect(fields.at(-1).body).toContain('walrus');
});

test('a time and a place in a body start no mail, but each patch in an mbox of patches does', () => {
  const invitation = mbox(mail({}, 'Come!\n\nFrom 10:00 to 11:00\nDate: Monday\nRoom: 4'));
  expect(imported({ 'a.mbox': invitation }).fields).toHaveLength(1);
  const patch = (n) =>
    `From ${`${n}`.repeat(40)} Mon Sep 17 00:00:00 2001\n${mail({ Subject: n })}`;
  expect(imported({ 'a.patch': patch(1) + patch(2) }).fields).toHaveLength(2);
});

test('the text of every part is found, and an alternative is not repeated', () => {
  const forwarded = mail(
    { Subject: '=?utf-8?Q?Z=C3=BCrich?=', 'Content-Type': 'text/html' },
    '<p>otter',
  );
  const content = multipart(
    'mixed',
    multipart(
      'alternative',
      '\nSee you soon',
      'Content-Type: text/html\n\n<p>See you soon<p>puffin',
    ),
    'Content-Type: text/html\n\n<p>seal <!-- never closed',
    'Content-Type: text/html\n\nRead <a href="https://x.example/T-1">the note</a> now',
    `Content-Type: message/rfc822\nContent-Disposition: attachment; filename=fwd.eml\nContent-Transfer-Encoding: base64\n\n${btoa(forwarded)}`,
    multipart('digest', '\nSubject: item\nContent-Transfer-Encoding: base64\n\nd2hhbGU='),
    'Content-Type: text/calendar; name=a.ics\n\nSUMMARY:Long\n house\\nparty\nATTENDEE;CN="Bo: B":mailto:bo@x',
    'Content-Type: application/pdf\nContent-Disposition: attachment\n\nsecret',
  );
  const [{ body, attachments }] = imported({ 'a.eml': `From: a@x\n${content}` }).fields;
  expect(body.split(/\n+/)).toEqual([
    'See you soon',
    'puffin',
    'seal',
    'Read the note now',
    'https://x.example/T-1',
    'From: Ann <ann@example.org>',
    'Date: Mon, 15 Jan 2024 10:00:00 +0100',
    'Subject: Zürich',
    'otter',
    'Subject: item',
    'whale',
    'Longhouse',
    'party',
    'Bo: B bo@x',
  ]);
  expect(attachments).toEqual(['fwd.eml', 'a.ics', 'application/pdf']);
});

test('HTML keeps its words however deep its tags nest', () => {
  const words = Array.from({ length: 3000 }, (_, n) => `w${n}`);
  const html = words.map((word) => `<font>${word}<br>`).join('');
  const [{ body }] = imported({ 'a.eml': mail({ 'Content-Type': 'text/html' }, html) }).fields;
  expect(body.split(/\s+/)).toEqual(words);
});

test('each mail whose bytes contradict its charset is named', () => {
  const declaring = (charset, body) =>
    mail({ 'Content-Type': `text/plain; charset=${charset}` }, body);
  const text = mbox(
    declaring('utf-8', 'K\xf6ln'),
    declaring('us-ascii', 'K\xf6ln'),
    declaring('iso-8859-1', 'K\xc3\xb6ln'),
    declaring('iso-8859-1', 'K\xf6ln'),
    declaring('utf-8', 'K\xc3\xb6ln'),
  );
  const { stderr } = imported({ 'a.mbox': Buffer.from(text, 'latin1') });
  expect(stderr.match(/\d+(?=: warning: .*that it declares)/g)).toEqual(['1', '8', '15']);
});

test('a mail that is found again is rewritten once if its fields differ, and keeps its labels', () => {
  const headers = { 'Message-ID': '<1@x>', Subject: 'One' };
  const { run, open } = workspace({
    'a.eml': mail(headers),
    'sent.eml': mail({ ...headers, Bcc: 'eve@example.org' }),
  });
  const index = open('index', { keywords: ['thread', 'message_id', 'references'] });
  // The key that every release gives this mail.
  const key = ['1@x', '818189cd3b42ddeb'];
  index.add({ key, fields: { subject: 'One', thread: 't', note: 'mine' }, labels: ['kept'] });
  const again = (...more) => run(['import', 'index', 'a.eml', ...more]).stdout;
  expect(again('--if-absent')).toContain('; 1 already there');
  expect(again('sent.eml')).toBe('Added 0 documents (eml); 2 replaced.\n');
  expect(again('sent.eml')).toContain('; 2 already there');
  expect(index.search('*')).toEqual([index.idOf(key)]);
  expect(index.get(index.idOf(key))).toMatchObject({
    fields: { body: 'Hello.', bcc_address: ['eve@example.org'], thread: 't', note: 'mine' },
    labels: ['kept'],
  });
});

test('a blank line may follow each envelope', () => {
  const text = mbox(`\n${mail({ Subject: 'One' })}`, `\n${mail({ Subject: 'Two' })}`);
  expect(imported({ 'a.mbox': text }).fields).toMatchObject([
    { subject: 'One' },
    { subject: 'Two' },
  ]);
});

test('a name beside no address is kept, and inline elements that are styled as blocks stay apart', () => {
  const html =
    'wo<span>rd</span><a style="display: inline-block">Buy</a><span style="display:block">now</span>';
  const text = mail({ From: 'bo en b.example (Bo Berg)', 'Content-Type': 'text/html' }, html);
  expect(imported({ 'a.eml': text }).fields).toMatchObject([
    { from: 'bo en b.example (Bo Berg)', body: 'word Buy now' },
  ]);
});
