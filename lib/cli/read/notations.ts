// The ways in which files spell numbers and dates. A notation reads a value only if no digit of
// it would be lost: 007, +4930123 and integers past 2^53 are not numbers.
import type { DateOrder, DateReader } from '../dates/reader.js';

/** The kinds of field whose values are read from text. */
export type Measure = 'number' | 'date';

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
  infers: Measure[];
  /** Whether a value that can be read in two ways stops the input, instead of staying text. */
  refusesAmbiguity?: boolean;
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
      const plain = mark === '.' ? readPlainNumber(written) : undefined;
      if (plain !== undefined) return plain;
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

export const NUMBER_NOTATIONS = [point, comma];

export interface NotationOptions {
  decimal?: 'point' | 'comma';
  dateOrder?: DateOrder;
}

function dateNotations(dates: DateReader, { dateOrder }: NotationOptions): Notation[] {
  const orders: DateOrder[] = dateOrder ? [dateOrder] : ['dmy', 'mdy'];
  return orders.map((order) => ({
    option: `--date-order ${order}`,
    read: (text) => dates.read(text, order),
  }));
}

/** JSON has numbers of its own, so a string of digits is meant as text; it has no dates. */
export function jsonDialect(dates: DateReader, options: NotationOptions): Dialect {
  return {
    number: [{ read: readPlainNumber }],
    date: dateNotations(dates, options),
    infers: ['date'],
  };
}

export function tableDialect(
  delimiter: string,
  dates: DateReader,
  options: NotationOptions,
): Dialect {
  // Spreadsheets split at semicolons where the comma is the decimal mark, and never at commas.
  const rivals = delimiter === ',' ? [] : [delimiter === ';' ? comma : { ...comma, sign: ',' }];
  return {
    number: options.decimal ? [{ point, comma }[options.decimal]] : [point, ...rivals],
    date: dateNotations(dates, options),
    infers: ['number', 'date'],
    refusesAmbiguity: true,
  };
}

const DISPUTABLE = { number: /[., \u00a0\u202f]/, date: /^\D*\d\d?[-/.]\d/ };

/** Whether the notations of the kind may read the value differently. */
export function isDisputable(kind: Measure, value: unknown): value is string {
  return typeof value === 'string' && DISPUTABLE[kind].test(value);
}

/** What people and spreadsheets write where a number or date is missing. */
export function isPlaceholder(text: string): boolean {
  return /^(?:|[-–—?.]+|n\/?a|n\.a\.|null|nil|none|nan|\\N|-?inf(?:inity)?|#[A-Z/0]+[!?]?)$/i.test(
    text,
  );
}

const LOOKS = {
  number: /^(?:[$€£¥] ?)?-?(?!0\d)\d[\d.,]{0,14}(?: ?[$€£¥%])?$/,
  date: /^(?:\p{L}+,? )?(?:(?:\d\d?\.?[ -]\p{L}{3,9}\.?|\p{L}{3,9} \d\d?),?[ -]\d{4}|\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})(?:[ T,].{0,30})?$/u,
};

/** Whether a person would call the text a number or a date, though no notation may read it. */
export function looksLike(kind: Measure, text: string): boolean {
  return LOOKS[kind].test(text);
}
