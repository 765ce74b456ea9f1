// label and delete. They choose documents by id, or by a query that is parsed strictly and may name
// only fields that the index has.
import { type Document, Index, Query, type Transaction } from '../../index.js';
import { meaningOf } from '../field-meaning.js';
import { HitPrinter } from '../hits.js';
import { parseQuery, type QueryOptions } from '../query.js';
import {
  confirm,
  counted,
  EXIT,
  printAll,
  promptDescriptor,
  report,
  tell,
  write,
} from '../terminal.js';
import { unusedLabels } from '../unused-labels.js';

export interface ChangeOptions extends QueryOptions {
  id?: number[];
  dryRun?: boolean;
  json?: boolean;
}

export interface LabelOptions extends ChangeOptions {
  add?: string[];
  remove?: string[];
}

type Choice = Query | number[];

const SAMPLE_SIZE = 5;
/** Below any time that is written as a number, as 20240305 or 1709596800 is. */
const LEAST_TIME = 1e7;
const ROLLBACK = Symbol('rollback');

/** A field of epoch numbers would take `time:>2025` to mean nearly every document. */
function refuseYearsForEpochs(index: Index, query: Query): void {
  query.mapTerms(({ field, text }) => {
    if (field === undefined || !/^[<>=.]*(?:19|20)\d\d\b/.test(text)) return undefined;
    if (meaningOf(field) !== 'time' || index.stats().fields[field] !== 'number') return undefined;
    if (index.count(Query.range(field, { from: LEAST_TIME })) === 0) return undefined;
    throw new TypeError(
      `${field} holds times as plain numbers in this index, so ${text} is not read as a date; compare it with such a number, or import into a new index with --dates ${field}`,
    );
  });
}

/**
 * A negated label that no document has spares nothing. That is taken for a mistake if the label
 * exists in another letter case, or if nothing would be left.
 */
function checkSparingLabels(index: Index, text: string, query: Query): void {
  for (const { message, isNegated, isMiscased } of unusedLabels(index, text)) {
    const doomed = isNegated ? index.count(query) : 0;
    if (doomed > 0 && isMiscased) throw new TypeError(`${message}; nothing was deleted`);
    if (doomed > 0 && doomed === index.size)
      throw new TypeError(`${message}, so every document would be deleted; use '*' to mean that`);
    if (doomed > 0 || isMiscased) tell(`warning: ${message}`);
  }
}

/** Undefined, with a message, if an id is no document's. */
function choose(
  index: Index,
  text: string | undefined,
  options: ChangeOptions,
): Choice | undefined {
  if ((text === undefined) === (options.id === undefined))
    throw new TypeError('give either a query or --id');
  if (text === undefined) {
    const ids = [...new Set(options.id)];
    const missing = ids.filter((id) => !index.get(id));
    if (missing.length === 0) return ids;
    tell(`there is no document ${missing.join(', ')}; nothing was changed`);
    process.exitCode = EXIT.noMatch;
    return undefined;
  }
  if (text.trim() === '') throw new TypeError("the query is empty; use '*' to mean every document");
  if (/^\s*\d+(?:[\s,]+\d+)*\s*$/.test(text)) {
    const ids = text.trim().replace(/[\s,]+/g, ',');
    throw new TypeError(
      `a number may be an id or a word; give --id ${ids} for the id, or quote it as '"${text.trim()}"' for the word`,
    );
  }
  const query = parseQuery(index, text, { ...options, strict: true });
  refuseYearsForEpochs(index, query);
  return query;
}

async function withChoice(
  directory: string,
  text: string | undefined,
  options: ChangeOptions,
  change: (index: Index, choice: Choice) => void | Promise<void>,
): Promise<void> {
  const index = Index.open(directory, { mustExist: true });
  try {
    const choice = choose(index, text, options);
    if (choice) await change(index, choice);
  } finally {
    index.close();
  }
}

/** Makes the change and takes it back, so that the count and any refusal are those of the real one. */
function rehearse(index: Index, change: (tx: Transaction) => number): number {
  let count = 0;
  try {
    index.transaction((tx) => {
      count = change(tx);
      throw ROLLBACK;
    });
  } catch (error) {
    if (error !== ROLLBACK) throw error;
  }
  return count;
}

/** The newest few of the chosen documents, as `search` prints them. */
function sample(index: Index, choice: Choice): string[] {
  const isListed = Array.isArray(choice);
  const printer = new HitPrinter(index, isListed ? Query.all() : choice, undefined);
  const ids = isListed
    ? choice.slice(0, SAMPLE_SIZE)
    : index.search(choice, { limit: SAMPLE_SIZE });
  return ids
    .flatMap((id) => index.get(id) ?? [])
    .map((document: Document) => printer.format(document));
}

export function label(directory: string, text: string | undefined, options: LabelOptions) {
  const { add = [], remove = [], dryRun, json } = options;
  if (add.length + remove.length === 0)
    throw new TypeError('say what to change with --add LABEL or --remove LABEL');
  const both = add.find((name) => remove.includes(name));
  if (both !== undefined) throw new TypeError(`the label "${both}" is both added and removed`);

  return withChoice(directory, text, options, (index, choice) => {
    for (const { message, isMiscased } of unusedLabels(index, text ?? ''))
      if (isMiscased) tell(`warning: ${message}`);
    const relabel = (tx: Transaction): number => {
      if (!Array.isArray(choice)) return tx.relabel(choice, { add, remove });
      return choice.filter((id) => {
        const labels = index.labelsOf(id);
        for (const name of add) tx.addLabel(id, name);
        for (const name of remove) tx.removeLabel(id, name);
        return (
          add.some((name) => !labels.includes(name)) || remove.some((name) => labels.includes(name))
        );
      }).length;
    };
    const changed = dryRun ? rehearse(index, relabel) : index.transaction(relabel);
    if (dryRun && !json) printAll(sample(index, choice));
    const words = `${dryRun ? 'Would change' : 'Changed'} the labels of ${counted(changed, 'document')}.`;
    report(json, { changed, dryRun }, words);
  });
}

function deleting(choice: Choice): (tx: Transaction) => number {
  return (tx) =>
    Array.isArray(choice) ? choice.filter((id) => tx.delete(id)).length : tx.deleteWhere(choice);
}

/** The ids that the user agrees to delete: a document that matches only later is not among them. */
async function agreedIds(
  index: Index,
  choice: Choice,
  descriptor: 1 | 2,
): Promise<number[] | undefined> {
  rehearse(index, deleting(choice));
  const ids = Array.isArray(choice) ? choice : index.search(choice);
  if (ids.length === 0) return ids;
  for (const hit of sample(index, choice)) write(descriptor, `${hit}\n`);
  return (await confirm(descriptor, `Delete ${counted(ids.length, 'document')}?`))
    ? ids
    : undefined;
}

export function deleteDocuments(
  directory: string,
  text: string | undefined,
  options: ChangeOptions & { yes?: boolean },
): Promise<void> {
  const { dryRun, json, yes } = options;
  return withChoice(directory, text, options, async (index, choice) => {
    if (text !== undefined) checkSparingLabels(index, text, choice as Query);
    if (dryRun) {
      const deleted = rehearse(index, deleting(choice));
      if (!json) printAll(sample(index, choice));
      return report(json, { deleted, dryRun }, `Would delete ${counted(deleted, 'document')}.`);
    }
    const descriptor = yes ? undefined : promptDescriptor();
    const agreed = descriptor ? await agreedIds(index, choice, descriptor) : choice;
    if (!agreed) process.exitCode = EXIT.noMatch;
    const deleted = agreed ? index.transaction(deleting(agreed)) : 0;
    report(json, { deleted }, `Deleted ${counted(deleted, 'document')}.`);
  });
}
