// The fields of the index that an import fills, those that it is about to add included.
import type { FieldKind } from '../../index.js';

/** The index's limit. The last place is kept for the field that takes the text of any more. */
const MAX_FIELDS = 4096;
const OVERFLOW_FIELD = 'other_fields';

export class Kinds extends Map<string, FieldKind> {
  /** The fields whose kinds an option or an export has named. */
  readonly asked = new Set<string>();

  /** Whether the index has this field, or can take it. */
  hasRoomFor(name: string): boolean {
    return this.size < MAX_FIELDS - 1 || this.has(name);
  }

  /** The text field for values whose own field has no room. In a full index, any must do. */
  overflowField(): string {
    if (this.size < MAX_FIELDS && !this.has(OVERFLOW_FIELD)) this.set(OVERFLOW_FIELD, 'text');
    if (this.get(OVERFLOW_FIELD) === 'text') return OVERFLOW_FIELD;
    for (const [name, kind] of this) if (kind === 'text') return name;
    return OVERFLOW_FIELD;
  }
}
