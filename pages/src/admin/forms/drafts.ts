// Changing a draft. A field's name is its path in the request, as a problem's `field` spells it.

import { type Draft, drafts, type Values, without } from "../state";

const stepsOf = (name: string) => name.match(/[^.[\]]+/g) ?? [];

export const valueAt = (values: unknown, name: string): unknown =>
  stepsOf(name).reduce((inner, step) => (inner as Values | undefined)?.[step], values) ?? null;

/** An emptied inner field is left out, so that the API gives it its default. */
function withValue(inner: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  const next = withValue((inner as Values | undefined)?.[step], rest, value);
  if (Array.isArray(inner)) return Object.assign([...inner], { [step]: next });
  return { ...(inner as Values), [step]: next ?? undefined };
}

/** As the API sees them: the order of members does not matter, and null is the same as absent. */
export function same(a: unknown, b: unknown): boolean {
  if (!a || !b || typeof a !== "object" || typeof b !== "object")
    return (a ?? null) === (b ?? null);
  const [left, right] = [a as Values, b as Values];
  return Object.keys({ ...left, ...right }).every((key) => same(left[key], right[key]));
}

export const valuesOf = (draft: Draft): Values => ({ ...draft.base, ...draft.changes });

export function edited(draft: Draft, name: string, value: unknown): Draft {
  const [top = name, ...rest] = stepsOf(name);
  const whole = withValue(valuesOf(draft)[top], rest, value);
  const changes = same(whole, draft.base[top])
    ? without(draft.changes, top)
    : { ...draft.changes, [top]: whole };
  const clash = draft.clashes?.[top];
  const clashes = clash ? { ...draft.clashes, [top]: { ...clash, settled: true } } : draft.clashes;
  return { ...draft, changes, clashes };
}

/** The same changes on top of what someone else has saved. Where both differ, that is a clash. */
export function rebased(draft: Draft, theirs: Values): Draft {
  const moved = Object.keys(theirs).filter((name) => !same(theirs[name], draft.base[name]));
  const changes = Object.entries(draft.changes).filter(([name, mine]) => !same(mine, theirs[name]));
  const clashes = changes
    .filter(([name]) => moved.includes(name))
    .map(([name, mine]) => [name, { mine, theirs: theirs[name], settled: false }]);
  return {
    ...draft,
    base: theirs,
    changes: Object.fromEntries(changes),
    clashes: Object.fromEntries(clashes),
    moved,
  };
}

export function keepDraft(id: string, draft: Draft) {
  drafts.value = { ...drafts.peek(), [id]: draft };
}

export function dropDraft(id: string) {
  drafts.value = without(drafts.peek(), id);
}
