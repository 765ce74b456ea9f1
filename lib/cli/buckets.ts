// The width of a histogram's buckets, as typed or chosen, and the names of the buckets.

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
/** The usual length of each unit of the calendar. */
const UNITS = {
  second: SECOND,
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30.44 * DAY,
  year: 365.25 * DAY,
};
const SHORT_UNITS: Record<string, Unit> = {
  s: 'second',
  m: 'minute',
  h: 'hour',
  d: 'day',
  w: 'week',
};
/** The widths in between divide an hour, and so keep to the clock of any zone. */
const DATE_STEPS: Every[] = [
  'second',
  10 * SECOND,
  'minute',
  5 * MINUTE,
  15 * MINUTE,
  'hour',
  'day',
  'week',
  'month',
];
/** About a screenful. */
const MOST_BUCKETS = 50;

type Unit = keyof typeof UNITS;
export type Every = Unit | number;

export function widthOf(every: Every): number {
  return typeof every === 'number' ? every : UNITS[every];
}

export function readEvery(text: string, kind: 'number' | 'date'): Every {
  if (kind === 'number') {
    if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
    throw new RangeError(`--every must be a number above 0 for a number field, not "${text}"`);
  }
  if (Object.hasOwn(UNITS, text)) return text as Unit;
  const [, count, letter = ''] = /^([1-9]\d{0,5})([smhdw])$/.exec(text) ?? [];
  const unit = SHORT_UNITS[letter];
  if (unit) return count === '1' ? unit : Number(count) * UNITS[unit];
  throw new RangeError(
    `--every must be ${Object.keys(UNITS).join(', ')} or a length such as 15m for a date field, not "${text}"`,
  );
}

export function everyForDates(span: number): Every {
  return DATE_STEPS.find((every) => span / widthOf(every) < MOST_BUCKETS) ?? 'year';
}

/** 1, 2 or 5 times a power of ten. */
export function everyForNumbers(min: number, max: number, areWhole: boolean): number {
  const least = max / MOST_BUCKETS - min / MOST_BUCKETS || Math.abs(max) / MOST_BUCKETS || 1;
  const exponent = Math.floor(Math.log10(least));
  const widths = [1, 2, 5, 10].map((digits) => Number(`${digits}e${exponent}`));
  return Math.max(widths.find((width) => width > least) ?? least, areWhole ? 1 : 0);
}

/** Without the error that multiplying by a width such as 0.1 brings. */
export function roundedStart(from: number): number {
  return Number.isInteger(from) ? from : Number(from.toPrecision(15));
}

/** Names a bucket by its start on the zone's clock, in ISO 8601 and no finer than its width. */
export function dateNamer(every: Every, timeZone = 'UTC'): (from: Date) => string {
  const zone = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (from) => {
    const [offset = '', sign, hours = 0, minutes = 0, seconds = 0] =
      /([-+])(\d\d):(\d\d)(?::(\d\d))?$/.exec(zone.format(from)) ?? [];
    const shift = (sign === '-' ? -1 : 1) * (+hours * HOUR + +minutes * MINUTE + +seconds * SECOND);
    const [day = '', time = ''] = new Date(+from + shift).toISOString().split('T');
    if (every === 'year') return day.slice(0, -6);
    if (every === 'month') return day.slice(0, -3);
    if (every === 'week' || every === 'day') return day;
    // The offset tells apart the two hours that have one name when clocks go back.
    return `${day}T${time.slice(0, widthOf(every) % MINUTE === 0 ? 5 : 8)}${shift ? offset : 'Z'}`;
  };
}
