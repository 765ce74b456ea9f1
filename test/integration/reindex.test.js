// `reindex` beside other handles and processes, and cut short in every way.

import { readdirSync } from 'node:fs';
import { Index } from 'rockchuck';
import { describe, expect, test } from 'vitest';
import { INDEX_OPTIONS, randomEntries } from '../support/corpus.js';
import { coded, indexOf, note, open, scratchDirectory } from '../support/fixtures.js';
import { Model } from '../support/model.js';
import { perform } from '../support/operations.js';
import { Actor, wasKilled } from './harness/actor.js';
import { CAN_INJECT, FaultyActor } from './harness/faults.js';
import { imageOf, restore } from './harness/images.js';
import { during, positions, report, SEED, seeded } from './harness/settings.js';
import { fingerprint } from './harness/steps.js';

const TASKS = { tasks: 'reindex-tasks.js' };
const sightOf = (index) => ({ fingerprint: fingerprint(index), kinds: index.stats().fields });

describe('reindex', () => {
  test('keeps ids, keys, labels and meta, and never gives a deleted id again', () => {
    const index = indexOf(['gone', note('12', { key: 'k', labels: ['x'] }), 'gone']);
    index.deleteWhere('gone');
    index.setMeta('offset', '7');
    const { version } = index;
    const seen = [];
    index.reindex({
      map(...args) {
        seen.push(args);
        return { body: Number(args[0].body) };
      },
    });
    const document = { id: 2, key: ['k'], fields: { body: '12' }, labels: ['x'] };
    expect(seen).toEqual([[document.fields, document]]);
    expect(index.page('body:>10').hits).toEqual([{ ...document, fields: { body: 12 } }]);
    expect([index.version, index.getMeta('offset')]).toEqual([version + 1, '7']);
    expect(index.add(note(1))).toBe(4);
  });

  test('frees the kinds of an index that has no documents left', () => {
    const index = indexOf(['a']);
    index.delete(1);
    index.reindex();
    expect([index.stats().fields, index.add(note(true))]).toEqual([{}, 2]);
  });

  test('replaces the keywords if it is given any, for every handle', () => {
    const fields = { city: 'New York', name: 'Ann Lee' };
    const index = indexOf([{ fields }], { keywords: ['city', 'unused'] });
    const other = open(index.path);
    index.reindex();
    expect(other.stats().fields).toEqual({ city: 'keyword', unused: 'keyword', name: 'text' });
    index.reindex({ keywords: ['name'] });
    other.add({ fields });
    expect(other.stats().fields).toEqual({ city: 'text', name: 'keyword' });
    expect(index.search('city:york name:"Ann Lee" -name:ann')).toEqual([2, 1]);
    expect(() => open(index.path, { keywords: ['city'] })).toThrow(coded('MISMATCH', /city/));
  });

  test('changes the folding of accents, for every handle', () => {
    const index = indexOf(['Café']);
    const other = open(index.path);
    expect(other.count('cafe')).toBe(1);
    index.reindex({ foldAccents: false });
    other.add(note('Café'));
    for (const handle of [index, other]) {
      expect([handle.count('cafe'), handle.count('café')]).toEqual([0, 2]);
      expect(handle.analyze('Café')).toEqual(['café']);
      expect(handle.highlight('cafe', 'body', 'Café')).toEqual([]);
    }
    expect(() => open(index.path, { foldAccents: true })).toThrow(coded('MISMATCH'));
    other.reindex();
    expect(index.stats().foldAccents).toBe(false);
    other.reindex({ foldAccents: true });
    expect(index.count('cafe')).toBe(2);
  });

  test.each([[undefined], [(fields) => fields]])('reports rising progress (map: %s)', (map) => {
    const index = indexOf(randomEntries(SEED, 20_000, { longestBody: 4 }));
    const reports = [];
    index.reindex({ map, onProgress: (progress) => reports.push(progress) });
    const done = reports.map((progress) => progress.done);
    expect(done.length).toBeGreaterThan(1);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(reports.at(-1)).toEqual({ done: index.size, total: index.size });
  });

  test('is refused with store: false', () => {
    const index = indexOf(['a'], { store: false });
    expect(() => index.reindex()).toThrow(coded('MISMATCH', /store/));
    expect(index.search('a')).toEqual([1]);
  });

  test('comes after the writes in flight, and wakes those who wait', async () => {
    const index = indexOf(['a']);
    const watched = index.watch('body:>0');
    const changed = index.changed(index.version + 1);
    const added = index.promises.add(note('bb'));
    index.reindex({ map: ({ body }) => ({ body: body.length }) });
    expect([await added, await changed]).toEqual([2, index.version]);
    expect(index.search('body:2')).toEqual([2]);
    index.add(note(3));
    expect([(await watched.next()).value, (await watched.next()).value]).toEqual([2, 3]);
    await watched.return();
  });

  test('lets a cursor and an iterator go on', () => {
    const index = indexOf(Array(3000).fill('a'));
    const { next: cursor } = index.page('a', { limit: 1 });
    const ids = index.iterate('a');
    ids.next();
    index.reindex({ map: (fields) => ({ first: 1, ...fields }) });
    expect(index.page('a', { limit: 1, cursor }).hits[0].id).toBe(2999);
    expect([...ids]).toEqual(index.search('a').slice(1));
  });

  test('is not undone by a compaction that began before it', async () => {
    const index = indexOf();
    for (let round = 0; round < 3; round++) index.addAll(randomEntries(SEED + round, 8000));
    const compacted = index.compact();
    index.reindex({ map: () => ({ rebuilt: true }) });
    await compacted;
    await index.verify();
    expect([index.count('rebuilt:true'), index.count('the')]).toEqual([index.size, 0]);
  });
});

describe('a reindex that is given up', () => {
  const failure = new Error('Given up');
  const fail = () => {
    throw failure;
  };
  const atTheEnd = (last) => ({ map: (fields, { id }) => (id === 5000 ? last() : fields) });

  test.each([
    ['map throws', () => atTheEnd(fail), failure],
    ['onProgress throws', () => ({ onProgress: fail }), failure],
    ['map gives a second kind', () => atTheEnd(() => ({ size: 'x' })), coded('MISMATCH', /size/)],
    ['map gives nothing', () => atTheEnd(() => undefined), TypeError],
    ['map is async', () => ({ map: async (fields) => fields }), TypeError],
    ['map writes', (index) => atTheEnd(() => index.add(note('a'))), TypeError],
    ['map reindexes', (index) => atTheEnd(() => index.reindex()), TypeError],
    ['a keyword has numbers', () => ({ keywords: ['size'] }), coded('MISMATCH', /size/)],
  ])('because %s changes nothing', async (_, optionsFor, error) => {
    const index = indexOf(
      Array.from({ length: 5000 }, (_, size) => ({ fields: { body: 'é', size } })),
    );
    await index.compact();
    const state = () => [index.version, sightOf(index), index.count('e'), readdirSync(index.path)];
    const before = state();
    expect(() => index.reindex({ foldAccents: false, ...optionsFor(index) })).toThrow(error);
    expect(state()).toEqual(before);
    expect(index.add(note('a'))).toBe(5001);
    await index.verify();
  });

  test('inside a transaction is misuse', () => {
    const index = indexOf(['a']);
    expect(() => index.transaction(() => index.reindex())).toThrow(TypeError);
  });
});

describe('while another process reindexes', () => {
  async function paused() {
    const index = indexOf(['a', 'b']);
    const actor = new Actor(TASKS);
    await actor.run('open', index.path);
    await actor.run('pauseInReindex');
    return { index, actor };
  }

  test('reads go on, and writers wait', async () => {
    const { index, actor } = await paused();
    const impatient = open(index.path, { lockTimeoutMs: 20 });
    expect([impatient.count('a'), impatient.count('rebuilt:true')]).toEqual([1, 0]);
    expect(() => impatient.add(note('c'))).toThrow(coded('BUSY'));
    const updated = index.promises.update(1, { fields: { body: 'c' } });
    await actor.run('goOn');
    expect(index.get(await updated).fields).toEqual({ body: 'c', rebuilt: true });
    expect(impatient.search('rebuilt:true')).toEqual([3, 2]);
  });

  test('its death lets a waiting writer go on with the old index', async () => {
    const { index, actor } = await paused();
    const added = index.promises.add({ fields: { rebuilt: 'no' } });
    await actor.kill();
    expect(await added).toBe(3);
    expect(index.stats().fields).toEqual({ body: 'text', rebuilt: 'text' });
  });
});

describe.skipIf(!CAN_INJECT)('a reindex', () =>
  seeded('leaves the old index or the new, and no stray file', () => {
    const REINDEX = { type: 'reindex', keywords: ['thread', 'user.name'], map: 'markWithId' };
    const LAST_WRITE = { type: 'addAll', seed: SEED + 2, count: 20 };

    /** Two sealed segments. Each trial adds a log to them. */
    function prepare() {
      const [dir, before] = [scratchDirectory(), new Model(INDEX_OPTIONS)];
      for (const seed of [SEED, SEED + 1]) {
        const index = open(dir, INDEX_OPTIONS);
        for (const writer of [index, before]) writer.addAll(randomEntries(seed, 150));
        index.close();
      }
      perform(before, LAST_WRITE);
      const after = before.clone();
      perform(after, REINDEX);
      const sights = [before, after].map((model) => ({
        fingerprint: fingerprint(model),
        kinds: model.kinds,
      }));
      return { dir, image: imageOf(dir), sights, nextId: before.lastId + 1 };
    }

    const CASES = ['kill before', 'kill after', 'fail'].flatMap((action) => [
      [action, 'alone', false],
      [action, 'beside an open handle', true],
    ]);

    test.for(CASES)('with "%s" at each call, %s', async ([action, where, hasCompany]) => {
      const { dir, image, sights, nextId } = prepare();
      const outcomes = new Set();

      async function trial(planned, call) {
        restore(dir, image);
        const company = hasCompany ? open(dir) : undefined;
        const actor = new FaultyActor(TASKS);
        await actor.run('open', dir);
        await actor.run('run', LAST_WRITE);
        const kinds = ['open', 'write', 'sync', 'name'];
        actor.plan(planned, { kinds, first: call, last: call, code: 'ENOSPC' });
        let hasFailed = false;
        const work = actor.run('run', REINDEX).catch((error) => {
          if (error.code !== 'IO') throw error;
          hasFailed = true;
        });
        const isAcknowledged = !(await wasKilled(work)) && !hasFailed;
        const { calls } = actor;
        if (hasFailed) expect(sights).toContainEqual(await actor.run('sight'));
        await actor.kill();

        const index = company ?? Index.open(dir);
        try {
          const first = sightOf(index);
          expect(isAcknowledged ? [sights[1]] : sights).toContainEqual(first);
          // The next writer may complete what the dead one had made durable but not yet shown.
          index.transaction(() => {});
          const sight = sightOf(index);
          expect([first, sights[1]]).toContainEqual(sight);
          outcomes.add(sight.fingerprint);
          expect(index.add(note('a'))).toBe(nextId);
          expect(index.stats().fields).toEqual(sight.kinds);
          await index.verify();
          await index.compact();
        } finally {
          index.close();
        }
        expect(
          readdirSync(dir)
            .map((name) => name.split('.').pop())
            .sort(),
        ).toEqual(['lock', 'manifest', 'seg']);
        return calls;
      }

      const calls = positions(await trial('count', 0), 8);
      for (const call of calls)
        await during(`${action} at call ${call}`, () => trial(action, call));
      expect(outcomes.size).toBe(2);
      report(`reindexing ${where}, ${action}: ${calls.length} calls`);
    });
  }),
);
