// A scheduler on a Redis sorted set, and a server of the benchmark's own to run it on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { basename, dirname } from 'node:path';
import { Redis } from 'ioredis';
import { debian, filesUnder, scratch } from '../cache.js';
import type { Durability } from './engine.js';

const LOOPBACK = '127.0.0.1';
const LEASE_MS = 30_000;

/** Finishes the last item and claims the next, so that an item costs one round trip and one sync. */
const FINISH_AND_CLAIM = `
  if ARGV[3] ~= '' then redis.call('ZREM', KEYS[2], ARGV[3]) end
  local item = redis.call('ZRANGE', KEYS[1], '-inf', ARGV[1], 'BYSCORE', 'LIMIT', 0, 1)[1]
  if not item then return nil end
  redis.call('ZREM', KEYS[1], item)
  redis.call('ZADD', KEYS[2], ARGV[2], item)
  return item`;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startRedis(
  durability: Durability,
): Promise<{ port: number } & AsyncDisposable> {
  const files = filesUnder(
    await debian('redis', () => ['redis-tools', 'libjemalloc2', 'liblzf1', 'libatomic1']),
  );
  // Debian's redis-server is a link to this program, which goes by the name that it is called with.
  const program = files.find((path) => basename(path) === 'redis-check-rdb') as string;
  const libraries = new Set(files.filter((path) => path.includes('.so.')).map(dirname));
  const port = await freePort();
  const settings = {
    bind: LOOPBACK,
    port,
    save: '',
    appendonly: 'yes',
    appendfsync: durability === 'full' ? 'always' : 'everysec',
  };
  const server = spawn(
    program,
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]),
    {
      argv0: 'redis-server',
      cwd: scratch(),
      env: { LD_LIBRARY_PATH: [...libraries].join(':') },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const stop = (): boolean => server.kill('SIGKILL');
  process.prependListener('exit', stop);
  const exited = once(server, 'exit');
  // Nothing connects until this server says that the port is its own.
  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stdout.on('data', (text) => {
      log += text;
      if (log.includes('Ready to accept connections')) resolve();
    });
    exited.then(() => reject(new Error(`redis-server stopped:\n${log}`)), reject);
  });
  return {
    port,
    async [Symbol.asyncDispose]() {
      process.off('exit', stop);
      stop();
      await exited;
    },
  };
}

export interface RedisQueue extends Disposable {
  scheduleAll(items: unknown[], at: number): Promise<unknown>;
  each(handler: (item: unknown) => void): Promise<void>;
}

export async function connect(port: number): Promise<RedisQueue> {
  const redis = new Redis(port, LOOPBACK, { retryStrategy: null });
  const script = (await redis.script('LOAD', FINISH_AND_CLAIM)) as string;
  return {
    scheduleAll: (items, at) =>
      redis.zadd('due', ...items.flatMap((item) => [at, JSON.stringify(item)])),
    async each(handler) {
      for (let item: unknown = ''; ; await handler(JSON.parse(item as string))) {
        const time = Date.now();
        item = await redis.evalsha(
          script,
          2,
          'due',
          'leased',
          time,
          time + LEASE_MS,
          item as string,
        );
        if (item === null) return;
      }
    },
    [Symbol.dispose]: () => redis.disconnect(),
  };
}
