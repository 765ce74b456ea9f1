// The program of an Actor. Its argument names the module of tasks.

import { listen, say } from './channel.js';

const tasks = await import(`./${process.argv[2]}`);

for (;;) {
  const [task, ...args] = listen();
  try {
    say({ value: await tasks[task](...args) });
  } catch ({ message, code, stack }) {
    say({ error: { message, code, stack } });
  }
}
