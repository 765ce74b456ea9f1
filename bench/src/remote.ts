// Runs a module of children/ in a process of its own, and calls its exports from this one.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

type Exports = Record<string, (...args: never[]) => unknown>;

/** Takes one call at a time. Disposing lets the process exit as a program would, and waits for it. */
export interface Remote<Module extends Exports> extends AsyncDisposable {
  pid: number;
  call<Name extends keyof Module>(
    name: Name,
    ...args: Parameters<Module[Name]>
  ): Promise<Awaited<ReturnType<Module[Name]>>>;
}

export function remote<Module extends Exports>(
  module: string,
  execArgv: string[] = [],
  env = process.env,
): Remote<Module> {
  const child = fork(join(import.meta.dirname, 'children/host.js'), [module], { execArgv, env });
  const exited = once(child, 'exit');
  return {
    pid: child.pid as number,
    async call(name, ...args) {
      child.send([name, args]);
      const [reply] = await Promise.race([
        once(child, 'message'),
        exited.then((how) =>
          Promise.reject(new Error(`${module} ended during ${String(name)} (${how})`)),
        ),
      ]);
      return reply.result;
    },
    async [Symbol.asyncDispose]() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}
