// Drives the unbundled wrapper through every call, and reads all that crosses to the core and back
// by the protocol's definition. It prints what did not fit, and what was never seen.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { addon } from '../../dist/addon.js';
import { readProtocol } from '../../scripts/protocol-definition.js';

const { types, choices, flags, ops } = readProtocol();
const UNWRITTEN = -0.123_456_789;
const faults = [];
const unused = new Set([
  ...ops.map(({ name }) => name),
  ...[...choices].flatMap(([choice, members]) =>
    [...members.keys()].map((name) => `${choice}.${name}`),
  ),
]);

function check(what, parts, numbers, textLength) {
  let [at, units] = [0, 0];
  const take = (most) => {
    assert.ok(at < numbers.length, 'It ends early');
    const value = numbers[at++];
    if (most !== undefined)
      assert.ok(Number.isInteger(value) && value >= 0 && value <= most, `${value} at ${at}`);
    return value;
  };
  function read(part) {
    if (Array.isArray(part)) for (const each of part) read(each);
    else if (part.optional) take(1) && read(part.optional);
    else if (part.list) for (let left = take(numbers.length); left > 0; left--) read(part.list);
    else if (part === 'number') take();
    else if (part === 'flag') take(1);
    else if (part === 'string') units += take(textLength);
    else if (part === 'anyRequest') read(ops[take(ops.length - 1)].request);
    else if (part === 'anyReply') read(ops[take(ops.length - 1)].reply);
    else if (flags.has(part)) take(2 ** flags.get(part).length - 1);
    else if (types.has(part)) read(types.get(part));
    else {
      const members = [...choices.get(part)];
      const [name, rest] = members[take(members.length - 1)];
      unused.delete(`${part}.${name}`);
      read(rest);
    }
  }
  try {
    read(parts);
    assert.deepEqual([at, units], [numbers.length, textLength]);
  } catch (error) {
    faults.push(`${what}: ${error.message}`);
  }
}

let op;
const submitted = new Map();
const { connect } = addon;
addon.connect = (makeError, listener) => {
  const core = connect(makeError, (ticket, event, numbers, text) => {
    if (event === 0)
      check(
        `The reply to ${submitted.get(ticket).name}`,
        submitted.get(ticket).reply,
        numbers,
        text.length,
      );
    check(
      'An event',
      'Event',
      event === 0 ? [event] : [event, ...numbers],
      event === 0 ? 0 : text.length,
    );
    listener(ticket, event, numbers, text);
  });
  let attached;
  return {
    ...core,
    attach(numbers, text, reply) {
      attached = reply;
      core.attach(numbers, text, reply);
    },
    call() {
      attached.fill(UNWRITTEN);
      const text = core.call();
      check(
        `The reply to ${op.name}`,
        op.reply,
        attached.subarray(0, attached.indexOf(UNWRITTEN)),
        text?.length ?? 0,
      );
      return text;
    },
  };
};

const { Request } = await import('../../dist/wire/request.js');
const { release } = Request.prototype;
Request.prototype.release = function () {
  const [number, , ticket, , ...rest] = this.numbers.subarray(0, this.numberCount);
  op = ops[number];
  submitted.set(ticket, op);
  unused.delete(op.name);
  check(op.name, op.request, rest, this.textLength);
  release.call(this);
};

const { Index } = await import('../../dist/store/index.js');
const { Query } = await import('../../dist/query/query.js');

const dir = join(process.argv[2], 'index');
const index = Index.open(dir, {
  keywords: ['tag'],
  defaultFields: ['body'],
  store: true,
  foldAccents: true,
});
const fields = {
  body: 'red kite',
  to: ['a', 'b'],
  size: 1,
  date: new Date(0),
  tag: 'x',
  user: { seen: [true, null, undefined] },
};
index.addAll([{ fields }, { fields, key: ['a', 1], labels: ['new'] }, { fields, key: ['a', 2] }]);
const typed = Query.parse('red OR size:>0 -~old to:* (* OR body:(++) OR …)', {
  defaultFields: ['body'],
});
const query = typed.or(
  Query.range('size', { from: 1 }),
  Query.key('a', { from: 0, to: 9 }),
  Query.id(1, 9),
  Query.or(),
);
const units = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'];
const summaries = {
  ...Object.fromEntries(units.map((every) => [every, { histogram: 'date', every }])),
  tags: { top: 'tag', each: { sizes: { histogram: 'size', every: 2 }, n: { distinct: 'to' } } },
  size: { stats: 'size' },
  median: { percentiles: 'date', at: [50] },
};
for (const reader of [index, index.promises]) {
  await reader.search(query, { limit: 2 });
  await reader.count(query, { distinct: 'tag' });
  await reader.labelCounts();
  const options = { limit: 1, orderBy: 'date', snippet: 'body' };
  await reader.page('red', { ...options, cursor: (await reader.page('red', options)).next });
  await reader.page('red', { collapse: 'tag' });
  await reader.page('red', {
    orderBy: [
      ['tag', 'asc'],
      ['size', 'desc'],
    ],
    offset: 1,
    select: ['size'],
    snippet: ['body', 'to'],
  });
  await reader.labelCounts(query, { prefix: 'n', timeoutMs: 60_000 });
  await reader.aggregate(query, summaries, { timeZone: 'Europe/Oslo' });
  await reader.explain('size:large sise:1');
  await reader.update(
    { key: ['a', 2] },
    { fields: { to: null }, addLabels: ['u'], removeLabels: ['v'] },
  );
  await reader.relabel('red', { add: ['x'], remove: ['y'] });
  await reader.addLabel(1, 'z');
  await reader.setMeta('name', 'text');
  await reader.delete(9);
  await reader.deleteWhere('absent');
}
const lookUp = (reader) => [
  reader.get(2),
  reader.get(9),
  reader.get({ key: ['a', 1] }, { select: ['body'] }),
  reader.labelsOf(2),
  reader.idOf('a'),
  reader.getMeta('name'),
];
index.snapshot(() => lookUp(index));
index.transaction(lookUp);
assert.throws(() => index.transaction(() => assert.fail()));
await assert.rejects(index.promises.addLabel(9, 'x'));
await assert.rejects(index.promises.addAll([{ fields }, { fields: { size: 'large' } }]));
await index.promises.batch((batch) => {
  batch.add({ fields });
  batch.setMeta('name', 'other');
  batch.delete({ key: 'absent' });
});
index.reindex({ keywords: ['tag'], foldAccents: false });
index.reindex({ map: (old) => old });
await assert.rejects(index.changed(index.version, { signal: AbortSignal.timeout(1) }));
await index.changed(0);
assert.equal([...index.scan({ prefix: 'a', from: 0, to: 9, limit: 5 })].length, 2);
index.highlight('red', 'body', 'red');
index.analyze('a b');
index.stats();
await index.compact({ onProgress() {} });
await index.verify();
await index.backup(`${dir}.copy`);
index.close();
Index.exists(dir);
Index.destroy(dir);

console.log(JSON.stringify({ faults, unused: [...unused] }));
