// Each prebuild has a record beside it: digests of the binary and of the sources that it came from.
// Neither npm nor publint looks inside a binary, so this is all that keeps a bad one from shipping.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './toolchain.js';

/** @typedef {{ platform: string, arch: string, libc?: string }} Target */

/** The targets of a release, by zig's name for each. @type {Record<string, Target>} */
export const releaseTargets = {
  'x86_64-linux-gnu.2.28': { platform: 'linux', arch: 'x64', libc: 'glibc' },
  'aarch64-linux-gnu.2.28': { platform: 'linux', arch: 'arm64', libc: 'glibc' },
  'x86_64-linux-musl': { platform: 'linux', arch: 'x64', libc: 'musl' },
  'aarch64-macos.11.0': { platform: 'darwin', arch: 'arm64' },
  'x86_64-macos.11.0': { platform: 'darwin', arch: 'x64' },
};

/** @param {Target} target */
export function prebuildPath({ platform, arch, libc }) {
  return `prebuilds/${platform}-${arch}/rockchuck${libc ? `.${libc}` : ''}.node`;
}

/** @param {string} folder */
function filesIn(folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => `${folder}/${name}`)
    .filter((path) => statSync(join(root, path)).isFile())
    .sort();
}

/** @param {string[]} paths */
function digest(paths) {
  const hash = createHash('sha256');
  for (const path of paths) hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  return hash.digest('hex');
}

export function digestSources() {
  return digest(['binding.gyp', ...filesIn('native')]);
}

export function listPrebuilds() {
  return filesIn('prebuilds').filter((path) => path.endsWith('.node'));
}

/**
 * @param {string} path
 * @param {string} sources The sources' digest, taken before the build began.
 */
export function recordPrebuild(path, sources) {
  writeFileSync(join(root, `${path}.json`), JSON.stringify({ sources, binary: digest([path]) }));
}

/**
 * Says why a prebuild must not ship, if there is a reason.
 * @param {string} path
 * @returns {string | undefined}
 */
export function faultOf(path) {
  const size = statSync(join(root, path), { throwIfNoEntry: false })?.size;
  if (size === undefined) return 'is missing';
  if (size === 0) return 'is empty';
  const recordPath = join(root, `${path}.json`);
  if (!existsSync(recordPath)) return 'has no record of its sources';
  const record = JSON.parse(readFileSync(recordPath, 'utf8'));
  if (record.binary !== digest([path])) return 'has changed since it was built';
  if (record.sources !== digestSources()) return 'is stale: the sources have changed';
  return undefined;
}
