// Operations are plain data, which a model, an index or another process can each carry out.

import { META_NAMES, randomChanges, randomEntries } from './corpus.js';
import { Model } from './model.js';
import { toQuery } from './query-trees.js';

/** Mostly a recent id, sometimes an old or an unused one. */
function idFor({ target }, lastId) {
  return target % 2 ? 1 + (target % (lastId + 1)) : Math.max(1, lastId + 2 - (target % 16));
}

function refFor(operation, lastId) {
  return operation.key === undefined ? idFor(operation, lastId) : { key: operation.key };
}

/** The functions that `reindex` may be given, by name. Between them `mark` takes every kind. */
export const MAPS = {
  markWithId: (fields, { id }) => ({ ...fields, mark: id % 7 }),
  markWithLabels: (fields, { labels }) => ({ ...fields, mark: labels.map((l) => `w${l.length}`) }),
  markWithKey: (fields, { key }) => ({ ...fields, mark: key !== undefined }),
  markWithDate: (fields) => ({ ...fields, mark: fields.seen }),
  dropSome: ({ to, user, votes, ...rest }) => rest,
  markWithTwoKinds: (fields, { id }) => ({ ...fields, mark: id % 2 ? 1 : 'ab' }),
};

/** What a transaction's lookups say of the newest old documents and the first new ones. */
function lookUp(tx, lastId) {
  const ids = [-2, -1, 0, 1, 2, 3, 20, 200].map((step) => Math.max(1, lastId + step));
  const documents = ids.map((id) => tx.get(id));
  return {
    documents,
    labels: ids.map((id) => tx.labelsOf(id)),
    ids: documents.map((document) => document?.key && tx.idOf(document.key)),
    byKey: documents.map((document) => document?.key && tx.get({ key: document.key })),
    meta: META_NAMES.map((name) => tx.getMeta(name)),
  };
}

/**
 * Carries out the operation on a Model, an Index, its `promises`, a transaction or a batch.
 * `lastId` is the model's before the operation.
 */
export function perform(writer, operation, lastId) {
  const { seed, ifAbsent, tree } = operation;
  const query = tree && (writer instanceof Model ? tree : toQuery(tree));
  switch (operation.type) {
    case 'add':
      return writer.add(randomEntries(seed, 1)[0], { ifAbsent });
    case 'addAll':
      return writer.addAll(randomEntries(seed, operation.count), { ifAbsent });
    case 'addMismatch':
      // A keyword has its kind even before any document has the field.
      return writer.add({ ...randomEntries(seed, 1)[0], fields: { body: 'the', thread: 7 } });
    case 'update':
      return writer.update(refFor(operation, lastId), {
        fields: operation.names && randomChanges(seed, operation.names),
        addLabels: operation.changes?.add,
        removeLabels: operation.changes?.remove,
      });
    case 'updateMismatch':
      return writer.update(idFor(operation, lastId), {
        fields: { body: 'the', items: [{ price: 1 }, { price: 'high' }] },
        addLabels: ['late'],
      });
    case 'delete':
      return writer.delete(refFor(operation, lastId));
    case 'deleteWhere':
      return writer.deleteWhere(query);
    case 'addLabel':
    case 'removeLabel':
      return writer[operation.type](refFor(operation, lastId), operation.label);
    case 'relabel':
      return writer.relabel(query, operation.changes);
    case 'setMeta':
      return writer.setMeta(operation.name, operation.text);
    case 'transaction':
      return writer.transaction((tx) => {
        const outcomes = operation.writes.flatMap((write) => [
          attempt(tx, write, lastId),
          lookUp(tx, lastId),
        ]);
        if (operation.throws) throw Object.assign(new Error('Given up'), { code: 'GIVEN_UP' });
        return outcomes;
      });
    case 'batch': {
      const queue = (batch) => operation.writes.map((write) => perform(batch, write, lastId));
      return writer instanceof Model ? writer.transaction(queue) : writer.batch(queue);
    }
    case 'reindex':
      return writer.reindex({ keywords: operation.keywords, map: MAPS[operation.map] });
    default:
      throw new Error(`Unknown operation ${operation.type}`);
  }
}

const REFUSALS = ['MISMATCH', 'NOT_FOUND', 'PARSE', 'GIVEN_UP'];

export function asRefusal(error) {
  if (error instanceof TypeError && error.message.includes('go by id')) return { refused: 'BLIND' };
  if (!REFUSALS.includes(error.code)) throw error;
  return { refused: error.code };
}

/** Gives `{ value }`, or `{ refused: code }` for a refusal that the model can foresee. */
export function attempt(writer, operation, lastId) {
  try {
    return { value: perform(writer, operation, lastId) };
  } catch (error) {
    return asRefusal(error);
  }
}
