// The text of an HTML part: all that a reader sees, and where its links lead.
import { compile } from 'html-to-text';

/** Stands for what lies deeper than the converter's stack can go. */
const TOO_DEEP = '\0';
/** Elements that html-to-text takes for inline ones, which would join their neighbours' words. */
const BLOCKS = `address button caption center dd details dialog dir dl dt fieldset figcaption figure
  h1 h2 h3 h4 h5 h6 hgroup legend li listing marquee menu ol optgroup option select summary td
  textarea th title tr ul xmp blockquote`.split(/\s+/);

/** Those of the HTML that is being converted. */
const links = new Set<string>();

const convert = compile({
  wordwrap: false,
  // By default only <body> is read, but gateways and lists add their text around it.
  baseElements: { selectors: [] },
  limits: { maxDepth: 500, maxInputLength: Number.POSITIVE_INFINITY, ellipsis: TOO_DEEP },
  formatters: {
    inlineOrLink({ attribs, children }, walk, builder) {
      // The targets follow the text, for within it they would break up phrases.
      if (/^(?!#|cid:|data:|javascript:)./i.test(attribs.href ?? ''))
        links.add(attribs.href as string);
      // Newsletters make buttons and lines of inline elements.
      const isApart = /display:\s*(?:inline-)?block/i.test(attribs.style ?? '');
      if (isApart) builder.addInline(' ');
      walk(children, builder);
      if (isApart) builder.addInline(' ');
    },
    caption({ attribs }, _walk, builder) {
      const isShown = attribs.type?.toLowerCase() !== 'hidden';
      builder.addInline(` ${isShown ? (attribs.alt ?? attribs.value ?? '') : ''} `);
    },
  },
  selectors: [
    { selector: 'a', format: 'inlineOrLink' },
    { selector: 'area', format: 'inlineOrLink' },
    { selector: 'span', format: 'inlineOrLink' },
    { selector: 'img', format: 'caption' },
    { selector: 'input', format: 'caption' },
    { selector: 'wbr', format: 'skip' },
    ...BLOCKS.map((selector) => ({
      selector,
      format: 'block',
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
  ],
});

/** Tags that are never closed nest without end, so HTML that is too deep is read in halves. */
function textOf(html: string): string {
  const text = convert(html);
  if (!text.includes(TOO_DEEP)) return text;
  const tags = html.split(/(?=<)/);
  const middle = tags.length >> 1;
  const halves = [tags.slice(0, middle), tags.slice(middle)];
  return halves.map((half) => textOf(half.join(''))).join('\n');
}

export function htmlText(html: string): string {
  links.clear();
  const text = textOf(html.replaceAll(TOO_DEEP, '')).trim();
  return [text, '', ...[...links].filter((link) => !text.includes(link))].join('\n').trim();
}
