// Makes prebuilds/ from binding.gyp, by prebuildify.
// Usage: node scripts/prebuild.js host           this machine's, with its own compiler
//        node scripts/prebuild.js [TARGET...]    release targets (all by default), with zig
import { cpSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { digestSources, prebuildPath, recordPrebuild, releaseTargets } from './prebuild-records.js';
import { configureNodeGyp, fail, root, run } from './toolchain.js';

const prebuildify = promisify(createRequire(import.meta.url)('prebuildify'));

/** prebuildify empties build/, so it works on a copy of the sources. */
function makeWorkshop() {
  const workshop = join(root, '.cache/prebuild');
  rmSync(workshop, { recursive: true, force: true });
  for (const name of ['package.json', 'binding.gyp', 'native', 'scripts/list-sources.sh']) {
    cpSync(join(root, name), join(workshop, name), { recursive: true });
  }
  return workshop;
}

/** @param {import('./prebuild-records.js').Target} target */
async function make(target) {
  const sources = digestSources();
  const path = prebuildPath(target);
  await prebuildify({
    ...target,
    tagLibc: target.libc,
    napi: true,
    cwd: makeWorkshop(),
    out: root,
  });
  recordPrebuild(path, sources);
  console.log(`Built ${path}`);
}

function hostTarget() {
  const { platform, arch } = process;
  if (platform !== 'linux') return { platform, arch };
  const { header } = /** @type {{ header: object }} */ (process.report.getReport());
  return { platform, arch, libc: 'glibcVersionRuntime' in header ? 'glibc' : 'musl' };
}

configureNodeGyp();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(releaseTargets);
if (names[0] === 'host') {
  await make(hostTarget());
} else {
  if (process.platform !== 'linux') fail('release prebuilds are cross-compiled on Linux.');
  run('zig', ['version'], 'Release prebuilds need zig 0.15 on the PATH.');
  for (const name of names) {
    const target = releaseTargets[name];
    if (!target)
      fail(`unknown target "${name}": choose from ${Object.keys(releaseTargets).join(', ')}.`);
    process.env.CC = `zig cc -target ${name} -s`;
    process.env.CXX = `zig c++ -target ${name} -s`;
    await make(target);
  }
}
