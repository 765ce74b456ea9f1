import {
  checkBound,
  checkChoice,
  checkFlag,
  checkName,
  checkOptions,
  checkTimeout,
} from '../checks.js';
import { RockchuckError } from '../errors.js';
import { checkDefaultFields, checkSyntax } from '../query/syntax.js';
import type { OpenOptions, TemporaryOptions } from '../types.js';
import { call } from '../wire/channel.js';
import { writeOptionalFlag, writeOptionalNames } from '../wire/names.js';
import { Op } from '../wire/protocol.generated.js';
import { Request } from '../wire/request.js';
import { Handle } from './handle.js';

const { mkdtempSync, rmSync } = process.getBuiltinModule('node:fs');
const { resolve } = process.getBuiltinModule('node:path');
const { fileURLToPath } = process.getBuiltinModule('node:url');

const DEFAULT_LOCK_TIMEOUT_MS = 30_000;
const TEMPORARY_OPTIONS = [
  'durability',
  'lockTimeoutMs',
  'defaultFields',
  'fields',
  'labels',
  'timeZone',
  'store',
  'keywords',
  'foldAccents',
  'timeoutMs',
] as const;
const OPEN_OPTIONS = [...TEMPORARY_OPTIONS, 'mustExist', 'readOnly'] as const;

/** Gives the absolute path. */
export function checkDirectory(dir: string | URL): string {
  const path = dir instanceof URL ? fileURLToPath(dir) : checkName(dir, 'The directory');
  if (path.includes('\0')) throw new TypeError("The directory's path must not contain a NUL");
  return resolve(path);
}

function open(path: string, options: OpenOptions, isTemporary: boolean): Handle {
  const { lockTimeoutMs = DEFAULT_LOCK_TIMEOUT_MS } = options;
  const syntax = checkSyntax(options);
  const timeoutMs = checkTimeout(options.timeoutMs, Infinity);
  const request = Request.start(Op.open)
    .string(path)
    .flag(checkChoice(options.durability, 'durability', 'full', 'relaxed'))
    .flag(checkFlag(options.mustExist, 'mustExist'))
    .flag(checkFlag(options.readOnly, 'readOnly'))
    .flag(isTemporary)
    // A year stands for Infinity, which the core's clock cannot hold.
    .number(Math.min(checkBound(lockTimeoutMs, 'lockTimeoutMs'), 365 * 86_400_000));
  writeOptionalNames(request, checkDefaultFields(options.defaultFields), 'defaultFields');
  writeOptionalFlag(request, options.store, 'store');
  writeOptionalNames(request, options.keywords, 'keywords');
  writeOptionalFlag(request, options.foldAccents, 'foldAccents');
  return new Handle(call(request).number(), path, syntax, timeoutMs);
}

export function openDirectory(dir: string | URL, options: OpenOptions | undefined): Handle {
  return open(checkDirectory(dir), checkOptions(options, OPEN_OPTIONS), false);
}

function makeTemporaryDirectory(): string {
  try {
    return mkdtempSync(resolve(process.getBuiltinModule('node:os').tmpdir(), 'rockchuck-'));
  } catch (cause) {
    const message = `Cannot make a temporary index; check TMPDIR: ${(cause as Error).message}`;
    throw new RockchuckError('IO', message, { cause });
  }
}

export function openTemporary(options: TemporaryOptions | undefined): Handle {
  const { durability = 'relaxed', ...rest } = checkOptions(options, TEMPORARY_OPTIONS);
  const path = makeTemporaryDirectory();
  try {
    return open(path, { durability, ...rest }, true);
  } catch (error) {
    rmSync(path, { recursive: true, force: true });
    throw error;
  }
}
