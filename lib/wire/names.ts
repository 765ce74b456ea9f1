// Names, labels, flags and text in a request, checked and within their limits.

import { limits } from '../addon.js';
import { checkFlag, checkName, checkNames, wrongType } from '../checks.js';
import { limitError } from '../errors.js';
import type { Request } from './request.js';

/** Writes the name of a field, a label or a meta entry. */
export function writeName(request: Request, value: unknown, what: string): Request {
  const name = checkName(value, what);
  if (name.length > limits.nameBytes) throw limitError(what, limits.nameBytes, 'bytes');
  return request.string(name);
}

export function writeOptionalName(request: Request, value: unknown, what: string): Request {
  return value === undefined ? request.flag(false) : writeName(request.flag(true), value, what);
}

export function writeOptionalNames(request: Request, names: unknown, what: string): Request {
  return names === undefined
    ? request.flag(false)
    : request.flag(true).strings(checkNames(names, what));
}

export function writeOptionalFlag(request: Request, value: unknown, what: string): Request {
  return value === undefined
    ? request.flag(false)
    : request.flag(true).flag(checkFlag(value, what));
}

export function writeLabels(request: Request, labels: unknown, what: string): Request {
  if (!Array.isArray(labels)) throw wrongType(what, 'an array of strings', labels);
  const { length } = labels;
  request.number(length);
  for (let i = 0; i < length; i++) writeName(request, labels[i], 'A label');
  return request;
}

/** Writes text, unless that would take the request's text past `end`. */
export function writeText(request: Request, text: string, end: number): Request {
  if (request.textLength + text.length > end) {
    throw limitError("A document's text", limits.documentBytes, 'bytes');
  }
  return request.string(text);
}
