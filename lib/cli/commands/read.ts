// search, show, count, watch and export: the commands that only read.
import type { Document, Index, Query } from '../../index.js';
import { HitPrinter, wholeDocument } from '../hits.js';
import type { QueryOptions } from '../query.js';
import { fieldOf, open, parse, reportNoMatch } from '../reading.js';
import { EXIT, isTerminal, print, printAll, tell, toJson } from '../terminal.js';

interface HitOptions extends QueryOptions {
  show?: string[];
  json?: boolean;
  limit?: number;
}

export interface SearchOptions extends HitOptions {
  limit: number;
  all?: boolean;
  oldest?: boolean;
  orderBy?: string[];
  collapse?: string;
}

export interface WatchOptions extends HitOptions {
  after?: number;
}

const PAGE_SIZE = 500;

/** Without a direction, a field goes the way of the ids: highest first, unless `oldest`. */
function sortingOf(index: Index, { orderBy, oldest }: SearchOptions) {
  return orderBy?.map((typed): [string, 'asc' | 'desc'] => {
    const [, name = typed, direction] = /^(.+):(asc|desc)$/i.exec(typed) ?? [];
    const rises = direction ? direction.toLowerCase() === 'asc' : oldest;
    return [fieldOf(index, name), rises ? 'asc' : 'desc'];
  });
}

function formatter(
  index: Index,
  query: Query,
  { json, show }: HitOptions,
): (document: Document) => string {
  if (json) return toJson;
  const printer = new HitPrinter(index, query, show);
  return (document) => printer.format(document);
}

export function search(directory: string, text: string, options: SearchOptions): void {
  const index = open(directory, options);
  const query = parse(index, text, options);
  const format = formatter(index, query, options);
  const { collapse } = options;
  const orderBy = sortingOf(index, options);
  const order = options.oldest ? 'oldest' : 'newest';
  const wanted = options.all ? Infinity : options.limit;
  let found = 0;
  let cursor: string | undefined;
  do {
    const page = index.page(query, {
      limit: Math.min(PAGE_SIZE, wanted - found),
      cursor,
      order,
      orderBy,
      collapse,
    });
    printAll(page.hits.map(format));
    found += page.hits.length;
    cursor = page.next;
  } while (cursor !== undefined && found < wanted);
  if (found === 0) reportNoMatch(index, text);
  else if (cursor !== undefined && !options.json)
    tell('there are more matches; see --limit and --all');
}

export function show(directory: string, ids: number[], { json }: { json?: boolean }): void {
  const index = open(directory);
  let gap = '';
  for (const id of ids) {
    const document = index.get(id);
    if (document) {
      print(json ? toJson(document) : gap + wholeDocument(document));
      gap = '\n';
    } else {
      tell(`there is no document ${id}`);
      process.exitCode = EXIT.noMatch;
    }
  }
}

export function count(
  directory: string,
  text: string,
  options: QueryOptions & { distinct?: string },
): void {
  const index = open(directory);
  print(`${index.count(parse(index, text, options), { distinct: options.distinct })}`);
}

export async function watch(directory: string, text: string, options: WatchOptions): Promise<void> {
  const index = open(directory);
  const query = parse(index, text, options);
  const format = formatter(index, query, options);
  let left = options.limit ?? Infinity;
  for await (const id of index.watch(query, { after: options.after })) {
    const document = index.get(id);
    if (!document) continue; // Deleted since it matched.
    print(format(document));
    if (--left === 0) break;
  }
}

/** One state of the index, oldest first. The first line also carries what JSON cannot say: the fields' kinds. */
export async function exportDocuments(
  directory: string,
  text: string,
  options: QueryOptions,
): Promise<void> {
  const { withProgress } = await import('../progress.js');
  const index = open(directory);
  const query = parse(index, text, options);
  await withProgress('Exporting', (advance) =>
    index.snapshot(() => {
      const { fields, store, foldAccents } = index.stats();
      if (!store)
        tell('this index does not store text, so the export has none and cannot rebuild it');
      const total = index.count(query);
      const showsProgress = !isTerminal(1);
      function* lines(): Generator<string> {
        let done = 0;
        for (const id of index.iterate(query, { order: 'oldest' })) {
          const document = index.get(id) as Document;
          yield toJson(
            done++ === 0 ? { ...document, schema: { fields, store, foldAccents } } : document,
          );
          if (showsProgress && done % 1000 === 0) advance(done, total);
        }
      }
      printAll(lines());
    }),
  );
}
