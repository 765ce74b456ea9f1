// Downloads and prepared texts, kept between runs in bench/.cache.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';

export const benchDir = join(import.meta.dirname, '..');
export const cacheDir = join(benchDir, '.cache');

/** Runs a program to its end and returns what it printed. */
export function exec(program: string, args: string[], cwd?: string): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
}

/** The path of a cached file or folder. `make` writes it under another name, so a cut-off run leaves no half. */
export async function cached(
  name: string,
  make: (path: string) => void | Promise<void>,
): Promise<string> {
  const path = join(cacheDir, name);
  if (existsSync(path)) return path;
  console.error(`Preparing ${name}`);
  const partial = `${path}.partial`;
  mkdirSync(cacheDir, { recursive: true });
  rmSync(partial, { recursive: true, force: true });
  await make(partial);
  renameSync(partial, path);
  return path;
}

/** Unpacks Debian packages into one folder, beside their .deb files. Installs nothing, so needs no root. */
export function debian(name: string, packages: () => string[] = () => [name]): Promise<string> {
  return cached(name, (dir) => {
    mkdirSync(dir);
    exec('apt-get', ['download', ...packages()], dir);
    for (const deb of readdirSync(dir)) exec('dpkg-deb', ['--extract', deb, '.'], dir);
  });
}

/** Unpacks the versioned package behind a name such as linux-doc. */
export function debianKernel(name: string): Promise<string> {
  return debian(
    name,
    () => exec('apt-cache', ['depends', name]).match(new RegExp(`${name}-[\\d.]+`)) ?? [name],
  );
}

/** The regular files under a folder, sorted by path. */
export function filesUnder(dir: string): string[] {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

export const bytesUnder = (dir: string): number =>
  filesUnder(dir).reduce((bytes, path) => bytes + statSync(path).size, 0);

let scratchRoot: string | undefined;

/** A new folder that goes when this process ends. Not under /tmp, where a sync may cost nothing. */
export function scratch(): string {
  if (!scratchRoot) {
    mkdirSync(cacheDir, { recursive: true });
    const root = mkdtempSync(join(cacheDir, 'scratch-'));
    process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
    scratchRoot = root;
  }
  return mkdtempSync(join(scratchRoot, 'index-'));
}
