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
