// Shows a document: whole, or as a search hit with short excerpts of its fields.
import type { Document, Index, Query } from '../index.js';
import { type Leaf, leavesByPath } from './leaves.js';
import { isTerminal, printable, terminalWidth, toJson } from './terminal.js';

type Range = readonly [number, number];

const MAX_FIELDS = 5;
const EXCERPT_LENGTH = 160;
const LEAD_LENGTH = 40;

export function leafText(leaf: Leaf): string {
  if (!(leaf instanceof Date)) return String(leaf);
  return leaf.toISOString().replace(/(T00:00:00)?\.000Z$/, (_, midnight) => (midnight ? '' : 'Z'));
}

function textOf(leaves: Leaf[]): string {
  return leaves.map(leafText).join(', ');
}

/** The fields that `--show` names. The name of an object stands for all that is in it. */
function chosen(all: [string, Leaf[]][], names: string[]): [string, Leaf[]][] {
  return names.flatMap((name) => {
    const exact = all.filter(([path]) => path === name);
    return exact.length > 0 ? exact : all.filter(([path]) => path.startsWith(`${name}.`));
  });
}

function tagsOf(labels: string[]): string {
  return labels
    .map((label) => printable(/[\s"]/.test(label) ? `~"${label}"` : `~${label}`))
    .join(' ');
}

/** The lines of a long value are indented, so that none can pass for a field or another document. */
export function wholeDocument({ id, key, fields, labels }: Document): string {
  const lines = [...leavesByPath(fields)].map(([name, leaves]) => {
    const text = textOf(leaves).split(/\r?\n/).map(printable);
    return text.length === 1
      ? `  ${printable(name)}: ${text[0]}`
      : [`  ${printable(name)}:`, ...text.map((line) => `    ${line}`.trimEnd())].join('\n');
  });
  const heading = [id, tagsOf(labels), key && `key ${toJson(key)}`].filter(Boolean).join(' ');
  return [heading, ...lines].join('\n');
}

export class HitPrinter {
  readonly #tall = isTerminal(1);
  readonly #coloured = this.#tall && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  readonly #width = this.#tall ? terminalWidth() : EXCERPT_LENGTH;

  constructor(
    private readonly index: Index,
    private readonly query: Query,
    /** The fields to show; by default the first few, and all that match. */
    private readonly show: string[] | undefined,
  ) {}

  /** A block of lines on a terminal, and one line of tab-separated parts elsewhere. */
  format({ id, fields, labels }: Document): string {
    const all = [...leavesByPath(fields)];
    const parts = (this.show ? chosen(all, this.show) : all).map(([name, leaves]) => {
      const text = textOf(leaves).replace(/\s+/g, ' ').trim();
      const isText = typeof leaves[0] === 'string';
      return { name, text, ranges: isText ? this.index.highlight(this.query, name, text) : [] };
    });
    const shown = parts
      .filter(({ ranges }, at) => this.show || at < MAX_FIELDS || ranges.length > 0)
      .map(
        ({ name, text, ranges }) =>
          `${this.#paint('2', `${printable(name)}:`)} ${this.#excerpt(text, ranges, this.#width - name.length - 4)}`,
      );
    const tags = tagsOf(labels);
    if (!this.#tall) return [id, ...shown, ...(tags ? [tags] : [])].join('\t');
    return `${[`${this.#paint('33', `${id}`)} ${this.#paint('36', tags)}`, ...shown].join('\n  ')}\n`;
  }

  #paint(style: string, text: string): string {
    return this.#coloured && text !== '' ? `\x1b[${style}m${text}\x1b[0m` : text;
  }

  /** The stretch around the first match, cut between words where it can be. */
  #excerpt(text: string, ranges: readonly Range[], room: number): string {
    const [first = 0, firstEnd = 0] = ranges[0] ?? [];
    const lead = Math.max(0, first - Math.min(LEAD_LENGTH, room >> 2));
    const space = text.indexOf(' ', lead);
    const start = firstEnd <= room ? 0 : space !== -1 && space < first ? space + 1 : first;
    let end = Math.min(text.length, start + Math.max(room, 20));
    if (/[\udc00-\udfff]/.test(text[end] ?? '')) end--;

    let excerpt = start > 0 ? '…' : '';
    let at = start;
    for (const [from, to] of ranges) {
      if (from >= end) break;
      excerpt += printable(text.slice(at, from));
      at = Math.min(to, end);
      excerpt += this.#paint('1;31', printable(text.slice(from, at)));
    }
    return excerpt + printable(text.slice(at, end)) + (end < text.length ? '…' : '');
  }
}
