// Real shortages: of disk, of descriptors and of permission.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchDirectory } from '../support/fixtures.js';
import { Actor, canRunUnder, limitedTo } from './harness/actor.js';
import { LIVES, Life } from './harness/lives.js';
import { during, positions, report, seeded } from './harness/settings.js';

/** Each is mounted on ./disk in a namespace of its own, which ends with the test. */
const DISKS = {
  tmpfs: ['--map-root-user', 'mount -t tmpfs -o size=48m small disk'],
  ext4: ['--fork', 'truncate -s 64M image && mkfs.ext4 -qm0 image && mount -o loop image disk'],
};

/** Gives the path, or undefined where that is not allowed. */
async function mountSmallDisk(type) {
  const [option, mount] = DISKS[type];
  if (!canRunUnder(['unshare', '--mount', option])) return undefined;
  const cwd = scratchDirectory();
  mkdirSync(join(cwd, 'disk'));
  const holder = spawn('unshare', ['--mount', option, 'sh', '-c', `${mount} && echo && read _`], {
    cwd,
  });
  const ended = once(holder, 'close');
  onTestFinished(() => holder.stdin.destroy() && ended);
  const isMounted = await Promise.race([once(holder.stdout, 'data'), ended.then(() => false)]);
  return isMounted ? `/proc/${holder.pid}/cwd/disk` : undefined;
}

function fill(disk, spareBytes) {
  const { bavail, bsize } = statfsSync(disk);
  try {
    writeFileSync(join(disk, 'filler'), Buffer.alloc(Math.max(0, bavail * bsize - spareBytes)));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
}

seeded('hardship', () => {
  const cases = Object.keys(DISKS).flatMap((type) =>
    ['full', 'relaxed'].map((durability) => [type, durability]),
  );
  test.for(cases)(
    'a full %s disk gives IO until there is room, %s',
    async ([type, durability], t) => {
      const disk = await mountSmallDisk(type);
      t.skip(!disk, 'mounting is not allowed here');
      const actor = new Actor();
      // From no room at all to 24 MB, in small steps at first.
      const spares = positions(60, 2).map(
        (i) => 4096 * (i < 30 ? i * 2 : Math.round(60 * 1.17 ** (i - 29))),
      );
      const counts = { trials: 0, errors: 0 };
      for (const name of Object.keys(LIVES)) {
        const life = await Life.named(name, { root: disk, durability });
        for (const spare of [0, ...spares]) {
          const ledger = life.begin();
          fill(disk, spare);
          counts.errors += await during(`${name}, with ${spare} bytes free`, () =>
            life.endure(actor, ledger, {
              code: 'ENOSPC',
              readsGoOn: true,
              relieve: () => rmSync(join(disk, 'filler'), { force: true }),
            }),
          );
          counts.trials++;
        }
      }
      expect(counts.errors).toBeGreaterThan(0);
      report(
        `full ${type}, ${durability}: ${counts.trials} trials, ${counts.errors} told the caller`,
      );
    },
  );

  test('a closed index opens and answers on a disk with no room at all', async (t) => {
    const disk = await mountSmallDisk('tmpfs');
    t.skip(!disk, 'mounting is not allowed here');
    const ledger = (await Life.named('merging', { root: disk })).begin();
    await ledger.audit();
    fill(disk, 0);
    await ledger.using(undefined, (index) => ledger.check(index));
  });

  test('too few descriptors give IO until there are more', async () => {
    const actor = new Actor({ wrapper: limitedTo('-n 128') });
    const counts = { trials: 0, errors: 0 };
    for (const name of Object.keys(LIVES)) {
      const life = await Life.named(name);
      for (const spare of positions(14, 2)) {
        const ledger = life.begin();
        await actor.join(ledger);
        await actor.run('leaveDescriptors', spare);
        const relieve = () => actor.run('returnDescriptors');
        counts.errors += await during(`${name}, with ${spare} to spare`, () =>
          life.endure(actor, ledger, { code: 'EMFILE', relieve }),
        );
        counts.trials++;
      }
    }
    expect(counts.errors).toBeGreaterThan(0);
    report(`no descriptors: ${counts.trials} trials, ${counts.errors} told the caller`);
  });

  test('no permission for the directory or a file gives IO until it is granted', async () => {
    const life = await Life.named('merging');
    const actor = new Actor();
    await actor.join(life.begin());
    await actor.run('giveUpRoot');
    chmodSync(life.root, 0o777);
    const denials = [
      ['.', 0o000],
      ['.', 0o555],
      ['rockchuck.lock', 0o444],
      ...[...life.image.keys()].map((name) => [name, 0o000]),
    ];
    for (const [name, mode] of denials) {
      const ledger = life.begin();
      const relieve = () => {
        chmodSync(ledger.dir, 0o777);
        for (const each of readdirSync(ledger.dir)) chmodSync(join(ledger.dir, each), 0o666);
      };
      relieve();
      chmodSync(join(ledger.dir, name), mode);
      const wasTold = await during(`${name} with mode ${mode.toString(8)}`, () =>
        life.endure(actor, ledger, { code: 'EACCES', relieve }),
      );
      expect(wasTold).toBe(true);
    }
    report(`no permission: ${denials.length} trials`);
  });
});
