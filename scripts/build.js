// Brings a checkout up to date, redoing only what is stale.
// Usage: node scripts/build.js [lib] [addon]    (both by default)
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import {
  compilerAdvice,
  configureNodeGyp,
  fail,
  requireSupportedPlatform,
  root,
  run,
} from './toolchain.js';

/**
 * Whether `output` is missing or older than any input. Folders count, so a removed file does too.
 * @param {string} output
 * @param {string} folder
 * @param {string} settings
 */
function isStale(output, folder, settings) {
  const built = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const inputs = [settings, folder, ...names.map((name) => `${folder}/${name}`)];
  return inputs.some((input) => statSync(input).mtimeMs > built);
}

/**
 * @param {string} lockfile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

function installDependencies() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const complete = Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (complete && existsSync('node_modules')) return;
  // An outer `npm install --global` or `npm pack --dry-run` passes its flags down to this one.
  const inherited = ['--no-global', '--no-dry-run', '--prefix', root];
  run('npm', ['install', '--include=dev', '--ignore-scripts', '--no-save', ...inherited]);
}

function buildLib() {
  if (isStale('dist/index.js', 'lib', 'tsconfig.json'))
    run('npm', ['run', '--silent', 'build:lib']);
}

function buildAddon() {
  const addon = 'build/Release/rockchuck.node';
  if (!isStale(addon, 'native', 'binding.gyp')) return;
  console.error('Compiling the engine. The first time takes a minute or two.');
  const started = new Date();
  configureNodeGyp();
  run('node_modules/.bin/node-gyp', ['configure', 'build', '--loglevel=error'], compilerAdvice);
  // Marks it fresh even if make had nothing to do, but not against edits made meanwhile.
  utimesSync(addon, started, started);
}

const steps = new Map([
  ['lib', buildLib],
  ['addon', buildAddon],
]);
const names = process.argv.length > 2 ? process.argv.slice(2) : [...steps.keys()];
const chosen = names.map(
  (name) => steps.get(name) ?? fail(`cannot build "${name}": say lib or addon.`),
);

requireSupportedPlatform();
process.chdir(root);
installDependencies();
for (const step of chosen) step();
