// A regular expression whose named groups are the parts of a date.

export interface Parts {
  year?: string;
  /** A number or a name. */
  month?: string;
  day?: string;
  /** The three numbers of a date such as 01/02/24, whose meaning depends on the date order. */
  first?: string;
  second?: string;
  third?: string;
  separator?: string;
  hours?: string;
  minutes?: string;
  seconds?: string;
  fraction?: string;
  /** Milliseconds after a colon, which are not padded. */
  millis?: string;
  half?: string;
  zone?: string;
  /** An IANA name, such as Europe/Oslo. */
  region?: string;
  offset?: string;
  /** A zone or offset after a year that follows the time. */
  lateZone?: string;
  lateOffset?: string;
  /** In place of all the others. */
  epoch?: string;
}

const GROUP_NAME = /(?<=\()\?<(\w+)>/g;

/**
 * The groups are numbered before the pattern is compiled. V8 makes a hash table of the names for
 * every match, which costs more than the match itself.
 */
export class DatePattern {
  #expression: RegExp | undefined;
  readonly #groups: Partial<Record<keyof Parts, number>> = {};

  /** Every group that captures must have a name. Letter case is ignored. */
  constructor(private readonly source: string) {}

  find(text: string): RegExpExecArray | null {
    this.#expression ??= this.#compile();
    return this.#expression.exec(text);
  }

  #compile(): RegExp {
    let count = 0;
    const numbered = this.source
      .replace(GROUP_NAME, (_, name: keyof Parts) => {
        this.#groups[name] = ++count;
        return '';
      })
      .replace(/\\k<(\w+)>/g, (_, name: keyof Parts) => `(?:\\${this.#groups[name]})`);
    return new RegExp(numbered, 'i');
  }

  partsOf(match: RegExpExecArray): Parts {
    const groups = this.#groups;
    const part = (group: number | undefined) => (group === undefined ? undefined : match[group]);
    return {
      year: part(groups.year),
      month: part(groups.month),
      day: part(groups.day),
      first: part(groups.first),
      second: part(groups.second),
      third: part(groups.third),
      separator: part(groups.separator),
      hours: part(groups.hours),
      minutes: part(groups.minutes),
      seconds: part(groups.seconds),
      fraction: part(groups.fraction),
      millis: part(groups.millis),
      half: part(groups.half),
      zone: part(groups.zone),
      region: part(groups.region),
      offset: part(groups.offset),
      lateZone: part(groups.lateZone),
      lateOffset: part(groups.lateOffset),
      epoch: part(groups.epoch),
    };
  }
}
