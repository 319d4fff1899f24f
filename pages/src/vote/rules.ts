// What a rule allows. The API has the last word; tests hold both to the same examples.

import type { Catalog } from "../shared/entries";
import type { Rule } from "../shared/types";
import type { Picks } from "./picks";

// The API's own limits.
const PICKS_PER_BALLOT = 1000;
const POINTS_PER_PICK = 1_000_000;

type LimitName = `${"min" | "max"}_${"choices" | "total"}` | "max_each" | "max_cost";
export type Limits = Record<LimitName, number>;
export type Spent = Record<"choices" | "total" | "cost", number>;

/** Every limit as a number, with 0 or Infinity where the rule sets none. */
export function limitsOf(rule: Rule): Limits {
  const set: { kind: string } & Partial<Record<LimitName, number | null>> = rule;
  return {
    min_choices: set.min_choices ?? 0,
    max_choices: takesOne(rule) ? 1 : (set.max_choices ?? Infinity),
    min_total: set.min_total ?? 0,
    max_total: set.max_total ?? Infinity,
    max_each: set.max_each ?? Infinity,
    max_cost: set.max_cost ?? Infinity,
  };
}

export const takesOne = ({ kind }: Rule) => kind === "single" || kind === "motion";

/** Money has three decimals at most, so it adds up exactly in thousandths. */
export const addMoney = (a: number, b: number) =>
  (Math.round(a * 1000) + Math.round(b * 1000)) / 1000;

export function spentOn(picks: Picks, catalog: Catalog | null): Spent {
  const spent = { choices: picks.size, total: 0, cost: 0 };
  for (const [id, points] of picks) {
    spent.total += points;
    spent.cost = addMoney(spent.cost, catalog?.get(id)?.cost ?? 0);
  }
  return spent;
}

export interface Room {
  /** The most that the entry can have, with the other picks as they are. */
  points: number;
  /** The limit that allows no more. */
  limit: "max_choices" | "max_total" | "max_each" | "max_cost";
}

export function roomFor(id: number, picks: Picks, rule: Rule, catalog: Catalog | null): Room {
  const limits = limitsOf(rule);
  const spent = spentOn(picks, catalog);
  if (!picks.has(id)) {
    if (spent.choices >= Math.min(limits.max_choices, PICKS_PER_BALLOT)) {
      return { points: 0, limit: "max_choices" };
    }
    if (addMoney(spent.cost, catalog?.get(id)?.cost ?? 0) > limits.max_cost) {
      return { points: 0, limit: "max_cost" };
    }
  }
  const each = Math.min(limits.max_each, POINTS_PER_PICK);
  const left = limits.max_total - spent.total + (picks.get(id) ?? 0);
  return left < each ? { points: left, limit: "max_total" } : { points: each, limit: "max_each" };
}

/** The minimum that these picks miss. A blank answer misses none. */
export function shortOf(rule: Rule, picks: Picks): "min_choices" | "min_total" | null {
  const limits = limitsOf(rule);
  if (!picks.size) return null;
  if (picks.size < limits.min_choices) return "min_choices";
  return spentOn(picks, null).total < limits.min_total ? "min_total" : null;
}
