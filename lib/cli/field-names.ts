// The names that the import gives fields, and by which queries find them again.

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

export const ADDRESS_HEADERS = ['from', 'to', 'cc', 'bcc'] as const;

/** Beside each header's text field, this keyword field holds its whole addresses. */
export function addressField(header: string): string {
  return `${header}_address`;
}

/** An address as it is spelt in a keyword field, where case counts. */
export function addressKeyword(address: string): string {
  return address.normalize('NFC').toLowerCase();
}
