// Turns each mail into a record whose key is the same wherever and however the mail was saved.
import { createHash } from 'node:crypto';
import { partsOf } from '../dates/reader.js';
import { AMBIGUOUS_ZONES } from '../dates/zones.js';
import { ADDRESS_HEADERS, addressField, addressKeyword } from '../field-names.js';
import type { Fields, Row } from '../read/rows.js';
import type { Source } from '../read/source.js';
import { ContentReader } from './content.js';
import { type MailHeaders, spell } from './headers.js';
import { type Flags, flagsOf, type Place } from './labels.js';
import { type RawMail, splitMails } from './mailbox.js';

/** One copy of a mail. Others, with the same key, may lie in other folders. */
export interface MailRow extends Row, Flags, Pick<Place, 'maildir'> {
  key: [messageId: string, digest: string];
  labels: string[];
}

const IDENTIFYING_HEADERS = ['from', 'to', 'cc', 'subject', 'date'];
const EARLIEST = Date.UTC(1971, 0);
const YEAR_MS = 366 * 86_400_000;

/** Undefined too for a date that is ambiguous, has no year, or is before e-mail or yet to come. */
function readDate({ dates, options }: Source, text = ''): Date | undefined {
  // What follows an offset only names it, and mail's standard defines CST as the American zone.
  const bare = text
    .trim()
    .replace(/(?<=:\d\d [-+]\d{4})\s(?!\d{4}$).*/s, '')
    .replace(/(?<=:\d\d) CST$/, ' -0600');
  const parts = partsOf(bare) ?? partsOf(bare.replace(/\(.*?\)/gs, '').trim());
  if (!parts || !(parts.year ?? parts.third ?? parts.epoch)) return undefined;
  if (!parts.offset && !options.zone && AMBIGUOUS_ZONES.includes(parts.zone ?? ''))
    return undefined;
  const orders = options.dateOrder ? [options.dateOrder] : (['dmy', 'mdy'] as const);
  const [time = 0, rival] = new Set(orders.flatMap((order) => dates.instant(parts, order) ?? []));
  const isPossible = rival === undefined && time >= EARLIEST && time < Date.now() + YEAR_MS;
  return isPossible ? new Date(time) : undefined;
}

function dateFields(source: Source, raw: RawMail, headers: MailHeaders): Fields {
  const written = headers.text('date');
  const date = readDate(source, written);
  if (date) return { date };
  const delivered = [
    ...headers.raw('received').map((hop) => hop.slice(hop.lastIndexOf(';') + 1)),
    raw.envelope?.replace(/^>?From (?:\S+ at \S+|\S*)/, ''),
  ]
    .map((text) => readDate(source, text))
    .find(Boolean);
  if (written) {
    const outcome = delivered ? 'the time of delivery is used' : 'the mail has no date';
    source.warn(
      raw.line,
      `"${written}" is not one possible date; ${outcome}, and the header is kept in date.text`,
    );
  }
  return { date: delivered, 'date.text': written };
}

/**
 * Covers what the sender wrote, and not what delivery, flags or a mailbox's quoting change. Indexes
 * hold these digests, so a change here would make every mail in them a new one.
 */
function digest({ text }: RawMail, headers: MailHeaders): string {
  const blank = text.indexOf('\n\n');
  const body = (blank === -1 ? '' : text.slice(blank))
    .replace(/^>+From /gm, 'From ')
    .replace(/(?<![ \t])[ \t]+$/gm, '');
  return createHash('sha256')
    .update(JSON.stringify(IDENTIFYING_HEADERS.map((name) => headers.raw(name))))
    .update(body.trim(), 'latin1')
    .digest('hex')
    .slice(0, 16);
}

async function toRow(source: Source, raw: RawMail, place: Place): Promise<MailRow> {
  const warn = (message: string): void => source.warn(raw.line, message, `${raw.line} ${message}`);
  const reader = new ContentReader(source.options.encoding ?? 'windows-1252', warn);
  const { headers, body } = await reader.read(raw.text);
  const stray = headers.stray();
  if (stray)
    warn(`a line among this mail's headers is not one, and is left out: ${stray.slice(0, 60)}`);

  const people = new Map(ADDRESS_HEADERS.map((name) => [name, headers.addresses(name)]));
  const id = headers.id('message-id');
  const all: Fields = {
    subject: headers.text('subject'),
    from: people.get('from')?.map(spell).join(', '),
    ...dateFields(source, raw, headers),
    body,
    to: people.get('to')?.map(spell),
    cc: people.get('cc')?.map(spell),
    bcc: people.get('bcc')?.map(spell),
    attachments: reader.attachments,
    list: headers.id('list-id'),
    message_id: id,
    references: headers.references(),
  };
  for (const [name, entries] of people)
    all[addressField(name)] = entries.flatMap(({ address }) =>
      address ? addressKeyword(address) : [],
    );
  return {
    line: raw.line,
    key: [id ?? '', digest(raw, headers)],
    fields: Object.fromEntries(
      Object.entries(all).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)),
    ),
    maildir: place.maildir,
    ...flagsOf(source.path, place, (name) => headers.text(name), raw.appleFlags),
  };
}

/** With `several`, the input is an mbox. */
export async function* readMail(
  source: Source,
  several: boolean,
  place: Place,
): AsyncGenerator<MailRow[]> {
  // A subject that is a date is still text.
  source.dialect = { ...source.dialect, infers: [] };
  for await (const raw of splitMails(source, several)) {
    let row: MailRow;
    try {
      row = await toRow(source, raw, place);
    } catch (error) {
      source.reject(raw.line, `the mail cannot be read: ${(error as Error).message}`);
      continue;
    }
    yield [row];
  }
}
