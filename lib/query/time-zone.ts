import { checkName, outOfRange } from '../checks.js';

export const DAY_MS = 86_400_000;
const LAST_TIME = 8.64e15;

const zones = new Map<string, TimeZone>();

/** A zone other than UTC, which is `undefined` everywhere and needs no Intl. */
export class TimeZone {
  readonly name: string;
  readonly #format: Intl.DateTimeFormat;

  private constructor(name: string) {
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
    this.name = name;
  }

  /** Gives `undefined` for a name that is no zone's. */
  static find(name: string): TimeZone | undefined {
    const key = name.toLowerCase();
    try {
      if (!zones.has(key)) zones.set(key, new TimeZone(name));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    return zones.get(key);
  }

  /**
   * The instant at which clocks here show `wall`, itself written as if in UTC. A time that occurs
   * twice is the first of them; one that is skipped is moved forward by the gap.
   */
  instantOf(wall: number): number {
    const before = this.offsetAt(wall - DAY_MS);
    if (this.offsetAt(wall - before) === before) return wall - before;
    const after = this.offsetAt(wall + DAY_MS);
    return this.offsetAt(wall - after) === after ? wall - after : wall - before;
  }

  /** How many milliseconds clocks here are ahead of UTC. */
  offsetAt(time: number): number {
    const shown = this.#format.format(Math.max(-LAST_TIME, Math.min(time, LAST_TIME)));
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(shown) ?? [];
    return (sign === '-' ? -1000 : 1000) * (+hours * 3600 + +minutes * 60 + +seconds);
  }
}

export function checkTimeZone(name: unknown): TimeZone | undefined {
  if (name === undefined || name === 'UTC') return undefined;
  const zone = TimeZone.find(checkName(name, 'timeZone'));
  if (zone === undefined) throw outOfRange('timeZone', "an IANA name, like 'Europe/Oslo'", name);
  return zone;
}
