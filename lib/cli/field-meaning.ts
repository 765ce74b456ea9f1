// Tells from a field's name what its numbers stand for.

/** The words of a name, in lower case: `createdAt`, `created_at` and `Created At` are alike. */
function wordsOf(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();
}

const MOMENT_WORD = /(?<!monotonic )\b(?:timestamp|datetime|date|epoch|ts|at)\s*$/;
const TIME_WORD =
  /\b(?:t|ts|[acm]?time|\w*timestamp|datetime|date|datum|day|epoch|unixtime|utc|when|at|created|updated|modified|expires|exp|iat)\b/;
const DURATION_WORD =
  /\b(?:duration|monotonic|elapsed|latency|took|taken|spent|cpu|total|response|resp|run|wait|exec|execution|processing)\b/;
const AMOUNT_WORD =
  /\b(?:price|cost|amount|total|sum|balance|fee|tax|rate|debit|credit|salary|revenue|sales|value|weight|height|length|score|percent|lat|latitude|lon|lng|longitude|usd|eur|gbp)s?\b/;
const IDENTIFIER_WORD =
  /\b(?:version|ver|release|build|revision|section|chapter|code|sku|id)s?\s*$/;

/** What a field's name says of its numbers, if it says anything. */
export function meaningOf(name: string): 'time' | 'amount' | 'identifier' | undefined {
  const words = wordsOf(name);
  if (IDENTIFIER_WORD.test(words)) return 'identifier';
  if (MOMENT_WORD.test(words)) return 'time';
  if (AMOUNT_WORD.test(words) || DURATION_WORD.test(words)) return 'amount';
  return TIME_WORD.test(words) ? 'time' : undefined;
}
