// Projects outside the checkout that install the package, as a user's would.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, inject } from 'vitest';
import { root } from '../../scripts/toolchain.js';

const searchPath = process.env.PATH.split(delimiter).filter((dir) => !dir.startsWith(root));

// What `npm run` added to the environment would point an inner npm back at the checkout.
const environment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  PATH: searchPath.join(delimiter),
};

export function which(program) {
  return searchPath.map((dir) => join(dir, program)).find((path) => existsSync(path));
}

export function scratchFolder() {
  return mkdtempSync(join(inject('scratch'), 'project-'));
}

/** Resolves to the program's output; rejects with all that it printed. */
export async function run(cwd, program, args, env = {}) {
  const options = { cwd, env: { ...environment, ...env }, maxBuffer: 2 ** 28 };
  try {
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** An environment whose PATH has Node and npm, but no compiler, make or Python. */
export function withoutCompiler() {
  const bin = join(scratchFolder(), 'bin');
  mkdirSync(bin);
  for (const program of ['node', 'npm', 'sh']) symlinkSync(which(program), join(bin, program));
  return { PATH: bin };
}

/** Copies the consumer project, installs `spec` into it and returns its folder. */
export async function install(spec, flags = [], env = {}) {
  const project = scratchFolder();
  cpSync(join(import.meta.dirname, 'consumer'), project, { recursive: true });
  await run(project, 'npm', ['install', '--prefer-offline', ...flags, spec], env);
  return project;
}

/** Compiles the consumer against the installed declarations. */
export function compile(project) {
  const typeRoots = join(root, 'node_modules/@types');
  return run(project, join(root, 'node_modules/.bin/tsc'), ['--typeRoots', typeRoots]);
}

export const entryPoints = ['by-import.mjs', 'by-require.cjs'];

export async function expectMainJob(project, node, entryPoint) {
  const output = await run(project, node, [entryPoint, scratchFolder()]);
  expect(JSON.parse(output)).toEqual({
    found: [2, 1],
    inbox: [1],
    subject: 'Dinner?',
    due: [{ wake: 2 }],
  });
}
