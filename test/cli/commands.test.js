import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { rockchuck, shown, workspace } from './command.js';

/** The index stays open here, as it would in a server. */
function served() {
  const space = workspace();
  const index = space.open('index', { keywords: ['thread'] });
  index.addAll([
    { fields: { title: 'Noodles at noon', size: 30, thread: 'a' }, labels: ['inbox'] },
    { fields: { title: 'More noodles', size: 10, thread: 'a' }, labels: ['spam'] },
    { fields: { title: 'Hello', size: 20, thread: 'b' } },
  ]);
  const ids = (...args) =>
    space
      .run(['search', 'index', ...args, '--json'])
      .stdout.match(/(?<="id":)\d+/g)
      ?.map(Number);
  return { ...space, index, ids };
}

test('search prints a line for each hit, and count the number alone', () => {
  const { run } = served();
  expect(run(['search', 'index', 'noon'])).toMatchObject({
    status: 0,
    stdout: '1\ttitle: Noodles at noon\tsize: 30\tthread: a\t~inbox\n',
  });
  expect(run(['search', 'index', 'rice'])).toMatchObject({ status: 1, stdout: '', stderr: '' });
  expect(run(['search', 'index', '*', '--limit', '2']).stderr).toContain('more matches');
  expect(run(['count', 'index', 'Title:noodles', 'size:>=10'])).toMatchObject({
    status: 0,
    stdout: '2\n',
  });
  expect(run(['count', 'index', 'rice'])).toMatchObject({ status: 0, stdout: '0\n' });
});

test('search orders and collapses', () => {
  const { ids } = served();
  expect(ids('*', '--oldest')).toEqual([1, 2, 3]);
  expect(ids('*', '--order-by', 'size', '--collapse', 'thread')).toEqual([1, 3]);
  expect(ids('*', '--order-by', 'size', '--oldest')).toEqual([2, 3, 1]);
  expect(ids('*', '--order-by', 'thread:asc,size')).toEqual([1, 2, 3]);
  expect(ids('*', '--order-by', 'thread', '--order-by', 'size:asc')).toEqual([3, 2, 1]);
  expect(ids('*', '--order-by', 'Title:asc')).toEqual([3, 2, 1]);
});

test('a search that finds nothing says what is wrong with its query', () => {
  const { run } = served();
  const told = (...args) => run(['search', 'index', ...args]).stderr;
  expect(told('titel:noodles')).toMatch(/^rockchuck: warning: .*titel/);
  expect(told('size:big')).toMatch(/^rockchuck: warning: .*big/);
  expect(told('~Inbox')).toContain('no document has the label ~Inbox, but some have ~inbox');
  expect(told('Title:rice is:unread 30')).toBe('');
  expect(told('noodles OR titel:noodles')).toBe('');
});

test('a query that the shell has split is shown in quotes', () => {
  const { status, stderr } = served().run(['label', 'index', '48213', 'one', '--add', 'money']);
  expect([status, stderr]).toEqual([2, expect.stringContaining("in quotes, as in '48213 one'")]);
});

test('delete does not trust a label that spares nothing', () => {
  const { run, index } = served();
  for (const [query, message] of [
    ['-~Inbox', 'no document has the label ~Inbox, but some have ~inbox'],
    ['noodles -(~spam OR ~INBOX OR title:(a b)) OR hello', 'but some have ~inbox'],
    ['-~"to keep"', 'the label ~"to keep", so every document would be deleted'],
  ]) {
    const { status, stderr } = run(['delete', 'index', query, '--yes']);
    expect([status, stderr, index.size]).toEqual([2, expect.stringContaining(message), 3]);
  }
  expect(run(['delete', 'index', '~junk'])).toMatchObject({ status: 0, stderr: '' });
  expect(run(['label', 'index', '-~seen', '--add', 'seen'])).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(run(['delete', 'index', 'hello -~keep'])).toMatchObject({
    stdout: 'Deleted 1 document.\n',
    stderr: 'rockchuck: warning: no document has the label ~keep\n',
  });
});

test('a query may begin with a minus, but a mistaken option is refused', () => {
  const { run, ids, index } = served();
  expect(ids('-hello')).toEqual([2, 1]);
  expect(ids('-~spam', '-hello')).toEqual([1]);
  expect(run(['count', 'index', '-h']).stdout).toBe('3\n');
  expect(run(['count', 'index', '--', '-noon', '-x']).stdout).toBe('2\n');
  for (const args of [
    ['search', 'index', 'a', '--limt'],
    ['search', 'index', 'a', '-n', '5'],
    ['delete', 'index', '*', '-n'],
  ]) {
    expect(run(args).status).toBe(2);
  }
  expect(index.size).toBe(3);
});

test('label and delete change what a server sees, and refuse a doubtful query', () => {
  const { run, index } = served();
  expect(
    run(['label', 'index', '-~spam', '--add', 'a b', '--remove', 'inbox', '--json']).stdout,
  ).toBe('{"changed":2}\n');
  expect(index.labelsOf(1)).toEqual(['a b']);
  for (const query of ['', '"noodles', '-titel:noodles'])
    expect(run(['delete', 'index', query]).status).toBe(2);
  expect(run(['label', 'index', '*']).status).toBe(2);
  expect(run(['delete', 'index', 'noodles']).stdout).toBe('Deleted 2 documents.\n');
  expect(index.search('*')).toEqual([3]);
});

test('show prints documents whole', () => {
  const { run, index } = served();
  const long = 'word '.repeat(100).trim();
  index.add({ key: 'k', fields: { title: `one\n\n${long}`, to: ['a', 'b'] }, labels: ['x y'] });
  expect(run(['show', 'index', '4', '3'])).toMatchObject({
    status: 0,
    stdout: `4 ~"x y" key ["k"]\n  title:\n    one\n\n    ${long}\n  to: a, b\n\n3\n  title: Hello\n  size: 20\n  thread: b\n`,
  });
  const { status, stdout, stderr } = run(['show', 'index', '9', '1', '--json']);
  expect([status, JSON.parse(stdout), stderr]).toEqual([
    1,
    index.get(1),
    'rockchuck: there is no document 9\n',
  ]);
  expect(run(['show', 'index', 'one']).status).toBe(2);
});

test('label and delete take ids, and a number alone is neither an id nor a word', () => {
  const { run, index } = served();
  for (const args of [['2'], ['1 2'], ['hello', '--id', '2'], []])
    expect(run(['delete', 'index', ...args]).status).toBe(2);
  expect(run(['label', 'index', '30', '--add', 'x']).stderr).toContain('--id 30');
  expect(run(['delete', 'index', '--id', '1', '9']).status).toBe(1);
  expect(run(['label', 'index', '--id', '1,2', '--id', '2', '--add', 'inbox']).stdout).toBe(
    'Changed the labels of 1 document.\n',
  );
  expect([index.size, index.search('~inbox')]).toEqual([3, [2, 1]]);
  expect(run(['delete', 'index', '--id', '2', '3']).stdout).toBe('Deleted 2 documents.\n');
  expect(run(['delete', 'index', '"30"']).stdout).toBe('Deleted 1 document.\n');
});

test('a dry run counts and refuses as the change would, and changes nothing', () => {
  const { run, index } = served();
  const { version } = index;
  expect(run(['delete', 'index', 'noodles', '--dry-run']).stdout).toMatch(
    /^2\t.*\n1\t.*\nWould delete 2 documents.\n$/,
  );
  expect(run(['label', 'index', '*', '--add', 'spam', '--dry-run', '--json']).stdout).toBe(
    '{"changed":2,"dryRun":true}\n',
  );
  expect(run(['delete', 'index', '--id', '3', '--dry-run']).stdout).toContain(
    'Would delete 1 document.',
  );
  expect(run(['delete', 'index', '-titel:x', '--dry-run']).status).toBe(2);
  expect([index.version, index.size]).toEqual([version, 3]);
});

test('watch prints matches as they are added', async () => {
  const { start, index } = served();
  const child = start(['watch', 'index', 'noodles', '--after', '1', '--limit', '2', '--json']);
  const exited = once(child, 'exit');
  const seen = [];
  for await (const line of createInterface(child.stdout)) {
    if (seen.push(JSON.parse(line).id) === 1)
      index.addAll([{ fields: { title: 'rice' } }, { fields: { title: 'noodles' } }]);
  }
  expect([seen, await exited]).toEqual([
    [2, 5],
    [0, null],
  ]);
});

test('stats, compact, backup and verify', () => {
  const { run, cwd } = served();
  expect(JSON.parse(run(['stats', 'index', '--json']).stdout)).toMatchObject({
    documents: 3,
    labels: { inbox: 1 },
    fields: { size: 'number' },
  });
  expect(run(['stats', 'index']).stdout).toMatch(/^documents +3\n[\s\S]*\n {2}thread +keyword\n/);
  expect(run(['compact', 'index']).status).toBe(0);
  expect(run(['backup', 'index', 'copy']).status).toBe(0);
  expect(run(['verify', 'copy'])).toMatchObject({
    status: 0,
    stdout: 'No damage found in 3 documents.\n',
  });

  for (const name of readdirSync(join(cwd, 'copy'))) {
    const path = join(cwd, 'copy', name);
    if (statSync(path).size > 0)
      writeFileSync(
        path,
        readFileSync(path).map((byte, at) => (at > 32 ? ~byte : byte)),
      );
  }
  expect(run(['verify', 'copy']).status).toBe(5);
});

test('stats shows a failure of background work', () => {
  const { run, cwd } = workspace();
  const add = () => run(['import', 'index'], 'a few words\n'.repeat(500));
  add();
  expect(run(['stats', 'index']).stdout).not.toContain('backgroundError');
  const name = readdirSync(join(cwd, 'index')).find((each) => each.endsWith('.seg'));
  const bytes = readFileSync(join(cwd, 'index', name));
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(join(cwd, 'index', name), bytes);
  // Each import seals a segment, until there are enough for a merge.
  for (let imports = 0; imports < 20 && !add().stderr.includes('CORRUPT'); imports++);
  expect(run(['stats', 'index']).stdout).toMatch(
    new RegExp(`\nbackgroundError\n  code +CORRUPT\n  message .*${name}.*\n  time +\\d{4}-`),
  );
  expect(JSON.parse(run(['stats', 'index', '--json']).stdout).backgroundError.code).toBe('CORRUPT');
});

test('a missing index is an error, and is not created', () => {
  const { run, cwd } = workspace();
  for (const args of [
    ['search', 'none', 'a'],
    ['delete', 'none', 'a'],
    ['compact', 'none'],
  ]) {
    expect(run(args)).toMatchObject({ status: 4, stderr: expect.stringContaining('none') });
  }
  expect(existsSync(join(cwd, 'none'))).toBe(false);
});

test('a closed pipe ends the command quietly', async () => {
  const { start, index } = served();
  index.addAll(Array.from({ length: 20_000 }, () => ({ fields: { title: 'filler '.repeat(20) } })));
  for (const args of [
    ['export', 'index'],
    ['search', 'index', '*', '--all'],
  ]) {
    const child = start(args);
    child.stdout.once('data', () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    expect([errors, status]).toEqual([[], 0]);
  }
});

test('control characters in documents are never printed', () => {
  const { run, index } = served();
  const hostile = '\x1b]0;x\x07\u009b2J\r\u202e';
  index.add({ fields: { [`name${hostile}`]: `evil ${hostile}` }, labels: [hostile] });
  const outputs = [
    run(['search', 'index', 'evil']).stdout,
    run(['search', 'index', 'evil', '--json']).stdout,
    run(['export', 'index', 'evil']).stdout,
    run(['show', 'index', '4']).stdout,
    run(['delete', 'index', 'evil', '--dry-run']).stdout,
    run(['stats', 'index']).stdout,
    run(['import', 'index', '--format', 'jsonl'], hostile).stderr,
  ];
  for (const output of outputs) {
    expect(output).toContain(']0;x');
    expect(output).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
  }
  expect(JSON.parse(outputs[1]).labels).toEqual([hostile]);
});

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('matches are coloured, unless NO_COLOR is set', () => {
    const space = served();
    space.index.add({ fields: { title: `${'far '.repeat(100)}needle ${'on '.repeat(100)}` } });
    expect(shown(space, `${rockchuck} search index needle`)).toContain(
      'far \x1b[1;31mneedle\x1b[0m on',
    );
    const plain = shown(space, `NO_COLOR=1 ${rockchuck} search index needle`);
    expect(plain).toMatch(/title: …far .*needle on.*…/);
    expect(plain).not.toContain('\x1b');
  });

  test.each([
    ['y\n', 0, [4, 3]],
    ['\n', 1, [4, 3, 2, 1]],
  ])('delete shows what it would delete, and takes the answer %j', async (answer, status, left) => {
    const { cwd, env, index } = served();
    const child = spawn('script', ['-qec', `${rockchuck} delete index noodles`, '/dev/null'], {
      cwd,
      env,
    });
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
    });
    await expect
      .poll(() => output, { timeout: 20_000 })
      .toMatch(/More .* at noon.*Delete 2 documents\? \[y\/N\]/s);
    index.add({ fields: { title: 'noodles that nobody was asked about' } });
    child.stdin.write(answer);
    expect([await once(child, 'exit'), index.search('*')]).toEqual([[status, null], left]);
  });

  test('delete --yes does not ask', () => {
    expect(shown(served(), `${rockchuck} delete index noodles --yes`)).toBe(
      'Deleted 2 documents.\r\n',
    );
  });

  test('long work shows its progress, unless standard error goes elsewhere', () => {
    const space = served();
    const slowly = `(echo one; ${rockchuck} watch index one --after $N --limit 1 >/dev/null; sleep 0.5; echo two) | ${rockchuck} import index`;
    expect(shown(space, `N=3; ${slowly}`)).toMatch(/Importing .*Added 2 documents/s);
    expect(shown(space, `N=5; ${slowly} 2>&1 | cat`)).toBe('Added 2 documents (log).\r\n');
  });
});
