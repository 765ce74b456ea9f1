// Documents, and the names and values of their fields.

/** Keys sort part by part, numbers before strings. `'a'` and `['a']` are one key. */
export type Key = string | number | readonly (string | number)[];

/** A document, by its id or its key. An unused key acts as an unknown id. */
export type Ref = number | { key: Key };

export type Scalar = string | number | boolean | Date;

/** At the top of a document, `null` and `undefined` are left out. */
export type Value = Scalar | null | undefined | readonly Value[] | { [name: string]: Value };

/** The fields of an index that has no type. */
export type Fields = Record<string, Value>;

/** A value, or an item of it if it is a list. */
type Item<T> = T extends readonly (infer I)[] ? (I extends readonly (infer J)[] ? J : I) : T;

/** `Depth` ends the paths of a type that holds itself. */
type Paths<T, Depth extends unknown[]> = T extends Scalar | null | undefined
  ? never
  : Depth['length'] extends 4
    ? string
    : { [K in keyof T & string]: K | `${K}.${Paths<Item<T[K]>, [...Depth, K]>}` }[keyof T & string];

/** The name or dotted path of one of the fields. */
export type FieldName<F> = string extends keyof F ? string : Extract<Paths<F, []>, string>;

/** The values that the field with the given name or path may have. */
export type FieldValue<F, Name> = F extends Scalar | null | undefined
  ? never
  : Name extends keyof F
    ? unknown extends F[Name]
      ? Scalar
      : Extract<Item<F[Name]>, Scalar>
    : Name extends `${infer Head extends keyof F & string}.${infer Rest}`
      ? FieldValue<Item<F[Head]>, Rest>
      : never;

/** What is left of the fields after `select`; all of them, if none is named. */
export type Selected<F, Names> = [Names] extends [never]
  ? F
  : string extends keyof F
    ? F
    : Pick<F, Names & keyof F> &
        Partial<Pick<F, Names extends `${infer Head}.${string}` ? Head & keyof F : never>>;

export interface Entry<F = Fields> {
  fields: F;
  labels?: readonly string[];
  key?: Key;
}

export interface Document<F = Fields> {
  id: number;
  key?: (string | number)[];
  fields: F;
  labels: string[];
}

/** Half-open UTF-16 offsets. */
export type Range = [start: number, end: number];

export interface Snippet {
  text: string;
  ranges: Range[];
}

export interface Hit<F = Fields> extends Document<F> {
  /** If `snippet` named a field. */
  snippet?: Snippet;
  /** By field, if `snippet` was a list. */
  snippets?: Record<string, Snippet>;
}

export interface Page<F = Fields> {
  hits: Hit<F>[];
  /** The `cursor` of the following page; `undefined` at the end. */
  next: string | undefined;
}

export interface KeyedId {
  key: (string | number)[];
  id: number;
}
