// The labels that the names of mail folders give.

/** Folders that every mail program has get one spelling. Others keep the user's. */
const COMMON_FOLDER =
  /^(?:inbox|sent|drafts?|trash|spam|junk|archived?|starred|important|unread)$/i;

export function folderLabel(name: string): string {
  return COMMON_FOLDER.test(name) ? name.toLowerCase() : name.normalize('NFC');
}

/** IMAP servers write folder names in modified UTF-7. */
export function decodeFolderName(name: string): string {
  return name.replace(/&([A-Za-z0-9+,]*)-/g, (whole, digits: string) => {
    const bytes = Buffer.from(digits.replaceAll(',', '/'), 'base64');
    if (digits === '') return '&';
    return bytes.length > 0 && bytes.length % 2 === 0 ? bytes.swap16().toString('utf16le') : whole;
  });
}
