// An Actor's tasks for writing numbered documents, one durable commit each.

import { Index } from 'rockchuck';

let index;

export function open(dir) {
  index = Index.open(dir);
}

export async function count(writer, documents) {
  for (let serial = 0; serial < documents; serial++) {
    const entry = { fields: { writer, serial } };
    const id = writer % 2 ? index.add(entry) : await index.promises.add(entry);
    const { fields } = index.get(id);
    if (fields.writer !== writer || fields.serial !== serial) throw new Error(`${id} is another's`);
  }
}
