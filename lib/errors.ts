export type ErrorCode =
  | 'BUSY'
  | 'CLOSED'
  | 'CORRUPT'
  | 'IO'
  | 'LIMIT'
  | 'MISMATCH'
  | 'NOT_FOUND'
  | 'PARSE'
  | 'READ_ONLY'
  | 'TIMEOUT'
  | 'VERSION';

/** Every failure but misuse, which is a `TypeError` or a `RangeError`. */
export class RockchuckError extends Error {
  readonly code: ErrorCode;
  /** The position of the entry that `addAll` refused. */
  declare readonly entry?: number;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }

  static {
    RockchuckError.prototype.name = 'RockchuckError';
  }
}

export function limitError(what: string, limit: number, unit: string): RockchuckError {
  return new RockchuckError('LIMIT', `${what} is over the limit of ${limit} ${unit}; use less`);
}

export function timeoutError(): RockchuckError {
  return new RockchuckError('TIMEOUT', 'The read took longer than its timeoutMs, and was stopped');
}

/** Puts the error's subject before its message, if the error is of a kind that this package throws. */
export function about(subject: string, error: unknown, details?: object): unknown {
  if (![RockchuckError, TypeError, RangeError].some((kind) => error instanceof kind)) return error;
  const { message: old, stack } = error as Error;
  const message = `${subject}: ${old}`;
  return Object.assign(
    error as Error,
    { message, stack: stack?.replace(old, () => message) },
    details,
  );
}
