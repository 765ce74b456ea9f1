// A story is a seeded list of steps, each exactly one commit. So an index's version says how far
// the story has got and what the index must hold, whichever processes did the writing.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import fc from 'fast-check';
import { Index } from 'rockchuck';
import { write } from '../../support/arbitraries.js';
import { INDEX_OPTIONS, randomSource } from '../../support/corpus.js';
import { scratchDirectory } from '../../support/fixtures.js';
import { Model } from '../../support/model.js';
import { applyStep, fingerprint, look, playNext } from './steps.js';

/** Two large steps do not fit in one live segment, and a huge one does not fit in any. */
const BALLAST = { large: 4 << 20, huge: 7 << 20 };
const MOST_DOCUMENTS = 200;
const THINNING = { type: 'deleteWhere', tree: { type: 'words', words: ['the'] } };
const FILLING = { type: 'addAll', count: 5 };

function* smallWrites(seed) {
  for (let batch = 0; ; batch++) {
    const writes = fc.sample(write, { seed: seed * 1000 + batch, numRuns: 100, unbiased: true });
    yield* writes.filter(({ count = 0 }) => count <= 30);
  }
}

function changes(before, after, { writes, outcomes }) {
  if (after.lastId !== before.lastId) return true;
  const { type } = writes[0];
  return type.endsWith('Label') || type === 'setMeta' || type === 'update'
    ? fingerprint(after) !== fingerprint(before)
    : outcomes[0].value > 0 && type !== 'add' && type !== 'addAll';
}

export class Story {
  steps = [];
  file = join(scratchDirectory(), 'story');
  #models = [new Model(INDEX_OPTIONS)];
  #fingerprints = [];

  /** `hows` has 'call', 'promise', 'batch', 'transaction', 'large' or 'huge' for each step. */
  constructor(seed, hows) {
    const source = smallWrites(seed);
    const next = () => source.next().value;
    while (this.steps.length < hows.length) {
      const how = this.steps.length === 0 ? 'transaction' : hows[this.steps.length];
      const before = this.#models.at(-1);
      const writes = [next()];
      if (how !== 'call' && how !== 'promise') {
        writes.push({ ...FILLING, seed: seed + this.steps.length }, next(), next());
        if (before.size > MOST_DOCUMENTS) writes.push(THINNING);
      }
      const step = { how, writes, lastId: before.lastId, ballast: BALLAST[how] };
      const after = before.clone();
      step.outcomes = after.transaction((tx) => applyStep(tx, step));
      if (!changes(before, after, step)) continue;
      if (how === 'batch' && step.outcomes.some(({ refused }) => refused)) continue;
      this.steps.push(step);
      this.#models.push(after);
    }
    writeFileSync(this.file, serialize(this.steps));
  }

  static random(seed, length) {
    const random = randomSource(seed);
    const how = (chance) => {
      if (chance < 0.01) return chance < 0.003 ? 'huge' : 'large';
      return chance < 0.3 ? 'transaction' : 'call';
    };
    return new Story(
      seed,
      Array.from({ length }, () => how(random())),
    );
  }

  modelAt(version) {
    assert.ok(version < this.#models.length, `The story has no version ${version}`);
    return this.#models[version];
  }

  fingerprintAt(version) {
    this.#fingerprints[version] ??= fingerprint(this.modelAt(version));
    return this.#fingerprints[version];
  }
}

/** One story being played in one directory, and all that anyone has been told about it. */
export class Ledger {
  /** The highest version that a write has returned or a read has seen. */
  floor = 0;
  #acknowledged = new Set();

  constructor(story, dir = scratchDirectory()) {
    this.story = story;
    this.dir = dir;
  }

  open(options) {
    return Index.open(this.dir, { ...INDEX_OPTIONS, durability: 'relaxed', ...options });
  }

  /** Another writer would repeat a lost step and so hide the loss, but not from this. */
  acknowledge(version) {
    assert.ok(!this.#acknowledged.has(version), `Commit ${version} was acknowledged, then lost`);
    this.#acknowledged.add(version);
    this.floor = Math.max(this.floor, version);
  }

  witness({ version, fingerprint: seen }) {
    assert.equal(seen, this.story.fingerprintAt(version), `Version ${version} is not the model's`);
    this.floor = Math.max(this.floor, version);
  }

  /** For a read that began after everything recorded so far. */
  witnessLatest(sight) {
    assert.ok(sight.version >= this.floor, `Version ${this.floor} fell back to ${sight.version}`);
    this.witness(sight);
  }

  check(index) {
    this.witnessLatest(look(index));
  }

  /** False at the story's end. */
  write(index) {
    const version = playNext(index, this.story.steps);
    if (version) this.acknowledge(version);
    return version !== undefined;
  }

  /** Uses the handle, or else one that it opens and closes. */
  async using(handle, fn) {
    const index = handle ?? this.open();
    try {
      return await fn(index);
    } finally {
      if (!handle) index.close();
    }
  }

  /** What must hold after any fault: nothing is lost or partial, and nothing is wedged. */
  audit(handle) {
    return this.using(handle, async (index) => {
      this.check(index);
      this.write(index);
      await index.verify();
      await index.compact();
      this.check(index);
    });
  }
}
