// What a budget paid for, and why each other project lost.

import { money, t } from "../shared/language";
import type { BudgetOutcome, LostProject, Names, Project } from "./types";
import { nameOf } from "./words";

interface Props {
  outcome: BudgetOutcome;
  names: Names;
  currency: string | null;
  unit: (n: number) => string;
}

export function Budget({ outcome, names, currency, unit }: Props) {
  const { funded, lost, voter_share } = outcome;
  const price = (amount: number | null) => money(amount ?? 0, currency);

  function whyLost({ reason, left }: LostProject) {
    switch (reason) {
      case "no_votes":
        return t("Nobody voted for it.");
      case "below_minimum":
        return t("It is below the minimum: {minimum}.", { minimum: unit(outcome.min_points) });
      case "does_not_fit":
        return t("At its turn, the budget had only {left} left.", { left: price(left) });
      case "after_stop":
        return t("Funding had stopped at an earlier project that did not fit.");
      case "supporters_short":
        return t("Its supporters had only {left} left of their shares.", { left: price(left) });
    }
  }

  const row = ({ id, cost, points }: Project, reason?: string) => (
    <li key={id}>
      <bdi>{nameOf(names, id)}</bdi>
      <b>{price(cost)}</b>
      <small>{reason ? `${unit(points)} · ${reason}` : unit(points)}</small>
    </li>
  );

  return (
    <>
      {voter_share !== null && (
        <p class="muted">
          {t("Shares rise for as long as the result fits the budget.")}{" "}
          {t("In the end, each voter’s share came to {share}.", {
            share: price(Math.round(voter_share * 100) / 100),
          })}
        </p>
      )}
      {funded.length > 0 && (
        <section>
          <h3>{t("Funded")}</h3>
          <ol class="projects funded">{funded.map((project) => row(project))}</ol>
        </section>
      )}
      {lost.length > 0 && (
        <section>
          <h3>{t("Not funded")}</h3>
          <ol class="projects">{lost.map((project) => row(project, whyLost(project)))}</ol>
        </section>
      )}
    </>
  );
}
