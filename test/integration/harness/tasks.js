// What an Actor can do with an index and a story.

import { Index } from 'rockchuck';
import { INDEX_OPTIONS } from '../../support/corpus.js';
import { listen, say } from './channel.js';
import { look, playAlone, playNext } from './steps.js';

const fs = process.getBuiltinModule('node:fs');

let setting;
let steps;
let index;

export function join(dir, storyFile, options) {
  if (storyFile !== setting?.[1]) {
    steps = process.getBuiltinModule('node:v8').deserialize(fs.readFileSync(storyFile));
  }
  setting = [dir, storyFile, options];
}

export function open() {
  const [dir, , options] = setting;
  index = Index.open(dir, { ...INDEX_OPTIONS, ...options });
}

export function close() {
  index?.close();
  index = undefined;
}

export const isOpen = () => index !== undefined;
export const compact = () => index.compact();
export const verify = () => index.verify();
export const backup = (dir) => index.backup(dir);
export const read = () => say({ saw: look(index) });
export const sight = () => look(index);

/** Among other writers. False at the story's end. */
export function write() {
  const committed = playNext(index, steps);
  if (committed) say({ committed });
  return committed !== undefined;
}

/** As the only writer, with all of them in flight at once if they are promises. */
export async function writeAlone(count = 1) {
  const { version } = index;
  const writes = steps.slice(version, version + count).map(async (step, i) => {
    await playAlone(index, step);
    say({ committed: version + i + 1 });
  });
  await Promise.allSettled(writes);
  await Promise.all(writes);
}

/** Answers from inside a snapshot, and stays there until it is asked to 'leaveSnapshot'. */
export function holdSnapshot() {
  index.snapshot(() => {
    read();
    say({});
    listen();
    read();
  });
}

/** So many handles take turns to write. Gives how many the index counted. */
export function crowd(count) {
  const handles = Array.from({ length: count }, () => {
    open();
    return index;
  });
  for (let turn = 0; write(); turn++) {
    index = handles[(turn * 7) % count];
    if (handles.some(({ version }) => version !== turn + 1)) throw new Error('A handle is behind');
  }
  const { openHandles } = index.stats();
  for (index of handles) read();
  for (index of handles) close();
  return openHandles;
}

// These go on until the story ends or the process is killed.

export function writer() {
  while (write());
}

export function reader() {
  for (let last = { version: -1 }; last.version < steps.length; ) {
    const now = look(index);
    if (now.version < last.version) throw new Error(`${last.version} fell back to ${now.version}`);
    if (now.version > last.version || now.fingerprint !== last.fingerprint) say({ saw: now });
    last = now;
  }
}

export async function merger() {
  while (write()) await compact();
}

export function opener() {
  say({ isOpening: true });
  do {
    close();
    open();
  } while (write());
}

/** A writer in each of two worker threads, of which one keeps being terminated and replaced. */
export async function threads() {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const { once } = process.getBuiltinModule('node:events');
  const start = () => new Worker(new URL('thread.js', import.meta.url), { workerData: setting });
  const finished = once(start(), 'exit');
  const replace = async () => {
    while (index.version < steps.length) {
      const worker = start();
      await once(worker, 'message');
      await worker.terminate();
    }
  };
  await Promise.all([finished, replace()]);
}

// Hardships.

const hoard = [];

export function leaveDescriptors(spare) {
  try {
    for (;;) hoard.push(fs.openSync('/dev/null'));
  } catch (error) {
    if (error.code !== 'EMFILE') throw error;
  }
  for (const descriptor of hoard.splice(0, spare)) fs.closeSync(descriptor);
}

export function returnDescriptors() {
  for (const descriptor of hoard.splice(0)) fs.closeSync(descriptor);
}

/** Root is never refused permission. */
export function giveUpRoot() {
  if (process.getuid() === 0) process.setuid(65534);
}
