// The short documents as a help desk's tickets, with fields to count and to sort by.
import { Random } from '../random.js';
import { type Labelled, peerTexts } from './corpus.js';
import { type MailRecord, recordsOf } from './records.js';

export interface TicketFields {
  body: string;
  date: Date;
  /** One of 1,000, some far more often than others. */
  sender: string;
  /** One of five. */
  status: string;
  /** Nearly unique. */
  name: string;
  /** The length of the body. */
  size: number;
}

export interface Ticket {
  key: MailRecord['key'];
  fields: TicketFields;
}

export interface Tickets {
  /** Oldest first: the id of `all[i]` is i + 1 in every engine. */
  all: Ticket[];
  /** The body of `all[at]` as the peers index it. */
  peerBody(at: number): string;
}

export interface Update {
  key: Ticket['key'];
  status: string;
}

export const KEYWORDS = ['sender', 'status', 'name'] as const;
const STATUSES = ['closed', 'solved', 'open', 'pending', 'new'];
const SENDERS = Array.from({ length: 1000 }, (_, i) => `sender${i}@example.com`);

/** Each text is used `copies` times, with other keys and fields. */
export function ticketsOf(entries: Labelled[], copies: number): Tickets {
  const random = new Random(4);
  const bodies = entries.map((entry) => peerTexts(entry)[0]);
  const records = recordsOf(Array.from({ length: copies }, () => entries).flat());
  return {
    all: records.map(({ key, fields: { body, date } }) => ({
      key,
      fields: {
        body,
        date,
        sender: SENDERS[random.skewed(SENDERS.length)],
        status: STATUSES[random.skewed(STATUSES.length)],
        name: random.below(2 ** 32).toString(36),
        size: body.length,
      },
    })),
    peerBody: (at) => bodies[at % bodies.length],
  };
}

/** Each gives a random ticket a status that it does not have by then, so none can be skipped. */
export function sampleUpdates({ all }: Tickets, count: number, random: Random): Update[] {
  const current = new Map<Ticket, string>();
  return Array.from({ length: count }, () => {
    const ticket = random.pick(all);
    const old = current.get(ticket) ?? ticket.fields.status;
    const status = random.pick(STATUSES.filter((other) => other !== old));
    current.set(ticket, status);
    return { key: ticket.key, status };
  });
}
