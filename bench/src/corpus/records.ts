// The short documents as an application would keep them: with a tenant, a key, a date and an unread flag.
import { Random } from '../random.js';
import type { Labelled } from './corpus.js';

export interface MailRecord {
  key: [tenant: string, serial: number];
  fields: { body: string; date: Date };
  /** A folder, and perhaps `unread`. */
  labels: string[];
}

export const TENANTS = Array.from({ length: 20 }, (_, i) => `tenant${i}`);
const START = Date.UTC(2020, 0);
const SPAN = Date.UTC(2024, 0) - START;
const UNREAD_SHARE = 0.3;
/** The share of records that arrive late, with any earlier date. */
const BACKFILLED_SHARE = 0.05;

export function recordsOf(entries: Labelled[]): MailRecord[] {
  const random = new Random(3);
  return entries.map(({ fields, labels }, i) => {
    const elapsed = (i / entries.length) * (random.next() < BACKFILLED_SHARE ? random.next() : 1);
    return {
      key: [random.pick(TENANTS), i],
      fields: { body: fields.body, date: new Date(START + Math.floor(elapsed * SPAN)) },
      labels: random.next() < UNREAD_SHARE ? [...labels, 'unread'] : labels,
    };
  });
}
