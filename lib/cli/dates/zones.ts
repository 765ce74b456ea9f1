// Time zones: the abbreviations that follow a time, and IANA's zones.

const MINUTE_MS = 60_000;
/** No zone in use changes its offset between two quarters of an hour. */
const QUARTER_MS = 15 * MINUTE_MS;

/** Hours east of Greenwich, and the abbreviations that mean nothing else. */
const ABBREVIATIONS: [number, string][] = [
  [-10, 'HST'],
  [-9, 'AKST'],
  [-8, 'PST AKDT'],
  [-7, 'MST PDT'],
  [-6, 'MDT'],
  [-5, 'EST CDT'],
  [-4, 'EDT'],
  [-3.5, 'NST'],
  [-3, 'ADT BRT'],
  [-2.5, 'NDT'],
  [0, 'Z UT UTC GMT WET'],
  [1, 'CET MET MEZ WEST WAT'],
  [2, 'CEST MEST MESZ EET SAST CAT'],
  [3, 'EEST MSK EAT IDT'],
  [5, 'PKT'],
  [7, 'WIB ICT'],
  [8, 'HKT SGT AWST WITA'],
  [9, 'JST KST'],
  [9.5, 'ACST'],
  [10, 'AEST'],
  [10.5, 'ACDT'],
  [11, 'AEDT'],
  [12, 'NZST'],
  [13, 'NZDT'],
];

/** Minutes east of Greenwich. */
export const ZONE_OFFSETS = new Map(
  ABBREVIATIONS.flatMap(([hours, names]) => names.split(' ').map((name) => [name, hours * 60])),
);

/** Each of these stands for zones that are hours apart: CST is Chicago's time and China's. */
export const AMBIGUOUS_ZONES = ['AST', 'BST', 'CST', 'GST', 'IST', 'SST'];

/** Gives the instant at which clocks show `wall`, itself written as if in UTC. */
export type Zone = (wall: number) => number;

const zones = new Map<string, Zone | undefined>();

/** Undefined for a name that is not one of IANA's. */
export function findZone(name: string): Zone | undefined {
  if (!zones.has(name)) zones.set(name, loadZone(name));
  return zones.get(name);
}

function loadZone(name: string): Zone | undefined {
  // Most imports name no zone, and need not wait for this library.
  const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
  const { DateTime, IANAZone } = require('luxon') as typeof import('luxon');
  const zone = IANAZone.create(name);
  if (!zone.isValid) return undefined;
  // Looking an offset up takes longer than importing a record.
  const offsets = new Map<number, number>();
  return (wall) => {
    const quarter = Math.floor(wall / QUARTER_MS) * QUARTER_MS;
    let offset = offsets.get(quarter);
    if (offset === undefined) {
      const shown = DateTime.fromMillis(quarter, { zone: 'utc' });
      const time = shown.setZone(zone, { keepLocalTime: true });
      // A time that occurs twice is the first of them, as it is in queries.
      offset = quarter - Math.min(...time.getPossibleOffsets().map((each) => each.toMillis()));
      offsets.set(quarter, offset);
    }
    return wall - offset;
  };
}
