import { type QueryClass, typed } from '../corpus/queries.js';
import { Index } from '../rockchuck.js';
import { sum, type Timed, timeEach } from '../timing.js';
import { type Engine, timeLoad } from './engine.js';

export function timeClasses(index: Index, classes: QueryClass[], seconds: number): Timed[] {
  const count = (query: string): number => index.count(query);
  const newest = (query: string): number => sum(index.search(query, { limit: 10 }));
  return classes.map((each) => timeEach(typed(each), seconds, each.count ? count : newest));
}

export const rockchuck: Engine = {
  name: 'Rockchuck',

  async load(dir, { entries }, options) {
    return timeLoad(entries, options, () =>
      Index.open(dir, { store: options.store, durability: 'relaxed' }),
    );
  },

  async compact(dir) {
    using index = Index.open(dir);
    await index.compact();
  },

  async delete(dir, _corpus, ids) {
    using index = Index.open(dir);
    index.transaction((tx) => {
      for (const id of ids) tx.delete(id);
    });
  },

  async time(dir, classes, seconds) {
    using index = Index.open(dir);
    return timeClasses(index, classes, seconds);
  },
};
