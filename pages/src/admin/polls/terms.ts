// A poll's settings, in the form's words.

import { money, number } from "../../shared/language";
import type { Decision, Poll, Question, Rule } from "../../shared/types";

export const RULES = {
  single: "One choice",
  approval: "Several choices",
  points: "Points to share",
  ranked: "A ranking",
  motion: "For, against or abstain",
};

export const DECISIONS = {
  top: "The most votes win",
  stv: "Single transferable vote",
  budget: "Funding from a budget",
  majority: "A majority",
};

export const FITTING: Record<Rule["kind"], Decision["kind"][]> = {
  single: ["top", "budget"],
  approval: ["top", "budget"],
  points: ["top", "budget"],
  ranked: ["stv", "top", "budget"],
  motion: ["majority"],
};

export const METHODS = {
  greedy: "Most votes first, skipping what does not fit",
  greedy_stop: "Most votes first, until one does not fit",
  equal_shares: "Method of Equal Shares",
};

export const ACCESS = {
  code: "People with a code",
  open: "Anyone with the link",
  app: "Users of your own app",
};

export const RESULTS = {
  sealed: "Sealed until final",
  after_close: "Once the result is final",
  live: "Live, during the vote",
  organiser: "When you reveal them",
};

export const CERTIFY = {
  auto: "By itself, after the close",
  manual: "When you certify it",
};

export const LIMITS = {
  min_choices: "Fewest choices",
  max_choices: "Most choices",
  max_cost: "Most a ballot may cost",
  min_total: "Fewest points in all",
  max_total: "Points in all",
  max_each: "Most for one entry",
  seats: "Seats",
  amount: "Budget",
  min_points: "Fewest votes to be funded",
  share: "Share needed",
  quorum: "Quorum",
};

export const ENTRY_LIMITS =
  "A poll takes 5,000, or fewer if each stands in many questions. Single transferable vote takes 200, and Equal Shares 250.";

export const NAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9_\\-]{0,63}";

export const hasEntries = (question: Question) => question.rule.kind !== "motion";

export const usesCosts = ({ rule, decision }: Question) =>
  decision?.kind === "budget" || (rule.kind === "approval" && rule.max_cost != null);

export const titleOf = (question: Question, poll: Poll) => question.title ?? poll.title;

export const questionOptions = (poll: Poll) =>
  Object.fromEntries(poll.questions.map((question) => [question.id, titleOf(question, poll)]));

/** Such as "Several choices (most choices: 3)". */
export function inWords(part: Rule | Decision, currency: string | null): string {
  const settings = Object.entries(part).flatMap(([name, value]) => {
    if (name === "kind" || value == null) return [];
    if (name === "method") return METHODS[value as keyof typeof METHODS].toLowerCase();
    const label = LIMITS[name as keyof typeof LIMITS].toLowerCase();
    if (typeof value !== "number") return `${label}: ${value}`;
    return `${label}: ${["amount", "max_cost"].includes(name) ? money(value, currency) : number(value)}`;
  });
  const kind = { ...RULES, ...DECISIONS }[part.kind];
  return settings.length ? `${kind} (${settings.join("; ")})` : kind;
}

export const questionInWords = ({ rule, decision, groups }: Question, currency: string | null) =>
  [
    inWords(rule, currency),
    decision && inWords(decision, currency),
    groups && `Only for ${groups.join(", ")}`,
  ]
    .filter(Boolean)
    .join(". ");
