// Files are damaged while nobody has the index open. Each read must then give the right answer or
// CORRUPT with the file's name, and damage to anything that the index needs must be found.

import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { INDEX_OPTIONS, randomEntries, randomSource } from '../support/corpus.js';
import { coded, scratchDirectory } from '../support/fixtures.js';
import { Model } from '../support/model.js';
import { imageAfter, imageOf, restore } from './harness/images.js';
import { during, positions, report, SEED, seeded } from './harness/settings.js';
import { readsOf } from './harness/steps.js';
import { Ledger, Story } from './harness/story.js';

const SITTINGS = [3, 3, 4];

/** The others are memory that the first opener fills in afresh. */
const isNeeded = (name) => /\.(manifest|seg|log)$/.test(name);

/** Leaves out the zeros that a log has been given to grow into. */
function usedSize(name, bytes) {
  return name.endsWith('.log') ? bytes.findLastIndex((byte) => byte !== 0) + 1 : bytes.length;
}

/** The kill may have caught a merge, whose files nothing needs. Opening removes those. */
function withoutOrphans(image) {
  const ledger = new Ledger();
  restore(ledger.dir, image);
  const index = ledger.open();
  const kept = imageOf(ledger.dir);
  index.close();
  return new Map([...image].filter(([name]) => kept.has(name)));
}

class Specimen {
  trials = 0;
  refusals = 0;
  #ledger = new Ledger();

  constructor(image, model) {
    this.image = image;
    this.answers = readsOf(model).map((read) => read());
  }

  static async thatWas(ending) {
    const steps = SITTINGS.reduce((sum, count) => sum + count);
    const hows = Array.from({ length: steps }, (_, i) => (i % 3 ? 'call' : 'transaction'));
    const story = new Story(SEED, hows);
    const image = withoutOrphans(await imageAfter(story, SITTINGS, ending));
    expect([...image.keys()].some((name) => name.endsWith('.log'))).toBe(ending === 'killed');
    return new Specimen(image, story.modelAt(steps));
  }

  /** Its segment has many chunks, each of which is checked only when it is first read. */
  static large() {
    const entries = randomEntries(SEED, 1500);
    const model = new Model(INDEX_OPTIONS);
    model.addAll(entries);
    const ledger = new Ledger();
    const index = ledger.open();
    index.addAll(entries);
    index.close();
    return new Specimen(imageOf(ledger.dir), model);
  }

  /** Gives whether anything was refused. */
  async #examine(name) {
    let wasRefused = false;
    const unlessRefused = async (fn) => {
      try {
        return await fn();
      } catch (error) {
        if (error.name !== 'RockchuckError') throw error;
        expect(error).toEqual(coded('CORRUPT', name));
        wasRefused = true;
      }
    };
    const index = await unlessRefused(() => this.#ledger.open());
    if (!index) return true;
    try {
      for (const [i, read] of readsOf(index).entries()) {
        await unlessRefused(() => expect(read()).toBe(this.answers[i]));
      }
      await unlessRefused(() => index.verify());
      // Merging must not give damage a fresh checksum.
      await unlessRefused(() => index.compact());
      for (const [i, read] of readsOf(index).entries()) {
        await unlessRefused(() => expect(read()).toBe(this.answers[i]));
      }
    } finally {
      index.close();
    }
    return wasRefused;
  }

  /** With no `bytes` the file is missing. */
  tryWith(what, name, bytes, mustBeFound = isNeeded(name)) {
    const damaged = new Map(this.image).set(name, bytes);
    if (!bytes) damaged.delete(name);
    restore(this.#ledger.dir, damaged);
    return during(`${name}, ${what}`, async () => {
      const wasRefused = await this.#examine(name);
      expect(wasRefused, 'whether it was refused').toBe(mustBeFound);
      this.trials++;
      this.refusals += wasRefused;
    });
  }

  /** A refusal must leave the other files as they were, so that putting this one back mends all. */
  async expectMendable(name) {
    restore(this.#ledger.dir, imageOf(this.#ledger.dir).set(name, this.image.get(name)));
    expect(await this.#examine(name)).toBe(false);
  }

  /** All the places in each needed file, in the soak, and a few in the others. */
  *places(most, mostInSoak) {
    for (const [name, bytes] of this.image) {
      const size = usedSize(name, bytes);
      const inSoak = isNeeded(name) ? mostInSoak : 300;
      for (const at of positions(size, most, inSoak)) yield { name, bytes, at };
    }
  }

  async flipBytes(most, mostInSoak) {
    const random = randomSource(SEED);
    for (const { name, bytes, at } of this.places(most, mostInSoak)) {
      const flipped = Buffer.from(bytes);
      flipped[at] ^= random() < 0.5 ? 1 << (at % 8) : 1 + Math.floor(random() * 255);
      await this.tryWith(`byte ${at} flipped`, name, flipped);
    }
  }

  report(what) {
    expect(this.refusals).toBeGreaterThan(0);
    report(`${what}: ${this.trials} trials, ${this.refusals} CORRUPT, the others right`);
  }
}

for (const ending of ['closed', 'killed']) {
  seeded(`an index that was ${ending}`, () => {
    test('with any byte flipped', async () => {
      const specimen = await Specimen.thatWas(ending);
      await specimen.flipBytes(12);
      specimen.report(`${ending}, flipped`);
    });

    test('with any file cut short', async () => {
      const specimen = await Specimen.thatWas(ending);
      for (const { name, bytes, at } of specimen.places(6)) {
        await specimen.tryWith(`cut to ${at} bytes`, name, bytes.subarray(0, at));
      }
      specimen.report(`${ending}, cut`);
    });

    test("with any file missing, empty, zeroed or swapped for another index's", async () => {
      // The twin has had the same writes, so only its identity gives it away.
      const [specimen, twin] = [await Specimen.thatWas(ending), await Specimen.thatWas(ending)];
      const stranger = await imageAfter(new Story(SEED, ['call']), [1], 'killed');
      for (const [name, bytes] of specimen.image) {
        const sibling = [...specimen.image].find(
          ([other]) => other !== name && other.slice(-4) === name.slice(-4),
        );
        const replacements = {
          missing: undefined,
          empty: Buffer.alloc(0),
          zeroed: Buffer.alloc(bytes.length),
          "the twin's": twin.image.get(name),
          "a stranger's": stranger.get(name),
          ...(sibling && { [`a copy of ${sibling[0]}`]: sibling[1] }),
        };
        for (const [what, replacement] of Object.entries(replacements)) {
          await specimen.tryWith(what, name, replacement);
          if (isNeeded(name)) await specimen.expectMendable(name);
        }
      }
      specimen.report(`${ending}, replaced`);
    });
  });
}

seeded('damage', () => {
  test('is found in any chunk of a larger segment', async () => {
    const specimen = Specimen.large();
    await specimen.flipBytes(3, 500);
    specimen.report('larger, flipped');
  });

  test('that comes while the index is open is found by verify, and refused by backup', async () => {
    const { image } = await Specimen.thatWas('killed');
    for (const [name, bytes] of [...image].filter(([each]) => isNeeded(each))) {
      const ledger = new Ledger();
      restore(ledger.dir, image);
      const index = ledger.open({ readOnly: true });
      await index.verify();
      const flipped = Buffer.from(bytes);
      flipped[usedSize(name, bytes) >> 1] ^= 1;
      writeFileSync(`${ledger.dir}/${name}`, flipped, { flag: 'r+' });
      await expect(index.verify()).rejects.toEqual(coded('CORRUPT', name));
      if (name.endsWith('.seg')) {
        await expect(index.backup(scratchDirectory())).rejects.toEqual(coded('CORRUPT', name));
      }
      index.close();
    }
  });
});
