// The summaries that java/Summaries.java counts on doc values.
import { peerToken } from '../../corpus/corpus.js';
import type { Tickets } from '../../corpus/tickets.js';
import type { Timed } from '../../timing.js';
import { ask, fileOf } from '../lucene.js';

export async function timeLuceneSummaries(
  dir: string,
  { all, peerBody }: Tickets,
  classes: { job: string; words: string[] }[],
  seconds: number,
): Promise<Timed<unknown>[]> {
  const tickets = await fileOf(
    all,
    ({ fields }, at) => `${fields.sender}\0${fields.date.getTime()}\0${peerBody(at)}`,
  );
  await ask('load tickets', dir, tickets);
  const lines = await fileOf(classes, ({ job, words }) =>
    [job, ...words.map(peerToken)].join('\t'),
  );
  return ask('time summaries', dir, lines, seconds);
}
