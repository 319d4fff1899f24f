// A question's count and its outcome, as the API gives them.

import type { BudgetMethod, Results } from "../shared/types";

interface Election {
  winners: number[];
  by_lot: boolean;
  /** Groups that only the lot told apart, luckiest first. */
  ties: number[][];
}

export interface TopOutcome extends Election {
  kind: "top";
  seats: number;
}

export interface Stage {
  action: "first_preferences" | "surplus" | "exclusion";
  /** Whose surplus is passed on, or who is excluded. */
  entry: number | null;
  tie_break: "earlier_stage" | "lot" | null;
  transfers: Record<number, number>;
  /** At the end of the stage, of all who are not excluded. */
  tallies: Record<number, number>;
  exhausted: number;
  rounding: number;
  elected: number[];
}

export interface StvOutcome extends Election {
  kind: "stv";
  seats: number;
  valid: number;
  quota: number;
  stages: Stage[];
}

export interface Project {
  id: number;
  cost: number;
  points: number;
}

export interface LostProject extends Project {
  reason: "no_votes" | "below_minimum" | "does_not_fit" | "after_stop" | "supporters_short";
  left: number | null;
}

export interface BudgetOutcome extends Election {
  kind: "budget";
  method: BudgetMethod;
  amount: number;
  min_points: number;
  spent: number;
  funded: Project[];
  lost: LostProject[];
  voter_share: number | null;
}

export interface MajorityOutcome {
  kind: "majority";
  passed: boolean;
  reason: "no_quorum" | "too_few_for" | null;
  for: number;
  against: number;
  abstain: number;
  needed: number;
  quorum: number;
}

export type ElectionOutcome = TopOutcome | StvOutcome | BudgetOutcome;
export type AnyOutcome = ElectionOutcome | MajorityOutcome;

export interface Count extends Results<AnyOutcome> {
  /** The poll's, when this was counted. */
  edition?: string;
  /** Ballots that answer any question. `ballots` are those that answer this one. */
  turnout?: number;
  /** With `?limit=`: how many entries stand, and how many past the limit tie with the last. */
  total?: number;
  tied?: number;
}

/** A catalog will do. */
export type Names = ReadonlyMap<number, { name: string }>;
