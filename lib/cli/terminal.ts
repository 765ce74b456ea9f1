// All that the command prints goes through here: control characters in documents, file names and
// messages never reach the terminal, and a reader that stops listening ends the command quietly.

// Importing node:fs as a module would load its streams and promises too, which delays every search.
const { fstatSync, writeSync } = process.getBuiltinModule('node:fs');

export const EXIT = {
  ok: 0,
  noMatch: 1,
  usage: 2,
  input: 3,
  index: 4,
  corrupt: 5,
  busy: 6,
  interrupted: 130,
} as const;

/** Controls, line separators, and the marks that reorder text on screen. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function isTerminal(descriptor: 0 | 1 | 2): boolean {
  if (!fstatSync(descriptor).isCharacterDevice()) return false;
  return process.getBuiltinModule('node:tty').isatty(descriptor);
}

export function terminalWidth(): number {
  return Math.max(40, (process.stdout.columns || 100) - 2);
}

/** The text on one line. Its length is kept, so offsets into it still hold. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (character) => (/\s/.test(character) ? ' ' : '\ufffd'));
}

/** JSON, with the controls that it would leave alone escaped too. */
export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Synchronous, so that a slow reader holds the command up instead of filling its memory. */
export function write(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(descriptor, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EAGAIN') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      else if (code !== 'EPIPE' && code !== 'ECONNRESET') throw error;
      else if (descriptor === 2) return;
      else process.exit();
    }
  }
}

export function print(line: string): void {
  write(1, `${line}\n`);
}

/** Prints many lines in few writes. */
export function printAll(lines: Iterable<string>): void {
  let pending = '';
  for (const line of lines) {
    pending += `${line}\n`;
    if (pending.length < 65536) continue;
    write(1, pending);
    pending = '';
  }
  write(1, pending);
}

/**
 * A line for the user, on standard error. On a terminal it takes the place of a progress bar, and
 * saves the cursor: the bar ends by erasing the line where that was last done.
 */
export function tell(message: string): void {
  const line = `rockchuck: ${printable(message)}\n`;
  write(2, isTerminal(2) && process.env.TERM !== 'dumb' ? `\r\x1b[K${line}\x1b7` : line);
}

/** Where the user can be asked a question, if they are at a terminal. */
export function promptDescriptor(): 1 | 2 | undefined {
  return isTerminal(0) ? ([2, 1] as const).find(isTerminal) : undefined;
}

/** Anything but yes is no, as is the end of the input. */
export async function confirm(descriptor: 1 | 2, question: string): Promise<boolean> {
  write(descriptor, `${question} [y/N] `);
  // A terminal gives a whole line at a time, and leaving the loop closes the stream.
  for await (const answer of process.stdin) return /^y(?:es)?$/i.test(String(answer).trim());
  write(descriptor, '\n');
  return false;
}

/** A command's outcome, as JSON or in words. */
export function report(json: boolean | undefined, outcome: object, words: string): void {
  print(json ? toJson(outcome) : printable(words));
}

/** As 1,234,567. `toLocaleString` takes 10 ms at its first use. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e6 ? 2 : 1)} MB`;
}
