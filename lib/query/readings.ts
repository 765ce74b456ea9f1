// How a word reads as numbers and as dates. Only the index knows which kind its field is, so a
// word carries both readings to it.

import { DAY_MS, type TimeZone } from './time-zone.js';

/** `from` ≤ x < `to`. */
export type Interval = readonly [from: number, to: number];

export interface Readings {
  numbers: Interval | undefined;
  dates: Interval | undefined;
  zone: TimeZone | undefined;
  /** Whether `dates` depend on the time, so that the word must be read again at each use. */
  isRelative: boolean;
}

const NUMBER = /^[+-]?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?$/i;
const DATE =
  /^(\d{4}|[+-]\d{6})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d)(?::(\d\d)(?::(\d\d)(?:\.(\d+))?)?)?(Z|[+-]\d\d(?::?\d\d)?)?)?)?)?$/i;
const RELATIVE_WORD = /now|today|yesterday/i;
const SINCE_NOW = /^[Nn][Oo][Ww](?:([+-]\d{1,12})([smhdw]))?$/;
const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };
/** The calendar repeats every 400 years. */
const CYCLE_MS = 146_097 * DAY_MS;

const float = new Float64Array(1);
const floatBits = new BigInt64Array(float.buffer);

/** The least double above a finite one. */
function nextAbove(value: number): number {
  if (value === 0) return Number.MIN_VALUE;
  float[0] = value;
  floatBits[0] = (floatBits[0] as bigint) + (value > 0 ? 1n : -1n);
  return float[0];
}

/** The greatest double below a finite one. */
export function nextBelow(value: number): number {
  return -nextAbove(-value);
}

function readNumber(text: string): Interval | undefined {
  const value = NUMBER.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? [value, nextAbove(value)] : undefined;
}

/** `Date.UTC`, without its special years 0 to 99 and its last year. */
function wallTime(year: number, month: number, day: number): number {
  const cycles = Math.floor(year / 400) - 5;
  return Date.UTC(year - cycles * 400, month - 1, day) + cycles * CYCLE_MS;
}

/** The offset written as `Z`, `+01`, `+0130` or `+01:30`. */
function offsetMs(text: string): number {
  const digits = text.slice(1).replace(':', '');
  const minutes = Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2));
  return (text[0] === '-' ? -60_000 : 60_000) * minutes;
}

/** The whole period that an ISO date or time names. */
function readDate(text: string, zone: TimeZone | undefined): Interval | undefined {
  const match = DATE.exec(text);
  if (match === null) return undefined;
  const [, yearText, monthText, dayText, hour, minute, second, fraction, offset] = match;
  const year = Number(yearText);
  const month = Number(monthText ?? 1);
  const day = Number(dayText ?? 1);
  const start = wallTime(year, month, day);
  const monthEnd = wallTime(year, month + 1, 1);
  if (month < 1 || month > 12 || day < 1 || start >= monthEnd) return undefined;

  if (hour === undefined) {
    let end = wallTime(year + 1, 1, 1);
    if (monthText) end = dayText ? wallTime(year, month, day + 1) : monthEnd;
    return zone ? [zone.instantOf(start), zone.instantOf(end)] : [start, end];
  }

  const [hours, minutes, seconds] = [Number(hour), Number(minute ?? 0), Number(second ?? 0)];
  if (hours > 23 || minutes > 59 || seconds > 59) return undefined;
  const milliseconds = Number((fraction ?? '').padEnd(3, '0').slice(0, 3));
  const wall = start + ((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds;
  const from = offset ? wall - offsetMs(offset) : (zone?.instantOf(wall) ?? wall);
  if (second === undefined) return [from, from + (minute ? 60_000 : 3_600_000)];
  return [from, from + 10 ** Math.max(0, 3 - (fraction?.length ?? 0))];
}

/** `today` and `yesterday` are days of the zone's calendar, and `now` and `now-15m` instants. */
function readRelativeDate(
  text: string,
  zone: TimeZone | undefined,
  now: number,
): Interval | undefined {
  const daysAgo = ['today', 'yesterday'].indexOf(text.toLowerCase());
  if (daysAgo >= 0) {
    const wall = (Math.floor((now + (zone?.offsetAt(now) ?? 0)) / DAY_MS) - daysAgo) * DAY_MS;
    return zone ? [zone.instantOf(wall), zone.instantOf(wall + DAY_MS)] : [wall, wall + DAY_MS];
  }
  const match = SINCE_NOW.exec(text);
  if (match === null) return readDate(text, zone);
  const time = now + (match[2] ? Number(match[1]) * UNIT_MS[match[2] as keyof typeof UNIT_MS] : 0);
  return [time, time + 1];
}

type ValueReader = (text: string, zone: TimeZone | undefined) => Interval | undefined;

/** A value, a comparison with one, or `a..b` with either end left open. Backwards, it is no range. */
function readRange(text: string, read: ValueReader, zone?: TimeZone): Interval | undefined {
  if (text[0] === '>' || text[0] === '<') {
    const inclusive = text[1] === '=';
    const value = read(text.slice(inclusive ? 2 : 1), zone);
    if (value === undefined) return undefined;
    const [start, end] = value;
    return text[0] === '>'
      ? [inclusive ? start : end, Infinity]
      : [-Infinity, inclusive ? end : start];
  }
  const dots = text.indexOf('..');
  if (dots < 0 || text === '..') return read(text, zone);
  const from = dots === 0 ? -Infinity : read(text.slice(0, dots), zone)?.[0];
  const to = dots + 2 === text.length ? Infinity : read(text.slice(dots + 2), zone)?.[1];
  return from === undefined || to === undefined || from >= to ? undefined : [from, to];
}

/** Signs, digits, '.', '<' and '>' all come before the letters. */
function mayBeValue(text: string): boolean {
  return text.charCodeAt(0) <= 0x3e;
}

/** `now`, `today` and `yesterday` are the only values that begin with a letter. */
function mayBeRelative(text: string): boolean {
  const first = text.charCodeAt(0) | 0x20;
  return first === 0x6e || first === 0x74 || first === 0x79;
}

/** Whether a word has the form of a comparison or a range. */
export function looksLikeComparison(text: string): boolean {
  return /^[<>]|\.\./.test(text);
}

export function wholeNumberReading(text: string): Readings | undefined {
  const numbers = mayBeValue(text) ? readNumber(text) : undefined;
  return numbers && { numbers, dates: undefined, zone: undefined, isRelative: false };
}

/** A `literal` word is a single value: it cannot hold a comparison or a range. */
export function readingsOf(
  text: string,
  literal: boolean,
  zone?: TimeZone,
  now?: number,
): Readings | undefined {
  const isRelative = (mayBeValue(text) || mayBeRelative(text)) && RELATIVE_WORD.test(text);
  if (!isRelative && !mayBeValue(text)) return undefined;
  let readTime: ValueReader = readDate;
  if (isRelative) {
    const time = now ?? Date.now();
    readTime = (part) => readRelativeDate(part, zone, time);
  }
  const numbers = literal ? readNumber(text) : readRange(text, readNumber);
  const dates = literal ? readTime(text, zone) : readRange(text, readTime, zone);
  return numbers || dates ? { numbers, dates, zone, isRelative } : undefined;
}
