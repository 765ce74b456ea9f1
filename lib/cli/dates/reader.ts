// The one reader of dates, for mail, logs, tables and JSON. Every date is in epoch milliseconds,
// and one that does not exist, such as 30 February, is undefined.
import { readEpoch } from './epoch.js';
import { DATE_START, MONTHS, VALUE_FORMATS } from './formats.js';
import type { Parts } from './pattern.js';
import { findZone, ZONE_OFFSETS, type Zone } from './zones.js';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';

export interface DateContext {
  /** The zone of times that name none, if the user gave one. */
  zone: Zone | undefined;
  /** When the input was last written, which no stamp without a year is later than. */
  writtenAt(): number;
  /** Told of an abbreviation that stands for several zones, when `zone` does not settle it. */
  onAmbiguousZone(name: string): void;
}

const ZERO = 0x30;
const MONTH_NUMBERS = new Map(MONTHS.map((name, at) => [lettersOf(name), at + 1]));
const MAX_DATE_LENGTH = 100;
const DAY_MS = 86_400_000;
/** The calendar repeats after 400 years. */
const CYCLE_MS = 146_097 * DAY_MS;
/** Covers a stamp in a zone ahead of the one assumed, and a clock that is a little off. */
const CLOCK_SLACK_MS = 2 * DAY_MS;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/**
 * The commonest form, which `Date.parse` reads in a third of the time. It rolls 30 February over,
 * so the days that a month may lack are left to the table.
 */
const CANONICAL =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[-+][01]\d:[0-5]\d)$/;
const EPOCH = /^-?[1-9]\d{8,18}(?:\.\d+)?$/;

function midnightOf(year: number, month: number, day: number): number | undefined {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 && isLeap ? 29 : (MONTH_LENGTHS[month - 1] ?? 0);
  if (day < 1 || day > days) return undefined;
  // Date.UTC takes the years 0 to 99 for 1900 to 1999.
  const cycles = year >= 0 && year < 100 ? 1 : 0;
  const midnight = Date.UTC(year + cycles * 400, month - 1, day) - cycles * CYCLE_MS;
  return Number.isNaN(midnight) ? undefined : midnight;
}

/** The first `length` digits, with zeros for any that lack. `Number` is slow on a leading zero. */
function numberOf(digits = '', length = digits.length): number {
  let number = 0;
  for (let at = 0; at < length; at++)
    number = number * 10 + (at < digits.length ? digits.charCodeAt(at) - ZERO : 0);
  return number;
}

function yearOf(text: string): number {
  return text.length > 2 ? +text : +text + (+text < 50 ? 2000 : 1900);
}

/** The first three letters in either case, as a number that needs no new string. */
function lettersOf(name: string): number {
  return (name.charCodeAt(0) << 16) | (name.charCodeAt(1) << 8) | name.charCodeAt(2) | 0x202020;
}

function monthOf(text: string): number {
  return text.length > 2 ? (MONTH_NUMBERS.get(lettersOf(text)) ?? 0) : numberOf(text);
}

function timeOfDay(parts: Parts): number | undefined {
  const { fraction, half } = parts;
  const hours = numberOf(parts.hours);
  const minutes = numberOf(parts.minutes);
  const seconds = numberOf(parts.seconds);
  const isAfternoon = half === 'P' || half === 'p';
  if (hours > (half && !isAfternoon ? 12 : 23) || minutes > 59 || seconds > 60) return undefined;
  const hour = half ? (hours % 12) + (isAfternoon ? 12 : 0) : hours;
  const milliseconds = fraction ? numberOf(fraction, 3) : numberOf(parts.millis);
  return ((hour * 60 + minutes) * 60 + seconds) * 1000 + milliseconds;
}

/** Minutes east of Greenwich. */
function offsetOf(text: string): number | undefined {
  let number = 0;
  let digits = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit < 0 || digit > 9) continue;
    number = number * 10 + digit;
    digits++;
  }
  const hours = digits > 2 ? Math.floor(number / 100) : number;
  const minutes = digits > 2 ? number % 100 : 0;
  if (hours > 23 || minutes > 59) return undefined;
  return (text.includes('-') ? -1 : 1) * (hours * 60 + minutes);
}

/** The abbreviation after the time. In lower case it is a word of the message, as "met" is. */
function zoneNameOf({ zone, lateZone }: Parts): string | undefined {
  const name = zone ?? lateZone;
  if (name === undefined || name === name.toUpperCase()) return name;
  return /^(?:z|utc|gmt)$/i.test(name) ? 'UTC' : undefined;
}

function inOrder(parts: Parts, order: DateOrder): Parts {
  const { first, second, third, separator } = parts;
  if (order === 'ymd' && third?.length !== 4) {
    return third ? { year: first, month: second, day: third } : { month: first, day: second };
  }
  if (order === 'dmy') return { year: third, month: second, day: first };
  // Nobody who writes the month first separates it from the year with points.
  return order === 'ymd' || separator === '.' ? {} : { year: third, month: first, day: second };
}

/** The parts of a value that is a date as a whole. */
export function partsOf(text: string): Parts | undefined {
  if (text.length > MAX_DATE_LENGTH || !DATE_START.test(text)) return undefined;
  for (const format of VALUE_FORMATS) {
    const match = format.find(text);
    if (match) return format.partsOf(match);
  }
  return EPOCH.test(text) ? { epoch: text } : undefined;
}

export class DateReader {
  constructor(private readonly context: DateContext) {}

  read(text: string, order: DateOrder): number | undefined {
    if (CANONICAL.test(text)) return Date.parse(text);
    const parts = partsOf(text);
    return parts && this.instant(parts, order);
  }

  instant(parts: Parts, order: DateOrder): number | undefined {
    if (parts.epoch !== undefined) return readEpoch(+parts.epoch);
    const { year, month, day } = parts.first === undefined ? parts : inOrder(parts, order);
    const time = timeOfDay(parts);
    if (month === undefined || day === undefined || time === undefined) return undefined;
    const midnight =
      year === undefined
        ? this.#latestMidnight(monthOf(month), numberOf(day))
        : midnightOf(yearOf(year), monthOf(month), numberOf(day));
    return midnight === undefined ? undefined : this.#inZone(midnight + time, parts);
  }

  /** The last such day before the input was written; 29 February may be four years back. */
  #latestMidnight(month: number, day: number): number | undefined {
    const limit = this.context.writtenAt() + CLOCK_SLACK_MS;
    const lastYear = new Date(limit).getUTCFullYear();
    for (let year = lastYear; year >= lastYear - 4; year--) {
      const midnight = midnightOf(year, month, day);
      if (midnight !== undefined && midnight <= limit) return midnight;
    }
    return undefined;
  }

  #inZone(wall: number, parts: Parts): number | undefined {
    const written = parts.offset ?? parts.lateOffset;
    const name = zoneNameOf(parts);
    const offset = written ? offsetOf(written) : ZONE_OFFSETS.get(name ?? '');
    if (offset !== undefined) return wall - offset * 60_000;
    if (written) return undefined;
    const zone = (parts.region && findZone(parts.region)) || this.context.zone;
    if (zone) return zone(wall);
    if (name) this.context.onAmbiguousZone(name);
    return wall;
  }
}
