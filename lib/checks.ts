// Argument checks. Each returns the value that it was given, or throws naming `what`.

const { isDate } = process.getBuiltinModule('node:util').types;

export { isDate };

const NO_OPTIONS = {};

function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `the BigInt ${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (isDate(value)) return Number.isNaN(value.getTime()) ? 'an invalid Date' : 'a Date';
  return Array.isArray(value) ? 'an array' : `an object (${tagOf(value)})`;
}

/** The built-in class of a value, such as `Object` or `Map`, from any realm. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function wrongType(what: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${what} must be ${expected}, not ${describe(value)}`);
}

export function outOfRange(what: string, expected: string, value: unknown): RangeError {
  return new RangeError(`${what} must be ${expected}, not ${describe(value)}`);
}

export function checkObject<T>(value: T, what: string): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw wrongType(what, 'an object', value);
  }
  return value;
}

export function checkOptions<T extends object>(
  options: T | undefined,
  known: readonly NoInfer<keyof T & string>[],
): Partial<T> {
  if (options === undefined) return NO_OPTIONS;
  for (const name in checkObject(options, 'options')) {
    let i = 0;
    while (i < known.length && known[i] !== name) i++;
    if (i === known.length) {
      throw new TypeError(`Unknown option ${describe(name)}; the options are ${known.join(', ')}`);
    }
  }
  return options;
}

export function checkString(value: unknown, what: string): string {
  if (typeof value !== 'string') throw wrongType(what, 'a string', value);
  return value;
}

export function checkName(value: unknown, what: string): string {
  if (typeof value !== 'string' || value === '') throw wrongType(what, 'a non-empty string', value);
  return value;
}

/** Returns a copy, which the caller's later changes cannot reach. */
export function checkNames(value: unknown, what: string): string[] {
  if (!Array.isArray(value)) throw wrongType(what, 'an array of strings', value);
  return Array.from(value, (name) => checkName(name, `Each of ${what}`));
}

/** An absent flag is false. */
export function checkFlag(value: unknown, what: string): boolean {
  if (value === undefined) return false;
  if (typeof value !== 'boolean') throw wrongType(what, 'true or false', value);
  return value;
}

export function checkInteger(value: unknown, what: string, least = 0): number {
  if (typeof value !== 'number') throw wrongType(what, 'a number', value);
  if (!Number.isSafeInteger(value) || value < least) {
    throw outOfRange(what, `a whole number, ${least} or more`, value);
  }
  return value;
}

/** A whole number or `Infinity`, which an absent bound is too. */
export function checkBound(value: unknown, what: string, least = 0): number {
  return value === undefined || value === Infinity ? Infinity : checkInteger(value, what, least);
}

export function checkTimeout(value: unknown, otherwise: number): number {
  if (value === undefined) return otherwise;
  if (typeof value !== 'number') throw wrongType('timeoutMs', 'a number', value);
  if (!(value >= 0)) throw outOfRange('timeoutMs', '0 or more', value);
  return value;
}

/** Whether the second of two choices was made. The first is the default. */
export function checkChoice(value: unknown, what: string, first: string, second: string): boolean {
  if (value === undefined || value === first) return false;
  if (value === second) return true;
  const fail = typeof value === 'string' ? outOfRange : wrongType;
  throw fail(what, `'${first}' or '${second}'`, value);
}

export function checkFunction<T>(value: T, what: string): T {
  if (typeof value !== 'function') throw wrongType(what, 'a function', value);
  return value;
}

export function checkSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  return signal;
}

/** An argument past those that a call takes was meant to do something, such as narrow a delete. */
export function checkNoMore(extra: readonly unknown[], call: string, advice: string): void {
  // Array methods pass a position and the array to their callbacks.
  if (extra[0] !== undefined && typeof extra[0] !== 'number') {
    throw new TypeError(`${call} was given an argument too many; ${advice}`);
  }
}

function mustBeSynchronous(what: string): TypeError {
  return new TypeError(`The function of a ${what} must be synchronous; await before or after it`);
}

/** An async function is refused before any of it runs. */
export function checkSynchronous(fn: (argument: never) => unknown, what: string): void {
  checkFunction(fn, `The argument of ${what}`);
  if (Symbol.toStringTag in fn) throw mustBeSynchronous(what);
}

export function checkNotPromise<T>(result: T, what: string): T {
  if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function') {
    throw mustBeSynchronous(what);
  }
  return result;
}
