import { KEYWORDS, type TicketFields, type Tickets } from '../../corpus/tickets.js';
import { Index, Query } from '../../rockchuck.js';
import { BULK_BATCH, type Load, timeLoad } from '../engine.js';
import { type Count, type Desk, NESTED_TOP, PAGE, PERCENTS, TOP } from './desk.js';

export const openTickets = (dir: string): Index<TicketFields> =>
  Index.open<TicketFields>(dir, { keywords: KEYWORDS, durability: 'relaxed' });

export const loadTickets = (dir: string, { all }: Tickets): Load =>
  timeLoad(all, { store: true, batch: BULK_BATCH }, () => openTickets(dir));

const countsOf = (top: { value: unknown; count: number }[]): Count<string>[] =>
  top.map(({ value, count }) => [value as string, count]);

/** Compacts the tickets in `dir`. */
export async function rockchuckDesk(dir: string): Promise<Desk> {
  const index = openTickets(dir);
  await index.compact();
  return {
    top: (word) => countsOf(index.aggregate(word, { it: { top: 'sender', limit: TOP } }).it),
    months: (word) =>
      index
        .aggregate(word, { it: { histogram: 'date', every: 'month' } })
        .it.map(({ from, count }) => [+from, count]),
    nested: (word) =>
      index
        .aggregate(word, {
          it: {
            histogram: 'date',
            every: 'month',
            each: { statuses: { top: 'status', limit: NESTED_TOP } },
          },
        })
        .it.map(({ from, count, statuses }) => [+from, count, countsOf(statuses)]),
    percentiles: (word) => index.aggregate(word, { it: { percentiles: 'size', at: PERCENTS } }).it,
    pager: (orderBy) => (tenant) =>
      index.page(Query.key([tenant]), { limit: PAGE, orderBy }).hits.map(({ id }) => id),
    updater:
      () =>
      ({ key, status }) =>
        index.update({ key }, { fields: { status } }),
    statuses: () => countsOf(index.aggregate('*', { it: { top: 'status' } }).it),
    [Symbol.dispose]: () => index.close(),
  };
}
