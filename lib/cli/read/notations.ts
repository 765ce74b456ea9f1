// The ways in which files spell numbers and dates. A notation reads a value only if no digit of
// it would be lost: 007, +4930123 and integers past 2^53 are not numbers.

export interface Notation {
  /** The option that picks this notation over its rival. */
  option?: string;
  /** The notation is considered only for a field that has this character somewhere. */
  sign?: string;
  /** The number, or the date in epoch milliseconds; undefined if the text is not one. */
  read(text: string): number | undefined;
}

export interface Dialect {
  number: Notation[];
  date: Notation[];
  /** The kinds that a new field may take when all its values are strings. */
  infers: ('number' | 'date')[];
}

const PLAIN_NUMBER = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)([eE][-+]?\d+)?$/;

function readPlainNumber(text: string): number | undefined {
  const match = PLAIN_NUMBER.exec(text);
  if (!match) return undefined;
  const value = Number(text);
  const exact = match[1] ? Number.isFinite(value) : Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return exact ? value : undefined;
}

/** Plain numbers with `mark` before the decimals, and those that match `grouped`. */
function numberNotation(option: string, mark: string, grouped: RegExp): Notation {
  const grouping = mark === '.' ? /[, \u00a0\u202f]/g : /[. \u00a0\u202f]/g;
  return {
    option,
    read(written) {
      let text = written.replace('\u2212', '-');
      if (grouped.test(text)) text = text.replace(grouping, '');
      else if (mark === ',' && text.includes('.')) return undefined;
      return readPlainNumber(text.replace(mark, '.'));
    },
  };
}

// Groups split by plain spaces, or four split by points, count only before decimals: without them
// they are as likely a telephone number or an IP address.
const point = numberNotation(
  '--decimal point',
  '.',
  /^-?[1-9]\d{0,2}(?:(?:[,\u00a0\u202f]\d{3})+(?:\.\d+)?|(?: \d{3})+\.\d+)$/,
);
const comma = numberNotation(
  '--decimal comma',
  ',',
  /^-?[1-9]\d{0,2}(?:(?:[. \u00a0\u202f]\d{3})+,\d+|(?:\.\d{3}){1,2}|(?:[\u00a0\u202f]\d{3})+)$/,
);

const CLOCK = String.raw`(?:[Tt ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([AP]M))?(?: ?(?:[Zz]|UTC|GMT|([-+]\d\d)(?::?(\d\d))?))?)?`;
const YEAR_FIRST = new RegExp(String.raw`^(\d{4}|[-+]\d{6})[-/](\d\d)[-/](\d\d)${CLOCK}$`);
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})${CLOCK}$`);

/** `year`, `month` and `day` say which groups hold them. A time with no offset is UTC. */
function instant(
  match: RegExpExecArray | null,
  year: number,
  month: number,
  day: number,
): number | undefined {
  if (!match) return undefined;
  const [, , , , hours = 0, minutes = 0, seconds = 0, fraction = '', half, zone, zoneMinutes = 0] =
    match;
  const date = new Date(0);
  const midnight = date.setUTCFullYear(
    Number(match[year]),
    Number(match[month]) - 1,
    Number(match[day]),
  );
  if (date.getUTCMonth() !== Number(match[month]) - 1) return undefined;
  if (+hours > (half ? 12 : 23) || +minutes > 59 || +seconds > 60) return undefined;
  const hour = half ? (+hours % 12) + (half === 'PM' ? 12 : 0) : +hours;
  const offset = zone ? +zone * 60 + (zone[0] === '-' ? -zoneMinutes : +zoneMinutes) : 0;
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, '0'));
  return midnight + ((hour * 60 + +minutes - offset) * 60 + +seconds) * 1000 + milliseconds;
}

export const iso: Notation = { read: (text) => instant(YEAR_FIRST.exec(text), 1, 2, 3) };

const dateOrders: Record<'dmy' | 'mdy', Notation> = {
  dmy: {
    option: '--date-order dmy',
    read: (text) => iso.read(text) ?? instant(YEAR_LAST.exec(text), 3, 2, 1),
  },
  mdy: {
    option: '--date-order mdy',
    // Nobody who writes the month first separates it with points.
    read: (text) =>
      iso.read(text) ?? (/^\d+\./.test(text) ? undefined : instant(YEAR_LAST.exec(text), 3, 1, 2)),
  },
};

/** For readers that give each value its kind themselves. */
export const literal: Dialect = { number: [{ read: readPlainNumber }], date: [iso], infers: [] };

/** JSON has numbers of its own, so a string of digits is meant as text; it has no dates. */
export const json: Dialect = { ...literal, infers: ['date'] };

export function tableDialect(
  delimiter: string,
  { decimal, dateOrder }: { decimal?: 'point' | 'comma'; dateOrder?: 'dmy' | 'mdy' },
): Dialect {
  // Spreadsheets split at semicolons where the comma is the decimal mark, and never at commas.
  const rivals = delimiter === ',' ? [] : [delimiter === ';' ? comma : { ...comma, sign: ',' }];
  return {
    number: decimal ? [{ point, comma }[decimal]] : [point, ...rivals],
    date: dateOrder ? [dateOrders[dateOrder]] : Object.values(dateOrders),
    infers: ['number', 'date'],
  };
}

/** What people and spreadsheets write where a number or date is missing. */
export function isPlaceholder(text: string): boolean {
  return /^(?:|[-–—?.]+|n\/?a|n\.a\.|null|nil|none|nan|\\N|-?inf(?:inity)?|#[A-Z/0]+[!?]?)$/i.test(
    text,
  );
}

const LOOKS = {
  number: /^(?:[$€£¥] ?)?-?(?!0\d)\d[\d.,]{0,14}(?: ?[$€£¥%])?$/,
  date: /^(?:\w+,? )?(?:\d\d?[ -][a-z]{3,9}|[a-z]{3,9} \d\d?),?[ -]\d{4}\b.{0,20}$/i,
};

/** Whether a person would call the text a number or a date, though no notation may read it. */
export function looksLike(kind: 'number' | 'date', text: string): boolean {
  return LOOKS[kind].test(text);
}
