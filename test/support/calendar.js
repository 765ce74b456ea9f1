// The periods of a time zone's calendar, found by asking Intl what its clocks show.

const YEAR_AND_MORE_MS = 400 * 86_400_000;

function memoized(compute) {
  const known = new Map();
  return (...args) => {
    const name = args.join();
    if (!known.has(name)) known.set(name, compute(...args));
    return known.get(name);
  };
}

const formatOf = memoized(
  (timeZone) => new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }),
);

const offsetAt = memoized((time, timeZone) => {
  const shown = formatOf(timeZone).format(time);
  const [, sign, hours = 0, minutes = 0, seconds = 0] = shown.match(
    /GMT(?:([+\-−])(\d+):(\d+)(?::(\d+))?)?$/,
  );
  return (sign === '+' ? 1000 : -1000) * (hours * 3600 + minutes * 60 + Number(seconds));
});

/** Equal for the instants of one period. An hour that the clocks show twice is two periods. */
function periodName(time, unit, timeZone) {
  const offset = offsetAt(time, timeZone);
  const clock = new Date(time + offset);
  if (unit === 'week') clock.setUTCDate(clock.getUTCDate() - ((clock.getUTCDay() + 6) % 7));
  const [year, month, day, hour, minute, second] = clock.toISOString().match(/^[+-]?\d+|\d+/g);
  return {
    year: [year],
    month: [year, month],
    week: [year, month, day],
    day: [year, month, day],
    hour: [year, month, day, hour, offset],
    minute: [year, month, day, hour, minute, offset],
    second: [year, month, day, hour, minute, second, offset],
  }[unit].join();
}

const starts = new Map();

/** The first instant of the period that holds `time`, by bisection. */
export const startOfPeriod = memoized((time, unit, timeZone) => {
  const name = periodName(time, unit, timeZone);
  const period = `${timeZone} ${unit} ${name}`;
  if (starts.has(period)) return starts.get(period);
  let [outside, inside] = [time - YEAR_AND_MORE_MS, time];
  while (inside - outside > 1) {
    const middle = Math.floor((outside + inside) / 2);
    if (periodName(middle, unit, timeZone) === name) inside = middle;
    else outside = middle;
  }
  starts.set(period, inside);
  return inside;
});
