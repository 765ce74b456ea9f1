// The escapes with which loggers keep a message on one line. Undecoded, `failed\ntimeout` holds
// the token ntimeout.
import { withoutTerminalCodes } from '../read/terminal-codes.js';

const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', e: '\x1b' };
/** Those of C and JSON, and rsyslog's octal ones. */
const ESCAPE = /\\(?:([nrt"\\]|e(?=\[))|u([\da-fA-F]{4})|x([01][\da-fA-F]))|[\\#](01[125]|033)/g;
const JOINING_ESCAPE = /\\(?:[nrt]\w|u[\da-fA-F]{4}|x[01][\da-fA-F]|e\[|033)|#0(?:1[125]|33)/;

export function decodeEscapes(text: string): string {
  const decoded = text.replace(
    ESCAPE,
    (_, letter?: string, unit?: string, byte?: string, octal?: string) => {
      if (letter) return LETTERS[letter] ?? letter;
      const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(unit ?? byte ?? '', 16);
      return String.fromCharCode(code);
    },
  );
  return withoutTerminalCodes(decoded);
}

/** Whether the text may have an escape that hides a word. `C:\temp` looks the same. */
export function hasJoiningEscape(text: string): boolean {
  return (text.includes('\\') || text.includes('#0')) && JOINING_ESCAPE.test(text);
}
