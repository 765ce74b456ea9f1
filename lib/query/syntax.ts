// The options that decide how typed text is read.

import { checkFlag, checkNames } from '../checks.js';
import type { ParseOptions } from '../types.js';
import { checkTimeZone, type TimeZone } from './time-zone.js';

export interface Syntax {
  /** The names that may come before a colon; any, if undefined. */
  fields: ReadonlySet<string> | undefined;
  /** The labels, and with a final `*` the prefixes of labels, that may be typed; any, if undefined. */
  labels: readonly string[] | undefined;
  zone: TimeZone | undefined;
  strict: boolean;
  typing: boolean;
  /** Whether a name outside `fields` is a mistake, instead of text. */
  refusesOtherFields: boolean;
}

export function checkSyntax({ fields, labels, timeZone, strict, typing }: ParseOptions): Syntax {
  return {
    fields: fields === undefined ? undefined : new Set(checkNames(fields, 'fields')),
    labels: labels === undefined ? undefined : checkNames(labels, 'labels'),
    zone: checkTimeZone(timeZone),
    strict: checkFlag(strict, 'strict'),
    typing: checkFlag(typing, 'typing'),
    refusesOtherFields: false,
  };
}

export function checkDefaultFields(names: ParseOptions['defaultFields']): string[] | undefined {
  if (names === undefined) return undefined;
  return names === '*' ? [names] : checkNames(names, 'defaultFields');
}

export function allowsLabel({ labels }: Syntax, name: string): boolean {
  return (
    labels?.some((allowed) =>
      allowed.endsWith('*') ? name.startsWith(allowed.slice(0, -1)) : name === allowed,
    ) ?? true
  );
}
