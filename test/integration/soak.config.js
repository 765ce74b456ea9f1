// The long pass of the integration tests. Files run one at a time, since some of them measure.

import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

const seed = process.env.ROCKCHUCK_SEED ?? String(Math.floor(Math.random() * 1e6));
console.log(`Replay this workload with ROCKCHUCK_SEED=${seed}`);

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/integration/*.test.js'],
    env: { ROCKCHUCK_SOAK: '1', ROCKCHUCK_SEED: seed },
    testTimeout: 4 * 3_600_000,
    fileParallelism: false,
    reporters: ['verbose'],
  },
});
