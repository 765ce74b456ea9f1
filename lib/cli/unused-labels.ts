// Finds the labels in typed text that no document has. Negated, one of them matches everything.
import { type Index, Query } from '../index.js';

export interface UnusedLabel {
  message: string;
  isNegated: boolean;
  /** Whether documents have it in another letter case, which the query does not name too. */
  isMiscased: boolean;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
/** A part of a query as `toString` writes it: a sign, then a bracket, a label or anything else. */
const PART = new RegExp(
  String.raw`(-*)(?:(\))|(~(?:${QUOTED}|[^\s()]+))|(?:${QUOTED}|[^\s()"])*(\(?))`,
  'gs',
);

/** Each label as it is typed, and whether it stands negated anywhere. */
function labelsIn(text: string): Map<string, boolean> {
  const labels = new Map<string, boolean>();
  const groups = [false];
  for (const [, sign = '', closes, label, opens] of String(Query.parse(text)).matchAll(PART)) {
    const isNegated = groups.at(-1) !== (sign.length % 2 === 1);
    if (opens) groups.push(isNegated);
    else if (closes) groups.pop();
    else if (label) labels.set(label, labels.get(label) || isNegated);
  }
  return labels;
}

export function unusedLabels(index: Index, text: string): UnusedLabel[] {
  const named = labelsIn(text);
  const unused = [...named].filter(([label]) => index.search(label, { limit: 1 }).length === 0);
  if (unused.length === 0) return [];
  const known = [...index.labelCounts().keys()].map((name) => String(Query.label(name)));
  return unused.map(([label, isNegated]) => {
    const twin = known.find(
      (other) => other.toLowerCase() === label.toLowerCase() && !named.has(other),
    );
    const message = `no document has the label ${label}${twin ? `, but some have ${twin}` : ''}`;
    return { message, isNegated, isMiscased: twin !== undefined };
  });
}
