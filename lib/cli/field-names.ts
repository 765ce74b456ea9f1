// The names that the import gives fields, and by which queries find them again.

/** Signs that stand as a word of their own at either end of a name, as in `Ticket #`. */
const SIGNS_APART = /^[^\p{L}\p{N}_]+_|_[^\p{L}\p{N}_]+$/gu;
const LISTED_NAMES = 30;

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

/** As `matchingName`, for a name that a user typed: `ticket` also means `ticket_#`, if nothing else. */
export function meantName(wanted: string, names: string[]): string | undefined {
  const matching = matchingName(wanted, names);
  if (matching !== undefined) return matching;
  const loose = fieldName(wanted);
  const found = new Set(names.filter((name) => fieldName(name).replace(SIGNS_APART, '') === loose));
  return found.size === 1 ? [...found][0] : undefined;
}

/** The names, for a message. */
export function someNames(names: string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - LISTED_NAMES;
  return (
    (distinct.slice(0, LISTED_NAMES).join(', ') || 'none') + (more > 0 ? ` and ${more} more` : '')
  );
}

export const ADDRESS_HEADERS = ['from', 'to', 'cc', 'bcc'] as const;

/** Beside each header's text field, this keyword field holds its whole addresses. */
export function addressField(header: string): string {
  return `${header}_address`;
}

/** An address as it is spelt in a keyword field, where case counts. */
export function addressKeyword(address: string): string {
  return address.normalize('NFC').toLowerCase();
}
