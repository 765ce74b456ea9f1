#!/usr/bin/env node
// The `rockchuck` command: runs the program, and turns what it throws into a message and an exit code.
import { program } from './program.js';
import { EXIT, tell } from './terminal.js';

const EXIT_BY_CODE: Record<string, number> = {
  PARSE: EXIT.usage,
  LIMIT: EXIT.usage,
  MISMATCH: EXIT.usage,
  CORRUPT: EXIT.corrupt,
  BUSY: EXIT.busy,
};

function explain(error: Error & { code?: string; exitCode?: number }): number {
  // Commander has printed its own message, or the help.
  if (error.name === 'CommanderError') return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  if (error.name === 'AbortError') return EXIT.interrupted;
  tell(error.message);
  if (error instanceof TypeError || error instanceof RangeError) return EXIT.usage;
  return EXIT_BY_CODE[error.code ?? ''] ?? EXIT.index;
}

try {
  await program.parseAsync();
} catch (error) {
  process.exit(explain(error as Error));
}
