// Who may read and write an index's files, and what happens when its path leads elsewhere.

import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { coded, note, open, outputOf, scratchDirectory, startScript } from '../support/fixtures.js';

const [ANN, BOB, STAFF] = [61_001, 61_002, 61_000];

const modeOf = (path) => statSync(path).mode & 0o777;
const filesIn = (dir) => readdirSync(dir).map((name) => join(dir, name));

function directory(mode, uid = process.getuid(), gid = process.getgid()) {
  const dir = scratchDirectory();
  chownSync(dir, uid, gid);
  chmodSync(dir, mode);
  return dir;
}

/** Runs the source as a user with the strictest umask. */
function runAs(uid, dir, source, groups = [STAFF]) {
  const login = `process.setgroups(${JSON.stringify(groups)}); process.setgid(${uid}); process.setuid(${uid}); process.umask(0o077);`;
  return outputOf(startScript(dir, login + source));
}

const WRITE = `const index = Index.open(dir); index.add({ fields: { body: 'a' } }); await index.compact();
  index.add({ fields: { body: 'b' } }); console.log(index.size);`;

describe('permissions', () => {
  test('a directory that is made for an index or a backup is private, but not its parents', async () => {
    const parent = join(scratchDirectory(), 'parent');
    const index = open(join(parent, 'index'));
    index.add(note('secret'));
    await index.backup(join(parent, 'backup'));
    for (const dir of filesIn(parent)) {
      expect(modeOf(dir)).toBe(0o700);
      expect(new Set(filesIn(dir).map(modeOf))).toEqual(new Set([0o600]));
    }
    expect(modeOf(parent)).toBe(0o777 & ~process.umask());
  });

  test.each([
    [0o755, 0o644],
    [0o770, 0o660],
    [0o1777, 0o644],
  ])('a directory that exists keeps its mode, and its files follow it (%#)', (mode, fileMode) => {
    const dir = directory(mode);
    open(dir).add(note('a'));
    expect(modeOf(dir)).toBe(mode & 0o777);
    expect(new Set(filesIn(dir).map(modeOf))).toEqual(new Set([fileMode]));
  });
});

describe.skipIf(process.getuid() !== 0)('several users', () => {
  test("root's writes and checks leave the owner's index and backup usable", async () => {
    const [dir, backup] = [directory(0o700, ANN, ANN), directory(0o700, ANN, ANN)];
    const index = open(dir);
    index.add(note('by root'));
    await index.backup(backup);
    await open(backup, { readOnly: true }).verify();
    for (const each of [dir, backup]) expect(await runAs(ANN, each, WRITE)).toEqual(['3']);
  });

  test('two users of one group share an index, whatever their umask', async () => {
    const dir = directory(0o770, 0, STAFF);
    for (const [i, user] of [ANN, BOB, ANN].entries()) {
      expect(await runAs(user, dir, WRITE)).toEqual([String(2 * i + 2)]);
    }
  });

  test("a group that cannot be given does not pass its rights to the writer's own", async () => {
    const dir = directory(0o770, ANN, STAFF);
    await runAs(ANN, dir, WRITE, []);
    expect(new Set(filesIn(dir).map(modeOf))).toEqual(new Set([0o600]));
  });

  test('a file that root was killed before handing over is cleared away', async () => {
    const dir = directory(0o700, ANN, ANN);
    await runAs(ANN, dir, WRITE);
    for (const name of ['rockchuck-00000099.seg', 'rockchuck.manifest.next']) {
      writeFileSync(join(dir, name), '', { mode: 0o600 });
    }
    expect(await runAs(ANN, dir, WRITE)).toEqual(['4']);
  });
});

describe.each(['full', 'relaxed'])('a %s handle whose path leads elsewhere', (durability) => {
  const moved = coded('IO', /moved/);

  test('refuses writes after its directory is renamed, and goes on reading', async () => {
    const dir = join(scratchDirectory(), 'index');
    const index = open(dir, { durability });
    for (let i = 0; i < 20; i++) index.add(note('a'));
    renameSync(dir, `${dir}.old`);
    expect(() => index.add(note('lost'))).toThrow(moved);
    const successor = open(dir);
    expect(() => index.addLabel(1, 'lost')).toThrow(moved);
    await expect(index.promises.add(note('lost'))).rejects.toEqual(moved);
    expect([index.size, successor.size]).toEqual([20, 0]);
  });

  test('refuses a transaction during which its link is swapped', () => {
    const root = scratchDirectory();
    const link = join(root, 'current');
    for (const name of ['blue', 'green']) mkdirSync(join(root, name));
    symlinkSync('blue', link);
    const index = open(link, { durability });
    const swapping = (tx) => {
      tx.add(note('lost'));
      symlinkSync('green', `${link}.next`);
      renameSync(`${link}.next`, link);
    };
    expect(() => index.transaction(swapping)).toThrow(moved);
    expect(() => index.add(note('lost'))).toThrow(moved);
    expect(open(join(root, 'blue')).size).toBe(0);
  });
});
