// An image is a directory's contents, as a Map from each file's name to its bytes.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Actor } from './actor.js';
import { Ledger } from './story.js';

export function imageOf(dir) {
  const names = readdirSync(dir).sort();
  return new Map(names.map((name) => [name, readFileSync(join(dir, name))]));
}

export function restore(dir, image) {
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir);
  for (const [name, bytes] of image) writeFileSync(join(dir, name), bytes);
}

/**
 * What a process leaves that plays so many steps in each of its sittings, and after the last is
 * 'closed' or 'killed'.
 */
export async function imageAfter(story, sittings, ending) {
  const ledger = new Ledger(story);
  const actor = new Actor();
  await actor.join(ledger, { durability: 'full' });
  for (const steps of sittings) {
    await actor.run('close');
    await actor.run('open');
    for (let i = 0; i < steps; i++) await actor.run('write');
  }
  if (ending === 'closed') await actor.run('close');
  await actor.kill();
  return imageOf(ledger.dir);
}
