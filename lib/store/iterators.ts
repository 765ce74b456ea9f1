// Lazy reads, in growing batches, that hold nothing in the core between steps. Once this thread has
// written, the rest of a batch is checked item by item, so the caller never gets what it deleted.

import type { Node } from '../query/nodes.js';
import type { KeyedId } from '../types.js';
import {
  type KeyParts,
  type KeyRange,
  readKey,
  writeKeyRange,
  writeOptionalKey,
} from '../wire/keys.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Header, Request } from '../wire/request.js';
import { type Handle, localChanges } from './handle.js';
import { fetchId, fetchLabels, fetchState, idsRequest } from './reads.js';

const FIRST_BATCH = 32;
const LARGEST_BATCH = 4096;

function grown(batchSize: number): number {
  return Math.min(batchSize * 4, LARGEST_BATCH);
}

/** The matches with ids above `after`, up to and including `lastId`. */
export function* iterateIds(
  handle: Handle,
  node: Node,
  oldestFirst: boolean,
  after: number,
  lastId: number,
  timeoutMs = Infinity,
): Generator<number, void, undefined> {
  const clock = { now: 0 };
  let low = after;
  let high = lastId + 1;
  for (let size = FIRST_BATCH; ; size = grown(size)) {
    const changes = localChanges;
    const request = idsRequest(node, size, oldestFirst, low, high, clock);
    const ids = handle.call(request.fill(Header.timeoutMs, timeoutMs)).numbers();
    for (const id of ids) {
      if (changes === localChanges || fetchLabels(handle, id)) yield id;
    }
    if (ids.length < size) return;
    if (oldestFirst) low = ids[size - 1] as number;
    else high = ids[size - 1] as number;
  }
}

function readKeyedId(reply: Reply): KeyedId {
  return { key: readKey(reply), id: reply.number() };
}

export function* iterateKeys(
  handle: Handle,
  range: KeyRange,
  reverse: boolean,
  limit: number,
  timeoutMs: number,
): Generator<KeyedId, void, undefined> {
  let left = limit;
  let resumeAfter: KeyParts | undefined;
  // A caller that gives a limit means to read that far.
  for (let size = limit < Infinity ? LARGEST_BATCH : FIRST_BATCH; left > 0; size = grown(size)) {
    const changes = localChanges;
    const wanted = Math.min(size, left);
    const request = writeKeyRange(Request.start(Op.scan), range).flag(reverse).number(wanted);
    request.fill(Header.timeoutMs, timeoutMs);
    const batch = handle.call(writeOptionalKey(request, resumeAfter)).list(readKeyedId);
    resumeAfter = batch[wanted - 1]?.key.slice(); // the caller may change the array that it gets
    for (const item of batch) {
      if (changes !== localChanges) item.id = fetchId(handle, item.key) ?? 0;
      if (item.id === 0) continue;
      left--;
      yield item;
    }
    if (resumeAfter === undefined) return;
  }
}

export async function waitForChange(handle: Handle, version: number, signal?: AbortSignal) {
  const request = Request.start(Op.changed).number(version);
  return (await handle.submitTask(request, { signal })).number();
}

export function watchIds(handle: Handle, node: Node, after: number, signal?: AbortSignal) {
  const stopped = new AbortController();
  const stop = () => stopped.abort();

  async function* follow(): AsyncGenerator<number, void, undefined> {
    if (signal?.aborted) return;
    signal?.addEventListener('abort', stop);
    try {
      for (let seen = after; ; ) {
        const { version, lastId } = fetchState(handle);
        for (const id of lastId > seen ? iterateIds(handle, node, true, seen, lastId) : []) {
          yield id;
          if (stopped.signal.aborted) return;
        }
        seen = Math.max(seen, lastId);
        await waitForChange(handle, version, stopped.signal);
      }
    } catch (error) {
      if (!stopped.signal.aborted && !handle.isClosed) throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  const ids = follow();
  const finish = ids.return.bind(ids);
  // A generator queues `return` behind a pending `next`, which might wait for ever.
  ids.return = (value) => {
    stop();
    return finish(value);
  };
  return ids;
}
