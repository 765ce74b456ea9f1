// An Actor's tasks for building an index again.

import { Index } from 'rockchuck';
import { perform } from '../../support/operations.js';
import { listen, say } from './channel.js';
import { fingerprint } from './steps.js';

let index;

export function open(dir) {
  index = Index.open(dir);
}

export const close = () => index.close();
export const run = (operation) => perform(index, operation);
export const sight = () => ({ fingerprint: fingerprint(index), kinds: index.stats().fields });

/** Answers from inside `map`, and stays there until it is asked to 'goOn'. */
export function pauseInReindex() {
  let hasPaused = false;
  index.reindex({
    map(fields) {
      if (!hasPaused) {
        hasPaused = true;
        say({});
        listen();
      }
      return { ...fields, rebuilt: true };
    },
  });
}
