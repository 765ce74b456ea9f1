// Runs before packing. With --release, as before publishing, every release target must be there.
import { faultOf, listPrebuilds, prebuildPath, releaseTargets } from './prebuild-records.js';
import { fail } from './toolchain.js';

const required = process.argv.includes('--release') ? Object.values(releaseTargets) : [];
const paths = new Set([...listPrebuilds(), ...required.map(prebuildPath)]);
const faults = [...paths].flatMap((path) => {
  const fault = faultOf(path);
  return fault ? [`  ${path} ${fault}\n`] : [];
});

const advice = 'Run `npm run prebuilds`, or `npm run prebuilds:host` for this machine alone.';
if (faults.length > 0) fail(`refusing to pack.\n${faults.join('')}${advice}`);
if (paths.size === 0) {
  console.error(
    `rockchuck: there are no prebuilds, so this package will need a compiler. ${advice}`,
  );
}
