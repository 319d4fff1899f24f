// How a question is decided, in words for a voter.

import { money, plural, t } from "../shared/language";
import type { Decision } from "../shared/types";

export function methodInWords(decision: Decision, currency: string | null): string {
  switch (decision.kind) {
    case "top":
      return plural(
        decision.seats ?? 1,
        "The highest score wins {n} place.",
        "The highest scores win {n} places.",
      );
    case "stv":
      return t(
        "Single transferable vote, by the Scottish rules. Seats: {seats}. Whoever reaches the quota is elected. Their surplus, and the votes of whoever is last, pass to each ballot’s next preference.",
        { seats: decision.seats ?? 1 },
      );
    case "budget": {
      const values = { amount: money(decision.amount, currency) };
      if (decision.method === "equal_shares") {
        return t(
          "Method of Equal Shares: the budget of {amount} is divided equally among the voters, and a project is funded if its supporters can pay for it from their shares.",
          values,
        );
      }
      return decision.method === "greedy_stop"
        ? t(
            "Projects are funded from the highest score down, until one does not fit in the budget of {amount}.",
            values,
          )
        : t(
            "Projects are funded from the highest score down. One that no longer fits in the budget of {amount} is passed over.",
            values,
          );
    }
    case "majority": {
      const { share, quorum } = decision;
      const majority = share
        ? t("To pass, it needs at least {share} of the votes for and against.", { share })
        : t("To pass, it needs more votes for than against.");
      if (!quorum) return majority;
      return `${majority} ${t("The quorum is {quorum}, abstentions included.", { quorum })}`;
    }
  }
}
