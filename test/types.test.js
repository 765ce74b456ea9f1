// What the compiler must accept, infer and refuse. A `@ts-expect-error` that is not met fails too.

import { test } from 'vitest';
import { compile, scratchProject } from './support/typescript.js';

const PRELUDE = `
  import { Index, Query } from 'rockchuck';

  type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
  /** \`typeOf(value).is<T>(true)\` compiles only if the value has just that type. */
  declare function typeOf<A>(value: A): { is<B>(same: Same<A, B>): void };

  interface Customer { name: string; age?: number }
  interface Ticket {
    title: string;
    status: 'open' | 'closed';
    urgent: boolean;
    opened: Date;
    hours?: number;
    tags: string[];
    customer: Customer;
    items?: { price: number }[];
  }
  declare const ticket: Ticket;
  const tickets = Index.open<Ticket>('tickets', { keywords: ['status', 'customer.name'] });`;

const expectToCompile = (source) => compile(scratchProject(), PRELUDE + source);

test('an interface types the entries', () => {
  expectToCompile(`
    tickets.add({ key: 't1', fields: ticket });
    tickets.update({ key: 't1' }, { fields: { status: 'closed', hours: null } });
    tickets.transaction((tx) => tx.update(tx.add({ fields: ticket }), { addLabels: ['new'] }));
    await tickets.promises.batch((batch) => batch.addAll([{ fields: ticket }]));
    Index.temporary<Ticket>().add({ fields: ticket });

    // @ts-expect-error: fields are missing
    tickets.add({ fields: { title: 'Printer' } });
    // @ts-expect-error: no such status
    tickets.addAll([{ fields: { ...ticket, status: 'lost' } }]);
    // @ts-expect-error: no such field
    tickets.update(1, { fields: { titel: 'Printer' } });
    // @ts-expect-error: another kind
    tickets.transaction((tx) => tx.update(1, { fields: { urgent: 'yes' } }));
    // @ts-expect-error: another kind
    await tickets.promises.add({ fields: { ...ticket, opened: 'today' } });
    // @ts-expect-error: another kind
    await tickets.promises.batch((batch) => batch.add({ fields: { ...ticket, hours: '1' } }));
    // @ts-expect-error: a key goes in an object
    tickets.delete('t1');`);
});

test('an interface types the hits', () => {
  expectToCompile(`
    typeOf(tickets.get({ key: 't1' })?.fields).is<Ticket | undefined>(true);
    typeOf(tickets.page('printer').hits[0].fields.customer).is<Customer>(true);
    typeOf((await tickets.promises.page(Query.id(1, 2))).hits[0].fields.opened).is<Date>(true);
    tickets.reindex({ map: (fields) => ({ ...fields, title: fields.title.trim() }) });

    const [hit] = tickets.page('printer', { select: ['title'], snippet: ['title'] }).hits;
    typeOf(hit.fields.title).is<string>(true);
    hit.snippets?.title?.text.trim();
    // @ts-expect-error: it was not selected
    hit.fields.opened.getTime();
    // @ts-expect-error: it was not selected
    tickets.get(1, { select: ['title'] })?.fields.opened.getTime();`);
});

test('an interface types the names of fields', () => {
  expectToCompile(`
    tickets.page('*', { orderBy: [['customer.name', 'asc'], ['items.price', 'desc']] });
    tickets.page('*', { orderBy: 'opened', collapse: 'status', snippet: 'title' });

    // @ts-expect-error
    Index.open<Ticket>('tickets', { keywords: ['staus'] });
    // @ts-expect-error
    tickets.page('*', { orderBy: [['customer.nmae', 'asc']] });
    // @ts-expect-error
    tickets.page('*', { orderBy: [['title', 'up']] });
    // @ts-expect-error
    tickets.page('*', { select: ['titel'] });
    // @ts-expect-error
    tickets.page('*', { collapse: 'staus' });
    // @ts-expect-error
    tickets.count('*', { distinct: 'staus' });
    // @ts-expect-error
    tickets.aggregate('*', { statuses: { top: 'staus' } });
    // @ts-expect-error
    tickets.aggregate('*', { tags: { top: 'tags', each: { time: { stats: 'huors' } } } });`);
});

test("the type of aggregate's result follows from the request", () => {
  expectToCompile(`
    const result = tickets.aggregate('*', {
      statuses: { top: 'status', limit: 2, each: { customers: { distinct: 'customer.name' } } },
      tags: { top: 'tags' },
      months: { histogram: 'opened', every: 'month', each: { urgency: { top: 'urgent' } } },
      prices: { histogram: 'items.price', every: 10 },
      hours: { stats: 'hours' },
      age: { stats: 'opened' },
      slow: { percentiles: 'hours', at: [50, 95] },
    });
    typeOf(result.statuses[0].value).is<'open' | 'closed'>(true);
    typeOf(result.statuses[0].customers).is<number>(true);
    typeOf(result.tags[0]).is<{ value: string; count: number }>(true);
    typeOf(result.months[0].from).is<Date>(true);
    typeOf(result.months[0].urgency[0].value).is<boolean>(true);
    typeOf(result.prices[0].from).is<number>(true);
    typeOf(result.hours.sum).is<number>(true);
    typeOf(result.hours.mean).is<number | undefined>(true);
    typeOf(result.age.min).is<Date | undefined>(true);
    typeOf(result.slow[1]).is<number | undefined>(true);
    typeOf(await tickets.promises.aggregate('*', { n: { distinct: 'tags' } })).is<{ n: number }>(true);

    // @ts-expect-error: it was not asked for
    result.routes;
    // @ts-expect-error: it is nested elsewhere
    result.tags[0].customers;
    // @ts-expect-error: no such unit
    tickets.aggregate('*', { buckets: { histogram: 'opened', every: 'fortnight' } });`);
});

test('an index without a type takes any field', () => {
  expectToCompile(`
    const index = Index.open('logs');
    index.add({ fields: { ok: true, user: { roles: ['a'] }, tries: [1, null] } });
    Index.open('mail', { keywords: ['thread'] }).add({ fields: { body: 'Not a keyword' } });
    Index.temporary({ defaultFields: ['title'] }).add({ fields: { body: 'Not a default' } });
    index.page('*', { orderBy: [['user.roles', 'asc']], select: ['ok'] });
    const { days, users } = index.aggregate('*', {
      days: { histogram: 'date', every: 'day' },
      users: { distinct: 'user.name' },
    });
    typeOf(days[0].from).is<Date>(true);
    typeOf(users).is<number>(true);

    // @ts-expect-error: not a value
    index.add({ fields: { size: 1n } });
    // @ts-expect-error: it may be of any kind
    index.get(1)?.fields.title.trim();`);
});
