// Writes that every release takes: bulk commits, small ones, replacements, labels and deletions.

function entry(n) {
  return {
    key: n % 3 ? undefined : ['tenant', n % 5000],
    fields: {
      body: `the w${n % 7} w${n % 311} ${'again '.repeat(n % 4)}u${n}`,
      to: n % 5 ? undefined : ['a b', `c${n % 9}`],
      tags: n % 2 ? [`t${n % 3}`, `t${n % 11}`] : undefined,
      [`n${n % 40}`]: n / 8,
      date: new Date(n * 3_600_000),
    },
    labels: n % 4 ? ['inbox'] : undefined,
  };
}

export function writeHistory(writer) {
  let next = 0;
  for (const count of [12_000, 500, 9000, 300, 1, 40]) {
    const ids = writer.addAll(Array.from({ length: count }, () => entry(next++)));
    for (let id = count; id < ids.at(-1); id += 397) {
      if (!writer.get(id)) continue;
      if (id % 2) writer.delete(id);
      else writer.addLabel(id, `seen ${count}`);
    }
    writer.setMeta('offset', String(next));
  }
}
