import { checkOptions, checkTimeout } from '../checks.js';
import { timeoutError } from '../errors.js';
import { type Clock, writeNode } from '../query/encoder.js';
import type { Node } from '../query/nodes.js';
import { nodeOf, type Query } from '../query/query.js';
import { checkTimeZone, type TimeZone } from '../query/time-zone.js';
import { addEras, knownSpans, type Span } from '../query/zone-spans.js';
import type { AggregateOptions } from '../types.js';
import { Op } from '../wire/protocol.generated.js';
import type { Reply } from '../wire/reply.js';
import { Header, Request } from '../wire/request.js';
import { type Checked, checkSummaries, readResults, writeSummaries } from '../wire/summaries.js';
import type { Handle } from './handle.js';
import { readOptions, type When, type With } from './reads.js';

const OPTIONS = readOptions('timeZone');

/**
 * One call of `aggregate`. If the core meets dates for which it lacks the zone's offsets, they are
 * looked up and it is asked again, so the result always comes from a single request.
 */
export class Aggregation {
  readonly #node: Node;
  readonly #summaries: Checked[];
  readonly #zone: TimeZone | undefined;
  readonly #deadline: number;
  readonly #clock: Clock = { now: 0 };
  #spans: readonly Span[];

  constructor(
    handle: Handle,
    query: Query | string,
    summaries: unknown,
    options: With<AggregateOptions>,
    when: When,
  ) {
    const { timeZone, timeoutMs } = checkOptions(options, OPTIONS[when]);
    this.#deadline = performance.now() + checkTimeout(timeoutMs, handle.timeoutMs);
    this.#zone = timeZone === undefined ? handle.syntax.zone : checkTimeZone(timeZone);
    this.#node = nodeOf(query, { ...handle.syntax, zone: this.#zone });
    this.#summaries = checkSummaries(summaries);
    this.#spans = knownSpans(this.#zone);
  }

  request(): Request {
    const request = writeNode(Request.start(Op.aggregate), this.#node, this.#clock);
    request.fill(Header.timeoutMs, Math.max(0, this.#deadline - performance.now()));
    request.number(this.#spans.length);
    for (const { from, to, offsetMs } of this.#spans)
      request.number(from).number(to).number(offsetMs);
    return writeSummaries(request, this.#summaries);
  }

  /** Gives `undefined` if another request is needed. */
  read<Result>(reply: Reply): Result | undefined {
    const missingEras = reply.numbers();
    if (this.#zone === undefined || missingEras.length === 0)
      return readResults(reply, this.#summaries) as Result;
    this.#spans = addEras(this.#zone, this.#spans, missingEras, () => {
      if (performance.now() > this.#deadline) throw timeoutError();
    });
    return undefined;
  }
}
