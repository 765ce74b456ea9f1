// The table of the ways in which dates are written. Each format is a pattern whose named groups
// are the `Parts` of a date.
import { DatePattern } from './pattern.js';
import { AMBIGUOUS_ZONES, ZONE_OFFSETS } from './zones.js';

const { raw } = String;

export const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH_NAME =
  '(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?';
const WEEKDAY = raw`(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?\s*)?`;
const DAY = raw`(?<day>\d\d?)(?:st|nd|rd|th)?`;
const DIGITS_OF_DAY = raw`(?<month>\d\d)(?<day>\d\d)`;

/** Syslog puts a host's name after the time, and `pm-web` or `EST-db` is one. */
const WORD_END = raw`(?!\w|-[a-z])`;
const ZONE_NAME = `(?:${[...ZONE_OFFSETS.keys(), ...AMBIGUOUS_ZONES].join('|')})${WORD_END}`;
/** After a space, a signed number of two digits is an offset only where no message can begin. */
const OFFSET = raw`(?:[-+]\d\d?(?::?\d\d)?|\s[-+]\d\d?(?::?\d\d|(?= \[|$)))(?!\d)`;
const REGION = raw`(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[\w/-]+`;
const ZONE = raw`(?:\s?\(?(?:(?<zone>${ZONE_NAME})|(?<region>${REGION}))\)?)?(?<offset>${OFFSET})?`;
const LATE_ZONE = raw`(?:\s(?<lateZone>${ZONE_NAME}))?(?<lateOffset>${OFFSET})?`;

const SECONDS = raw`:(?<seconds>\d\d?)(?:[.,](?<fraction>\d+)|:(?<millis>\d{1,3}))?`;
const CLOCK = raw`(?<hours>\d\d?):(?<minutes>\d\d?)(?:${SECONDS})?(?!\d)(?:\s?(?<half>[ap])\.?m${WORD_END}\.?)?${ZONE}`;
const DIGITS_OF_CLOCK = raw`(?<hours>\d\d)(?<minutes>\d\d)(?<seconds>\d\d)(?:\.(?<fraction>\d+))?(?!\d)${ZONE}`;
const BEFORE_CLOCK = raw`(?:[-T_:,]|,?\s+(?:(?:at|[-@])\s+)?)`;

/** Dates that may stand without a time. */
const DAYS = [
  // 2024-03-05
  raw`(?<year>\d{4}|[-+]\d{6})(?<separator>[-/.])(?<month>\d\d?)\k<separator>(?<day>\d\d?)`,
  // 05/03/2024, 5.3.24
  raw`(?<first>\d\d?)(?<separator>[-/.])(?<second>\d\d?)\k<separator>(?<third>\d{4}|\d\d)`,
  // 5 March 2024, 05/Mar/24
  raw`${DAY}\.?[-/\s]*${MONTH_NAME},?[-/\s]*(?<year>\d{4}|\d\d(?!:))`,
  // March 5th, 2024
  raw`${MONTH_NAME}[-/\s]+${DAY}[-/,\s]+(?<year>\d{4})`,
  // 2024-Mar-05
  raw`(?<year>\d{4})[-/\s]${MONTH_NAME}[-/\s]+${DAY}`,
  // 20240305
  raw`(?<year>(?:19|20)\d\d)${DIGITS_OF_DAY}`,
];

/** Dates that always have a time. */
const MOMENTS = [
  // Mar  5 10:00:00, as syslog writes it, and with a year after it as ctime does
  raw`${MONTH_NAME}\s+${DAY}${BEFORE_CLOCK}${CLOCK}(?:\s+(?<year>(?:19|20)\d\d)(?![-:./]?\w)${LATE_ZONE})?`,
  // 05 Mar 10:00:00
  raw`${DAY}[-\s]${MONTH_NAME}\s+${CLOCK}`,
  // 20240305T100000Z
  raw`(?<year>(?:19|20)\d\d)${DIGITS_OF_DAY}[-T_ ]?${DIGITS_OF_CLOCK}`,
  // 03-05 10:00:00.123, from Android
  raw`(?<month>\d\d)-(?<day>\d\d) (?=[\d:]{8}\.\d{3})${CLOCK}`,
  // 03/05 10:00:00
  raw`(?<first>\d\d)[-/.](?<second>\d\d) ${CLOCK}`,
];

/** Stamps that only their place in a log line tells from other digits. */
const LOG_STAMPS = [
  // I0305 10:00:00.123456, from glog
  raw`[IWEF](?<year>\d{4})?${DIGITS_OF_DAY} ${CLOCK}`,
  // 240305 100000 from Hadoop, and 240305 10:00:00 from MySQL
  raw`^(?<year>\d\d)${DIGITS_OF_DAY} ${DIGITS_OF_CLOCK}`,
  raw`^(?<year>\d\d)${DIGITS_OF_DAY} +${CLOCK}`,
  // 1709632800.123 at the start
  raw`(?<=^\[?)(?<epoch>[12]\d{9}(?:\d{3}|\.\d+)?)\b`,
  // 1709632800 2024.03.05
  raw`(?<epoch>[12]\d{9}) \d{4}\.\d\d\.\d\d `,
];

/** What may follow an offset, and says the same: `CEST`, `(Central European Time)`, `[Europe/Oslo]`. */
const REMARK = raw`(?:(?<=[-+]\d\d:?\d\d|Z)(?:\s${ZONE_NAME}|\s[-+]\d+|\s\(.*\)|\[[\w/+-]+\]))?`;

const MONTH_START = `(?:${MONTHS.join('|')})`;

/** How every whole value begins. It rules out most text, for which no format is then compiled. */
export const DATE_START = new RegExp(
  raw`^${WEEKDAY}(?:[-+]?\d{6}|\d{1,4}[-/.]\d+[-/. ]\d|\d{1,4}[-/.\sdhnrst]*${MONTH_START}|${MONTH_START}[a-z]*\.?[-/\s]+\d)`,
  'i',
);

/** Each matches a whole value. */
export const VALUE_FORMATS = [
  ...DAYS.map((day) => `${day}(?:${BEFORE_CLOCK}${CLOCK})?`),
  ...MOMENTS,
].map((format) => new DatePattern(`^${WEEKDAY}${format}${REMARK}$`));

/** Each finds a date with a time in a line, where it is not the end of a name or a number. */
export const STAMP_FORMATS = [
  ...[...DAYS.map((day) => `${day}${BEFORE_CLOCK}${CLOCK}`), ...MOMENTS].map(
    (format) => WEEKDAY + format,
  ),
  ...LOG_STAMPS,
].map((format) => new DatePattern(raw`(?<![\w./])(?<!\d-)${format}`));
