import { checkObject, checkString, outOfRange, wrongType } from './checks.js';
import type { Snippet } from './types.js';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => ENTITIES[character] as string);
}

/** The snippet's text, escaped, with `<mark>` around each range. */
export function snippetToHtml(snippet: Snippet): string {
  const { text, ranges } = checkObject(snippet, 'snippet');
  checkString(text, 'snippet.text');
  if (!Array.isArray(ranges)) throw wrongType('snippet.ranges', 'an array', ranges);
  let html = '';
  let done = 0;
  for (const [start, end] of ranges) {
    if (!(done <= start && start <= end)) {
      throw outOfRange('The start of a range', `from ${done} to its end`, start);
    }
    html += `${escapeHtml(text.slice(done, start))}<mark>${escapeHtml(text.slice(start, end))}</mark>`;
    done = end;
  }
  return html + escapeHtml(text.slice(done));
}
