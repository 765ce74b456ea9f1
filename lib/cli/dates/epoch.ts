// Times written as a count from 1970. The size of the count tells its unit.

/** A smaller number is more likely a year, a spreadsheet's serial date or a duration. */
const LEAST_COUNT = 1e8;
const LATEST = Date.UTC(2200, 0);
const RECENT = { from: Date.UTC(1990, 0), to: Date.UTC(2100, 0) };

/** Epoch milliseconds, from seconds, milliseconds, microseconds or nanoseconds. */
export function readEpoch(count: number): number | undefined {
  const size = Math.abs(count);
  if (size < LEAST_COUNT) return undefined;
  let time = count / 1e6;
  if (size < 1e10) time = Math.round(count * 1e6) / 1e3;
  else if (size < 1e14) time = count;
  else if (size < 1e17) time = count / 1e3;
  return Math.abs(time) < LATEST ? Math.floor(time) : undefined;
}

/** Whether the number, of which nobody has said that it is a time, would be a likely one. */
export function isRecentEpoch(count: number): boolean {
  const time = readEpoch(count);
  return time !== undefined && time >= RECENT.from && time < RECENT.to;
}
