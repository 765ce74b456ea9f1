/** A heading as a name that can be typed before a colon: `Unit Price (USD)` is `unit_price_usd`. */
export function fieldName(heading: string): string {
  return heading
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^[\s:"()*~-]+|[\s:"()*]+$/g, '')
    .replace(/[\s:"()*]+/g, '_');
}

/** The one of `names` that `wanted` means: itself, or the one that differs only in case or spacing. */
export function matchingName(wanted: string, names: string[]): string | undefined {
  if (names.includes(wanted)) return wanted;
  const loose = fieldName(wanted);
  return names.find((name) => fieldName(name) === loose);
}

/** The words of a name, in lower case: `createdAt`, `created_at` and `Created At` are alike. */
function wordsOf(name: string): string {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .replace(/[^\p{L}]+/gu, ' ')
    .toLowerCase();
}

const TIME_WORD =
  /\b(?:t|ts|[acm]?time|\w*timestamp|datetime|date|datum|day|epoch|unixtime|utc|when|at|created|updated|modified|expires|exp|iat)\b/;
const DURATION_WORD =
  /\b(?:duration|elapsed|latency|took|taken|spent|cpu|total|response|resp|run|wait|exec|execution|processing)\b/;
const AMOUNT_WORD =
  /\b(?:price|cost|amount|total|sum|balance|fee|tax|rate|debit|credit|salary|revenue|sales|value|weight|height|length|score|percent|lat|latitude|lon|lng|longitude|usd|eur|gbp)s?\b/;
const IDENTIFIER_WORD =
  /\b(?:version|ver|release|build|revision|section|chapter|code|sku|id)s?\s*$/;

/** What a field's name says of its numbers, if it says anything. */
export function meaningOf(name: string): 'time' | 'amount' | 'identifier' | undefined {
  const words = wordsOf(name);
  if (IDENTIFIER_WORD.test(words)) return 'identifier';
  if (AMOUNT_WORD.test(words) || DURATION_WORD.test(words)) return 'amount';
  return TIME_WORD.test(words) ? 'time' : undefined;
}
