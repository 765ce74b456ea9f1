// A writer in a worker thread.

import { parentPort, workerData } from 'node:worker_threads';
import { join, open, write, writer } from './tasks.js';

join(...workerData);
open();
write();
parentPort.postMessage('at work');
writer();
