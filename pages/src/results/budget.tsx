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

  function whyLost({ reason, left }: LostProject) {
    const values = { left: money(left ?? 0, currency), minimum: unit(outcome.min_points) };
    return {
      no_votes: t("Nobody voted for it."),
      below_minimum: t("It is below the minimum: {minimum}.", values),
      does_not_fit: t("At its turn, the budget had only {left} left.", values),
      after_stop: t("Funding had stopped at an earlier project that did not fit."),
      supporters_short: t("Its supporters had only {left} left of their shares.", values),
    }[reason];
  }

  const row = ({ id, cost, points }: Project, reason?: string) => (
    <li key={id}>
      <bdi>{nameOf(names, id)}</bdi>
      <b>{money(cost, currency)}</b>
      <small>{reason ? `${unit(points)} · ${reason}` : unit(points)}</small>
    </li>
  );

  return (
    <>
      {voter_share !== null && (
        <p class="muted">
          {t("Shares rise for as long as the result fits the budget.")}{" "}
          {t("In the end, each voter’s share came to {share}.", {
            share: money(Math.round(voter_share * 100) / 100, currency),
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
