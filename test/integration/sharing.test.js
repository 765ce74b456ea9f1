// Crowds, and directories that are not the index's alone or not there any more.

import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Index } from 'rockchuck';
import { expect, test, vi } from 'vitest';
import { coded, scratchDirectory } from '../support/fixtures.js';
import { Actor, canRunUnder, limitedTo } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { imageAfter, imageOf, restore } from './harness/images.js';
import { report, SEED, SOAK, seeded } from './harness/settings.js';
import { Ledger, Story } from './harness/story.js';

const calls = (count) => new Story(SEED, Array(count).fill('call'));
const ROOM_FOR_500_HANDLES = limitedTo('-n 4096');
const NETWORK_TYPES = { NFS: 0x6969, SMB2: 0xfe534d42, '9P': 0x01021997, Ceph: 0x00c36400 };

seeded('sharing', () => {
  test('64 processes open a new, a closed or a killed index at once, and each writes', async () => {
    const story = calls(70);
    const crowd = Array.from({ length: 64 }, () => new Actor());
    const all = (fn) => Promise.all(crowd.map(fn));
    const images = [new Map()];
    for (const ending of ['closed', 'killed']) images.push(await imageAfter(story, [2, 2], ending));
    const rounds = SOAK ? 30 : images.length;
    for (let round = 0; round < rounds; round++) {
      const ledger = new Ledger(story);
      const image = images[round % images.length];
      restore(ledger.dir, image);
      await all((actor) => actor.join(ledger));
      await all(async (actor) => {
        await actor.run('open');
        await actor.run('write');
      });
      expect(ledger.floor).toBe(crowd.length + (image.size > 0 ? 4 : 0));
      await ledger.using(undefined, (index) => expect(index.stats().openHandles).toBe(65));
      await all((actor) => actor.run('close'));
      await ledger.audit();
    }
    report(`64 processes at once: ${rounds} rounds`);
  });

  test.skipIf(!canRunUnder(ROOM_FOR_500_HANDLES))('500 handles each see every write', async () => {
    const ledger = new Ledger(calls(SOAK ? 500 : 50));
    const actor = new Actor({ wrapper: ROOM_FOR_500_HANDLES });
    await actor.join(ledger);
    expect(await actor.run('crowd', 500)).toBe(500);
    expect(ledger.floor).toBe(ledger.story.steps.length);
    await ledger.audit();
  });

  test('once the directory is removed, reads go on and writes are refused', async () => {
    const ledger = new Ledger(calls(6));
    const [index, other] = [ledger.open({ durability: 'full' }), ledger.open()];
    for (const writer of [index, other, index]) ledger.write(writer);
    ledger.check(other);
    rmSync(ledger.dir, { recursive: true });
    expect(() => ledger.write(index)).toThrow(coded('IO', /removed/));
    ledger.check(other);

    const successor = new Ledger(ledger.story, ledger.dir);
    await successor.audit();
    const before = imageOf(ledger.dir);
    expect(() => ledger.write(other)).toThrow(coded('IO', /removed/));
    await expect(index.compact()).rejects.toEqual(coded('IO', /removed/));
    index.close();
    other.close();
    assert.deepEqual(imageOf(ledger.dir), before);
    await successor.audit();
  });

  test('a directory that is removed under busy processes gives them only errors', async () => {
    const story = Story.random(SEED, 300);
    const crew = ['writer', 'merger', 'writer'].map((role) => [role, new Actor()]);
    const rounds = SOAK ? 100 : 3;
    for (let round = 0; round < rounds; round++) {
      const ledger = new Ledger(story);
      for (const [, actor] of crew) await actor.join(ledger).then(() => actor.run('open'));
      const endings = crew.map(([role, actor]) => actor.run(role).catch(({ code }) => code));
      await vi.waitUntil(() => ledger.floor > round % 20, { interval: 1, timeout: 30_000 });
      // A file may be made after the listing, and `maxRetries` does not list again.
      await vi.waitFor(() => rmSync(ledger.dir, { recursive: true }), { interval: 1 });
      for (const ending of await Promise.all(endings)) {
        expect(['IO', 'CORRUPT', undefined]).toContain(ending);
      }
      await Promise.all(crew.map(([, actor]) => actor.run('close')));
    }
    report(`removed under busy processes: ${rounds} rounds`);
  });

  test("someone else's files outlast an index's whole life in their directory", async () => {
    const ledger = new Ledger(calls(4));
    const strangers = [
      ...'notes.txt .hidden LOCK manifest 00000001.log rockchuck rockchuck.txt'.split(' '),
      ...'rockchuck-1.seg rockchuck-00000001.seg.bak rockchuck-backup.log rockchuck-.seg'.split(
        ' ',
      ),
    ];
    for (const name of strangers) writeFileSync(join(ledger.dir, name), name);
    mkdirSync(join(ledger.dir, 'rockchuck-photos'));
    const before = readdirSync(ledger.dir);
    expect(Index.exists(ledger.dir)).toBe(false);
    await ledger.audit();
    await ledger.audit();
    Index.destroy(ledger.dir);
    expect(readdirSync(ledger.dir)).toEqual(before);
    for (const name of strangers) expect(readFileSync(join(ledger.dir, name), 'utf8')).toBe(name);
  });

  test.for(['rockchuck.manifest', 'rockchuck-00000001.seg', 'rockchuck-00000001.log'])(
    "someone else's file called %s is refused and left as it is",
    (name) => {
      const dir = scratchDirectory();
      const text = 'A shopping list that is long enough to hold a header, were there one';
      writeFileSync(join(dir, name), text);
      expect(() => Index.open(dir)).toThrow(coded('CORRUPT'));
      expect(readFileSync(join(dir, name), 'utf8')).toBe(text);
    },
  );

  test('a link in the place of an unlisted file does not lead to harm elsewhere', async () => {
    const ledger = new Ledger(calls(6));
    const treasure = join(scratchDirectory(), 'treasure');
    writeFileSync(treasure, 'gold');
    const index = ledger.open();
    ledger.write(index);
    await index.compact();
    symlinkSync(treasure, join(ledger.dir, 'rockchuck-00000001.log'));
    await ledger.audit(index);
    index.close();
    await ledger.audit();
    expect(readFileSync(treasure, 'utf8')).toBe('gold');
  });

  test.skipIf(!CAN_INJECT)(
    'a network file system is refused before anything is touched',
    async () => {
      const story = calls(2);
      const actor = new FaultyActor();
      for (const image of [new Map(), await imageAfter(story, [1], 'killed')]) {
        for (const code of Object.values(NETWORK_TYPES)) {
          const ledger = new Ledger(story);
          restore(ledger.dir, image);
          actor.plan('fake file system', { code });
          await actor.join(ledger);
          await expect(actor.run('open')).rejects.toMatchObject({
            code: 'IO',
            message: expect.stringContaining('network file system'),
          });
          assert.deepEqual(imageOf(ledger.dir), image);
        }
      }
    },
  );
});
