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
  | 'VERSION';

/** Every failure but misuse, which is a `TypeError` or a `RangeError`. */
export class RockchuckError extends Error {
  readonly code: ErrorCode;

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
