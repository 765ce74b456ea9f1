// Every request that the wrapper writes, and every reply that the core gives, must read exactly as
// native/wire/protocol.txt says.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputOf, scratchDirectory, startNode } from './support/fixtures.js';

test('all traffic follows the definition, and every part of it is used', async () => {
  const [report] = await outputOf(
    startNode([join('test', 'support', 'protocol-traffic.js'), scratchDirectory()]),
  );
  expect(JSON.parse(report)).toEqual({ faults: [], unused: ['Event.warning'] });
});
