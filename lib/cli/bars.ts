// Draws counts as bars, for a terminal.
import { grouped } from './terminal.js';

const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];

/** Each count with its bar, all of one length. The longest bar has `width` cells, and none is empty. */
export function barsOf(counts: number[], width: number): string[] {
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  const digits = grouped(most).length;
  return counts.map((count) => {
    const eighths = Math.max(1, Math.round((count / most) * width * 8));
    const bar = '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7];
    return `${grouped(count).padStart(digits)} ${bar.padEnd(width)}`;
  });
}
