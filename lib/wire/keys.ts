import { limits } from '../addon.js';
import { outOfRange, wrongType } from '../checks.js';
import { limitError } from '../errors.js';
import type { Key } from '../types.js';
import { KeyPart } from './protocol.generated.js';
import type { Reply } from './reply.js';
import type { Request } from './request.js';

export type KeyParts = (string | number)[];

/** The keys that begin with `prefix` and whose rest is from `from` up to `to`. */
export interface KeyRange {
  prefix: KeyParts;
  from: KeyParts | undefined;
  to: KeyParts | undefined;
}

function checkPart(part: unknown, what: string, infiniteAllowed: boolean): string | number {
  if (typeof part === 'string') {
    if (part.length > limits.keyBytes) throw limitError(what, limits.keyBytes, 'bytes');
    return part;
  }
  if (typeof part !== 'number') throw wrongType(what, 'made of strings and numbers', part);
  if (infiniteAllowed ? Number.isNaN(part) : !Number.isFinite(part)) {
    throw outOfRange(what, 'made of strings and finite numbers', part);
  }
  return part + 0; // -0 and 0 are one key
}

function checkParts(key: unknown, what: string, infiniteAllowed: boolean): KeyParts {
  if (!Array.isArray(key)) return [checkPart(key, what, infiniteAllowed)];
  const { length } = key;
  if (length > limits.keyParts) throw limitError(what, limits.keyParts, 'parts');
  const parts: KeyParts = new Array(length);
  for (let i = 0; i < length; i++) parts[i] = checkPart(key[i], what, infiniteAllowed);
  return parts;
}

export function checkKey(key: Key): KeyParts {
  const parts = checkParts(key, 'A key', false);
  if (parts.length === 0) throw new RangeError('A key must have at least one part');
  return parts;
}

export function checkKeyRange(prefix: Key, from: Key | undefined, to: Key | undefined): KeyRange {
  return {
    prefix: checkParts(prefix, 'A key prefix', false),
    from: from === undefined ? undefined : checkParts(from, 'from', true),
    to: to === undefined ? undefined : checkParts(to, 'to', true),
  };
}

export function writeKey(request: Request, parts: KeyParts): Request {
  request.number(parts.length);
  for (const part of parts) {
    if (typeof part === 'number') request.number(KeyPart.number).number(part);
    else request.number(KeyPart.string).string(part);
  }
  return request;
}

export function writeOptionalKey(request: Request, parts: KeyParts | undefined): Request {
  return parts === undefined ? request.flag(false) : writeKey(request.flag(true), parts);
}

export function writeKeyRange(request: Request, range: KeyRange): Request {
  writeKey(request, range.prefix);
  writeOptionalKey(request, range.from);
  return writeOptionalKey(request, range.to);
}

export function readKey(reply: Reply): KeyParts {
  const parts: KeyParts = new Array(reply.number() | 0);
  for (let i = 0; i < parts.length; i++)
    parts[i] = reply.number() === KeyPart.string ? reply.string() : reply.number();
  return parts;
}
