// Takes terminal codes out of text. Left in, a code joins the next word: ESC[31mERROR holds the
// token 31merror.

export const ESC = '\x1b';
const { raw } = String;

/** Colours, and the erasure that grep sends with each. These may stand inside a word. */
const STYLE = new RegExp(raw`${ESC}(?:\[[\d;:]*m|\[K|[()][\dA-Z])`, 'g');
/** The others move the cursor, or enclose a link or a title, whose text stays. */
const CONTROL = new RegExp(
  raw`(?:${ESC}(?:\[[0-?]*[ -/]*[@-~]|\]8;[^;]*;|\]\d+;|[ -/]*[0-~])|\x07)+`,
  'g',
);

export function withoutTerminalCodes(text: string): string {
  return text.includes(ESC) ? text.replace(STYLE, '').replace(CONTROL, ' ') : text;
}
