// Mail as programs keep it in directories: what is imported, and the labels that it gets.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { imported, workspace } from './command.js';
import { mail, mbox } from './mails.js';

const about = (Subject, headers) => mail({ Subject, ...headers });

function labelsIn(documents) {
  return Object.fromEntries(documents.map(({ fields, labels }) => [fields.subject, labels]));
}

function emlx(text, flags) {
  const list = `<plist><dict><key>flags</key>\n<integer>${flags}</integer></dict></plist>`;
  return `${text.length}   \n${text}<?xml version="1.0"?>\n${list}\n`;
}

test('mail beside cur/ is imported, and all that is skipped is counted', () => {
  const { documents, stdout, status } = imported({
    'Maildir/cur/1:2,Sa': about('tagged'),
    'Maildir/2:2,F': about('loose'),
    'Maildir/lists/3': about('below'),
    'Maildir/tmp/4': about('unfinished'),
    'Maildir/dovecot-keywords': '0 Receipts\n',
    'Maildir/.uidvalidity': '1\n',
  });
  expect([status, labelsIn(documents)]).toEqual([
    0,
    { tagged: ['Receipts', 'inbox'], loose: ['inbox', 'starred', 'unread'], below: ['lists'] },
  ]);
  expect(stdout).toContain('Added 3 documents (eml); 3 skipped.\n');
  expect(stdout).toContain('Skipped as not mail: Maildir/dovecot-keywords\n');
});

test("Apple Mail's store gives its folders and flags, and none of its own files", () => {
  const account = 'V10/0A1B2C3D-0000-4000-8000-0123456789AB';
  const data = '11111111-0000-4000-8000-0123456789AB/Data/1';
  const { documents, fields } = imported({
    'V10/MailData/Envelope Index': 'SQLite format 3\0\0\0\0',
    [`${account}/INBOX.mbox/Info.plist`]: '<plist/>',
    [`${account}/INBOX.mbox/${data}/Messages/1.emlx`]: emlx(about('new'), 2 ** 33 + 16),
    [`${account}/INBOX.mbox/${data}/Attachments/1/2/a.csv`]: 'a,b\n1,2\n',
    [`${account}/Trips.mbox/Rome.mbox/${data}/Messages/2.partial.emlx`]: emlx(about('old'), 5),
  });
  expect(labelsIn(documents)).toEqual({
    new: ['inbox', 'starred', 'unread'],
    old: ['Trips/Rome', 'replied'],
  });
  expect(fields[0].body).toBe('Hello.');
});

test("Thunderbird's tags come along, and its expunged copies give nothing", () => {
  const { documents, stdout } = imported({
    'Local/Inbox': mbox(
      about('moved', { 'X-Mozilla-Status': '0008' }),
      about('gone', { 'X-Mozilla-Status': '0009' }),
    ),
    'Local/Inbox.sbd/Tax': mbox(
      about('moved', { 'X-Mozilla-Status': '0001', 'X-Mozilla-Keys': '$label2 nonjunk bills   ' }),
    ),
    'Local/Inbox.msf': '',
    'Local/filterlog.html': '<p>moved',
    'Local/Trash': '',
  });
  expect(labelsIn(documents)).toEqual({ moved: ['Work', 'bills', 'inbox/Tax'] });
  expect(stdout).toContain('; 5 skipped.');
});

test.each(['Archive', 'Work'])(
  'a copy marked as deleted gives way to a live one in %s',
  (folder) => {
    const { documents } = imported({
      'Mail/INBOX/cur/1:2,T': about('moved'),
      'Mail/INBOX/cur/2:2,ST': about('deleted'),
      'Mail/INBOX/cur/3:2,': about('twice'),
      [`Mail/${folder}/cur/4:2,S`]: about('moved'),
      [`Mail/${folder}/cur/5:2,S`]: about('twice'),
    });
    const label = folder.replace('Archive', 'archive');
    expect(labelsIn(documents)).toEqual({
      moved: [label],
      deleted: ['inbox', 'trash'],
      twice: [label, 'inbox'],
    });
  },
);

function importedMaildir() {
  const space = workspace({
    'Maildir/new/1': about('one'),
    'Maildir/cur/2:2,FS': about('two'),
    'Maildir/cur/3:2,S': about('three'),
    'Maildir/.Old/cur/4:2,S': about('four'),
    'Inbox.mbox': mbox(about('elsewhere', { Status: 'O' })),
    'Kept.mbox': mbox(about('one')),
  });
  space.run(['import', 'index', 'Maildir', 'Inbox.mbox', 'Kept.mbox']);
  const path = (name) => join(space.cwd, 'Maildir', name);
  const move = (from, to) => {
    mkdirSync(dirname(path(to)), { recursive: true });
    renameSync(path(from), path(to));
  };
  return { ...space, path, move };
}

test('importing a Maildir again makes its folders and flags follow, and leaves other labels', () => {
  const { run, documents, open, path, move } = importedMaildir();
  run(['label', 'index', 'two', '--add', 'mine']);
  const ids = open().search('*');
  move('new/1', '.Work/cur/1:2,RS');
  move('cur/2:2,FS', 'cur/2:2,T');
  rmSync(path('cur/3:2,S'));
  move('.Old', '.New');
  expect(run(['import', 'index', 'Maildir']).status).toBe(0);
  expect(labelsIn(documents())).toEqual({
    one: ['Kept', 'Work', 'replied'],
    two: ['inbox', 'mine', 'trash', 'unread'],
    three: [],
    four: ['New'],
    elsewhere: ['inbox', 'unread'],
  });
  expect(open().search('*')).toEqual(ids);

  const { version } = open();
  run(['import', 'index', 'Maildir']);
  expect(open().version).toBe(version);
});

test('a mail that cannot be read is not taken to have left its folder', () => {
  const { run, documents, path } = importedMaildir();
  writeFileSync(path('cur/3:2,S'), 'garbage\n');
  expect(run(['import', 'index', 'Maildir']).status).toBe(3);
  expect(labelsIn(documents()).three).toEqual(['inbox']);
  rmSync(path('cur/3:2,S'));
  run(['import', 'index', 'Maildir']);
  expect(labelsIn(documents()).three).toEqual([]);
});

test("a mail program's files are skipped when a wildcard names them, and data beside them is not", () => {
  const files = {
    Inbox: mbox(about('one')),
    'Inbox.msf': '// <mdb:mork>',
    'filterlog.html': '<p>moved',
    'notes.csv': 'subject,n\ntwo,2\n',
  };
  const inFolder = Object.entries(files).map(([name, content]) => [`Local/${name}`, content]);
  for (const layout of [files, Object.fromEntries(inFolder)]) {
    const { fields, stdout } = imported(layout);
    expect(fields.map(({ subject }) => subject)).toEqual(['one', 'two']);
    expect(stdout).toContain('; 2 skipped.');
  }
});

test('importing a Maildir again counts the mails whose labels change', () => {
  const { run, cwd, stdout } = imported({
    'Maildir/new/1': about('read later'),
    'Maildir/cur/2:2,S': about('removed'),
    'Maildir/cur/3:2,S': about('twice'),
    'Maildir/.Work/new/3': about('twice'),
  });
  const again = () => run(['import', 'index', 'Maildir']).stdout;
  expect(stdout).not.toContain('relabelled');
  expect(again()).toBe('Added 0 documents (eml); 4 already there.\n');
  renameSync(join(cwd, 'Maildir/new/1'), join(cwd, 'Maildir/cur/1:2,S'));
  rmSync(join(cwd, 'Maildir/cur/2:2,S'));
  expect(again()).toBe('Added 0 documents (eml); 3 already there; 2 relabelled.\n');
});
