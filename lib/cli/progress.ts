// A progress bar on standard error, for work that lasts, on a terminal only.
import { isTerminal } from './terminal.js';

const QUIET_MS = 400;

/** `total` is undefined when the end is not known; `note` stands beside the bar. */
export type Advance = (done: number, total: number | undefined, note?: string) => void;

export async function withProgress<T>(
  title: string,
  work: (advance: Advance) => T | Promise<T>,
): Promise<T> {
  if (!isTerminal(2) || process.env.TERM === 'dumb') return work(() => {});
  const { Presets, SingleBar } = (await import('cli-progress')).default;
  const started = performance.now();
  let bar: InstanceType<typeof SingleBar> | undefined;
  try {
    return await work((done, total, note = '') => {
      if (!bar && performance.now() - started > QUIET_MS) {
        const format =
          total === undefined ? `${title} {note}` : `${title} {bar} {percentage}%  {note}`;
        // The terminal's modes are left alone, so a kill leaves nothing to restore.
        bar = new SingleBar(
          { format, barsize: 30, clearOnComplete: true, linewrap: true, forceRedraw: true },
          Presets.shades_classic,
        );
        bar.start(total ?? 1, 0, { note });
      }
      bar?.setTotal(total ?? done + 1);
      bar?.update(done, { note });
    });
  } finally {
    bar?.stop();
  }
}
