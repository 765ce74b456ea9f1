// The primary process: loads the mails once, then keeps the workers running.
import cluster from 'node:cluster';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadCorpus } from './corpus.js';

const WORKERS = 3;
const directory = process.env.MAIL_DIR ?? fileURLToPath(new URL('../../.cache', import.meta.url));

loadCorpus(join(directory, 'index'));

function startWorker(): void {
  let listened = false;
  const worker = cluster.fork({ MAIL_DIR: directory });
  worker.once('listening', ({ port }) => {
    listened = true;
    console.log(`Worker ${worker.process.pid} serves http://127.0.0.1:${port}`);
  });
  worker.once('exit', (_code, signal) => {
    // One that failed to start would fail again. One that was killed leaves nothing to clean up.
    if (listened || signal) startWorker();
    else process.exit(1);
  });
}

cluster.setupPrimary({ exec: fileURLToPath(new URL('worker.js', import.meta.url)) });
for (let started = 0; started < WORKERS; started++) startWorker();
