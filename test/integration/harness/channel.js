// A child's line to its Actor. It is synchronous, so what was said before a kill is always heard.

const { readSync, writeSync } = process.getBuiltinModule('node:fs');

const chunk = Buffer.alloc(4096);
let unread = '';

export function say(message) {
  writeSync(1, `${JSON.stringify(message)}\n`);
}

/** Waits for the next request. Ends the process if the Actor has gone. */
export function listen() {
  while (!unread.includes('\n')) {
    const size = readSync(0, chunk);
    if (size === 0) process.exit();
    unread += chunk.toString('latin1', 0, size);
  }
  const [line] = unread.split('\n', 1);
  unread = unread.slice(line.length + 1);
  return JSON.parse(Buffer.from(line, 'latin1').toString());
}
