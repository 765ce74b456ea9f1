// What a reader makes of an input.
import type { Key, Value } from '../../index.js';

export type Fields = Record<string, Value>;

/** A record as read. Its values take their fields' kinds later. */
export interface Row {
  line: number;
  fields: Fields;
  key?: Key;
  labels?: string[];
}

/**
 * A part of an input whose records are read, in turn, only when they can be used at once. Most then die young, which spares
 * the garbage collector as much time as parsing takes.
 */
export interface UnreadRows {
  length: number;
  read(): Row[];
}

/** Sets a field whose name comes from the input, and so may be `__proto__`. */
export function setField(fields: Fields, name: string, value: Value): void {
  if (name !== '__proto__') fields[name] = value;
  else
    Object.defineProperty(fields, name, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

/** Sets a field, or makes it a list of its earlier values and these. */
export function addValue(fields: Fields, name: string, value: Value): void {
  const earlier = Object.hasOwn(fields, name) ? fields[name] : undefined;
  if (earlier == null) setField(fields, name, value);
  else if (Array.isArray(earlier)) for (const item of [value].flat()) earlier.push(item);
  else setField(fields, name, [earlier, value].flat());
}
