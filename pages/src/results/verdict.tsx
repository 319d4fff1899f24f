// What was decided, in the few lines that fit a projector.

import "./outcome.css";
import { money, plural, t } from "../shared/language";
import type { CountProps } from "./ranking";
import type { BudgetOutcome, ElectionOutcome, MajorityOutcome } from "./types";

export function Verdict({ poll, question, results: { outcome, final } }: CountProps) {
  if (!outcome) {
    // Past the sizes in docs/methods.md. The leaders below must not be taken for the winners.
    const note = t("These are only the totals. A vote this large is decided from its archive.");
    return final && question.decision ? <p class="notice">{note}</p> : null;
  }
  if (outcome.kind === "majority") return <MotionVerdict {...outcome} />;
  return (
    <div class="verdict">
      <p>
        <strong>{headline(outcome)}</strong>{" "}
        {outcome.kind === "budget" && <span>{spending(outcome, poll.currency)}</span>}{" "}
        {outcome.by_lot && <span>{t("A tie was decided by lot.")}</span>}
      </p>
      {outcome.kind === "budget" && (
        <span class="spending">
          <span style={{ width: `${(100 * outcome.spent) / (outcome.amount || 1)}%` }} />
        </span>
      )}
    </div>
  );
}

function headline(outcome: ElectionOutcome) {
  const n = outcome.winners.length;
  if (outcome.kind === "budget")
    return plural(n, "{n} project is funded.", "{n} projects are funded.");
  if (n < outcome.seats) return t("Places filled: {n} of {seats}.", { n, seats: outcome.seats });
  return outcome.kind === "stv"
    ? plural(n, "{n} seat is filled.", "{n} seats are filled.")
    : plural(n, "There is {n} winner.", "There are {n} winners.");
}

const spending = ({ spent, amount }: BudgetOutcome, currency: string | null) =>
  t("Spent: {spent} of {amount}.", {
    spent: money(spent, currency),
    amount: money(amount, currency),
  });

function MotionVerdict(outcome: MajorityOutcome) {
  const { passed, reason, needed, quorum } = outcome;
  const present = outcome.for + outcome.against + outcome.abstain;
  return (
    <div class={passed ? "verdict" : "verdict fallen"}>
      <p>
        <strong>{passed ? t("The motion passed.") : t("The motion did not pass.")}</strong>{" "}
        {reason === "no_quorum" ? (
          <span>
            {t("The quorum of {quorum} was not met: the votes cast came to {present}.", {
              quorum,
              present,
            })}
          </span>
        ) : (
          <span>
            {plural(
              needed,
              "It needed {n} vote in favour, and had {had}.",
              "It needed {n} votes in favour, and had {had}.",
              { had: outcome.for },
            )}{" "}
            {quorum > 0 && t("The quorum of {quorum} was met.", { quorum })}
          </span>
        )}
      </p>
    </div>
  );
}
