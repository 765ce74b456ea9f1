// Writes the mails that the tests import.

const ENVELOPE = 'From ann@example.org Mon Jan 15 09:00:00 2024\n';

export function mail(headers, body = 'Hello.') {
  const all = {
    From: 'Ann <ann@example.org>',
    Date: 'Mon, 15 Jan 2024 10:00:00 +0100',
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, value]) =>
    value ? `${name}: ${value}\n` : [],
  );
  return `${lines.join('')}\n${body}\n`;
}

export function mbox(...mails) {
  return mails.map((text) => `${ENVELOPE}${text}\n`).join('');
}

/** Each part is its headers, a blank line and its body. */
export function multipart(kind, ...parts) {
  const body = parts.map((part) => `--${kind}\n${part}\n`).join('');
  return `Content-Type: multipart/${kind}; boundary=${kind}\n\n${body}--${kind}--\n`;
}
