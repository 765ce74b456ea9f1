// Building an index again, in steps, so that the caller's functions can run between them.

import { checkFunction, checkOptions } from '../checks.js';
import { about } from '../errors.js';
import type { Page, ReindexOptions } from '../types.js';
import { writeOptionalFlag, writeOptionalNames } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';
import { writeFields } from '../wire/values.js';
import type { Handle } from './handle.js';
import { pageRequest } from './pages.js';
import { fetchState } from './reads.js';

const OPTIONS = ['keywords', 'foldAccents', 'map', 'onProgress'] as const;
const INSIDE_REINDEX = 'The functions given to reindex must not write to the index';
const STORED_STEP = 8192;
const MAPPED_STEP = 256;

/** Gives the number of documents that each step has added. */
function* addStored(handle: Handle): Generator<number> {
  for (let added = STORED_STEP; added > 0; ) {
    added = handle.call(Request.start(Op.reindexStored).number(STORED_STEP)).number();
    if (added > 0) yield added;
  }
}

function* addMapped<F>(
  handle: Handle,
  map: NonNullable<ReindexOptions<F>['map']>,
): Generator<number> {
  let cursor: string | undefined;
  do {
    const options = { order: 'oldest', limit: MAPPED_STEP, cursor, timeoutMs: Infinity } as const;
    const { request: asked, read } = pageRequest(handle, '*', options, 'now');
    const { hits, next }: Page<F> = read(handle.call(asked));
    const request = Request.start(Op.reindexMapped).number(hits.length);
    for (const hit of hits) {
      const { id } = hit;
      const fields = map(hit.fields, hit);
      try {
        writeFields(request.number(id), fields);
      } catch (error) {
        throw about(`What map gave for document ${id}`, error);
      }
    }
    handle.call(request);
    if (hits.length > 0) yield hits.length;
    cursor = next;
  } while (cursor !== undefined);
}

export function runReindex<F>(handle: Handle, options: ReindexOptions<F> | undefined): void {
  const { keywords, foldAccents, map, onProgress } = checkOptions(options, OPTIONS);
  if (map !== undefined) checkFunction(map, 'map');
  if (onProgress !== undefined) checkFunction(onProgress, 'onProgress');
  const start = writeOptionalNames(Request.start(Op.beginReindex), keywords, 'keywords');
  writeOptionalFlag(start, foldAccents, 'foldAccents');
  handle.inTransaction(INSIDE_REINDEX, () => {
    const total = fetchState(handle).size;
    handle.call(start);
    let done = 0;
    onProgress?.({ done, total });
    for (const added of map ? addMapped(handle, map) : addStored(handle)) {
      done += added;
      onProgress?.({ done, total });
    }
  });
}
