// Lives of a process that between them take every path which touches a file or a lock.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchDirectory } from '../../support/fixtures.js';
import { FaultyActor } from './faults.js';
import { imageAfter, restore } from './images.js';
import { SEED } from './settings.js';
import { Ledger, Story } from './story.js';

/** `before` has the sittings of an earlier process, which was killed. A number is that many promises. */
export const LIVES = {
  creating: { hows: ['transaction', 'call'], tasks: 'open writeAlone writeAlone read close' },
  recovering: { before: [3, 3], hows: ['call'], tasks: 'open read writeAlone close' },
  writing: {
    before: [2, 0],
    hows: [
      'call',
      'transaction',
      'promise',
      'promise',
      'batch',
      'promise',
      'large',
      'large',
      'huge',
      'call',
    ],
    tasks: 'open writeAlone writeAlone 4 writeAlone writeAlone writeAlone writeAlone close',
  },
  merging: {
    before: [2, 2, 2, 0],
    hows: ['transaction', 'call'],
    tasks: 'open writeAlone verify backup compact writeAlone close',
  },
};

/** For those who write after the life, or during it. */
const SPARE_STEPS = 8;

export class Life {
  static async named(name, { durability = 'full', root = scratchDirectory() } = {}) {
    const { before = [], hows, tasks } = LIVES[name];
    const life = new Life();
    life.start = before.reduce((sum, steps) => sum + steps, 0);
    const filler = (count) => Array(count).fill('transaction');
    life.story = new Story(SEED, [...filler(life.start), ...hows, ...filler(SPARE_STEPS)]);
    life.image = await imageAfter(life.story, before, 'killed');
    life.tasks = tasks.split(' ');
    life.durability = durability;
    life.root = root;
    life.backupDir = join(root, 'backup');
    return life;
  }

  /** Puts the directory back as it was before the life. */
  begin() {
    const ledger = new Ledger(this.story, join(this.root, 'index'));
    rmSync(this.backupDir, { recursive: true, force: true });
    restore(ledger.dir, this.image);
    ledger.floor = this.start;
    return ledger;
  }

  async live(actor, ledger, tasks = this.tasks) {
    await actor.join(ledger, { durability: this.durability });
    for (const task of tasks) {
      if (task === 'backup') await actor.run(task, this.backupDir);
      else if (Number(task)) await actor.run('writeAlone', Number(task));
      else await actor.run(task);
    }
  }

  /**
   * Lives it under some trouble. A call that fails must name the cause, and once `relieve` has run
   * the same handle must write again. Gives whether any call failed: background work does not say.
   */
  async endure(actor, ledger, { code, readsGoOn, relieve }) {
    const error = await this.live(actor, ledger).catch((reason) => reason);
    if (error) expect([error.code, error.message]).toEqual(['IO', expect.stringContaining(code)]);
    const isOpen = await actor.run('isOpen');
    if (isOpen && readsGoOn) ledger.witnessLatest(await actor.run('sight'));
    await relieve();
    if (!isOpen) await actor.run('open');
    expect(await actor.run('write')).toBe(true);
    ledger.witnessLatest(await actor.run('sight'));
    await actor.run('verify');
    await actor.run('close');
    await ledger.audit();
    return error !== undefined;
  }

  /** How many calls of these kinds it makes. Background threads vary that by a few. */
  async countCalls({ kinds, hasCompany = false }) {
    const ledger = this.begin();
    const company = hasCompany ? ledger.open() : undefined;
    const actor = new FaultyActor();
    actor.plan('count', { kinds });
    await this.live(actor, ledger);
    company?.close();
    await actor.kill();
    if (actor.calls === 0) throw new Error("The preloaded library saw none of the addon's calls");
    return actor.calls;
  }
}
