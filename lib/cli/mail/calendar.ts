// The text of an invitation: what the event is, where, and who is asked to it.

const PROPERTY =
  /^(?:SUMMARY|LOCATION|DESCRIPTION|COMMENT|URL|ORGANIZER|ATTENDEE)((?:;(?:"[^"\n]*"|[^":\n])*)?):(.*)/gim;

export function calendarText(calendar: string): string {
  const unfolded = calendar.replace(/\n[ \t]/g, '');
  return Array.from(unfolded.matchAll(PROPERTY), ([, parameters = '', value = '']) => {
    const name = /;CN="?([^";]*)/i.exec(parameters)?.[1] ?? '';
    const text = value.replace(/\\(.)/g, (_, escaped) => (/n/i.test(escaped) ? '\n' : escaped));
    return `${name} ${text.replace(/^mailto:/i, '')}`.trim();
  }).join('\n');
}
