// A measured figure, what it is held against, and how both are written.

/** A unit that ends in "/s" is a rate, of which more is better. Of all others, less is. */
export type Unit = 'µs' | 's' | 'MB' | '%' | 'docs/s' | 'items/s' | 'MB/s';

export type Target =
  /** At least this many times as good as the best of the others. */
  | { times: number }
  /** At most this many times as bad as the best of the others. */
  | { within: number }
  /** Better than this figure. */
  | { bound: number };

export interface Row {
  work: string;
  unit: Unit;
  /** Rockchuck's figure. */
  value: number;
  /** Peers' figures, or Rockchuck's own under other conditions. */
  others?: Record<string, number>;
  target?: Target;
}

export interface Table {
  title: string;
  rows: Row[];
}

const isRate = (unit: Unit): boolean => unit.endsWith('/s');

/** How many times as good `value` is as `other`. */
const advantage = (unit: Unit, value: number, other: number): number =>
  isRate(unit) ? value / other : other / value;

/** The others, best first. */
export const ranked = ({ unit, others = {} }: Row): [string, number][] =>
  Object.entries(others).sort(([, a], [, b]) => (isRate(unit) ? b - a : a - b));

export function ratioOf(row: Row): number | undefined {
  const best = ranked(row).at(0);
  return best && advantage(row.unit, row.value, best[1]);
}

export function isMet(row: Row): boolean | undefined {
  const { target } = row;
  if (!target) return undefined;
  if ('bound' in target) return advantage(row.unit, row.value, target.bound) > 1;
  return (ratioOf(row) ?? 0) >= ('times' in target ? target.times : 1 / target.within);
}

export const rounded = (value: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: 3 });

export function figure(value: number, unit: Unit): string {
  return unit === 'µs' && value >= 1000
    ? `${rounded(value / 1000)} ms`
    : `${rounded(value)} ${unit}`;
}

function targetText({ target, unit }: Row): string {
  if (!target) return '';
  if ('bound' in target) return `${isRate(unit) ? 'over' : 'under'} ${figure(target.bound, unit)}`;
  return 'times' in target ? `${target.times}×` : `within ${target.within}×`;
}

/** Turned over where the target limits a cost, so that the two read the same way. */
function ratioText(row: Row): string {
  const ratio = ratioOf(row);
  if (ratio === undefined) return '';
  return row.target && 'within' in row.target
    ? `${rounded(1 / ratio)}× the cost`
    : `${rounded(ratio)}×`;
}

const HEADINGS = ['Work', 'Rockchuck', 'Against (best first)', 'Ratio', 'Target', 'Result'];

function cellsOf(row: Row): string[] {
  const met = isMet(row);
  return [
    row.work,
    figure(row.value, row.unit),
    ranked(row)
      .map(([name, value]) => `${name} ${figure(value, row.unit)}`)
      .join('; '),
    ratioText(row),
    targetText(row),
    met === undefined ? '' : met ? 'met' : 'missed',
  ];
}

/** A Markdown table, padded so that it reads in a terminal too. */
export function markdown({ title, rows }: Table): string {
  const cells = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...cells.map((line) => line[column].length)));
  cells.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  const lines = cells.map(
    (line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`,
  );
  return `**${title}**\n\n${lines.join('\n')}\n`;
}
