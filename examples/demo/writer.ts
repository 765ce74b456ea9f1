// Adds its share of the mails, one commit each. Usage: writer.js SHARE SHARES
import { readFileSync } from 'node:fs';
import { simpleParser } from 'mailparser';
import { mailFiles, openIndex, Stopwatch } from './setup.js';

const share = Number(process.argv[2]);
const shares = Number(process.argv[3]);
const index = openIndex();
const adds = new Stopwatch();

for (const file of mailFiles.filter((_, n) => n % shares === share)) {
  const mail = await simpleParser(readFileSync(file), { skipTextToHtml: true });
  const fields = { from: mail.from?.text, subject: mail.subject, body: mail.text };
  adds.time(() => index.add({ fields, labels: ['inbox'] }));
}

console.log(`  writer   ${process.pid}: added ${adds.calls} mails, median ${adds.median} each`);
index.close();
