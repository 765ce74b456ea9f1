// A time zone's offsets as the core needs them for a histogram: in spans of time. They are found
// era by era, only where the core has met a date, since Intl can only be asked about an instant.

import { limits } from '../addon.js';
import { DAY_MS, type TimeZone } from './time-zone.js';

export interface Span {
  from: number;
  to: number;
  offsetMs: number;
}

/** No zone has changed its clocks and changed them back within this time. */
const STEP_MS = 3 * DAY_MS;
const MOST_SPANS_KEPT = 1000;
/** Past the first and the last Date. */
const ALL_TIME: Span[] = [{ from: -9e15, to: 9e15, offsetMs: 0 }];

const known = new WeakMap<TimeZone, Span[]>();

function* spansOfEra(zone: TimeZone, era: number): Generator<Span> {
  const end = (era + 1) * limits.eraMs;
  for (let from = era * limits.eraMs; from < end; ) {
    const offsetMs = zone.offsetAt(from);
    let same = from;
    let to = from;
    do {
      same = to;
      to = Math.min(to + STEP_MS, end);
    } while (to > same && zone.offsetAt(to) === offsetMs);
    while (to - same > 1) {
      const middle = same + Math.floor((to - same) / 2);
      if (zone.offsetAt(middle) === offsetMs) same = middle;
      else to = middle;
    }
    yield { from, to, offsetMs };
    from = to;
  }
}

/** What earlier calls have found out. */
export function knownSpans(zone: TimeZone | undefined): readonly Span[] {
  return zone === undefined ? ALL_TIME : (known.get(zone) ?? []);
}

/** Gives the spans in order, with those that touch and agree joined. */
export function addEras(
  zone: TimeZone,
  spans: readonly Span[],
  eras: number[],
  beforeEach: () => void,
): Span[] {
  const all = [...spans];
  for (const era of eras) {
    beforeEach();
    all.push(...spansOfEra(zone, era));
  }
  const joined: Span[] = [];
  for (const span of all.sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last?.to === span.from && last.offsetMs === span.offsetMs) last.to = span.to;
    else joined.push({ ...span });
  }
  if (joined.length <= MOST_SPANS_KEPT) known.set(zone, joined);
  return joined;
}
