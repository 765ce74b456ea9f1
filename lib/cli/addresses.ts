// How whole mail addresses are indexed: beside each header's text field, a keyword field holds them.

export const ADDRESS_HEADERS = ['from', 'to', 'cc', 'bcc'] as const;

export function addressField(header: string): string {
  return `${header}_address`;
}

/** The spelling in the keyword field, where case counts. */
export function addressKeyword(address: string): string {
  return address.normalize('NFC').toLowerCase();
}
