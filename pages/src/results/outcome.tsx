// A final outcome with its reasons. Draws nothing before there is one.

import { t } from "../shared/language";
import { Budget } from "./budget";
import { methodInWords } from "./method";
import type { CountProps } from "./ranking";
import { Stages } from "./stages";
import type { ElectionOutcome, Names } from "./types";
import { Verdict } from "./verdict";
import { nameOf, namesInText, unitOf } from "./words";

/** Its headings are h3, so it belongs under an h2. */
export function Outcome(props: CountProps) {
  const { poll, question, results, entries: names } = props;
  const { outcome } = results;
  if (!outcome) return <Verdict {...props} />;
  return (
    <div class="outcome">
      <Verdict {...props} />
      {(outcome.kind === "top" || outcome.kind === "stv") && (
        <ul class="winners" aria-label={t("Winners")}>
          {outcome.winners.map((id) => (
            <li key={id}>
              <bdi>{nameOf(names, id)}</bdi>
            </li>
          ))}
        </ul>
      )}
      {question.decision && <p class="muted">{methodInWords(question.decision, poll.currency)}</p>}
      {outcome.kind !== "majority" && <Lot outcome={outcome} names={names} />}
      {outcome.kind === "stv" && <Stages outcome={outcome} names={names} />}
      {outcome.kind === "budget" && (
        <Budget outcome={outcome} names={names} currency={poll.currency} unit={unitOf(question)} />
      )}
    </div>
  );
}

function Lot({ outcome, names }: { outcome: ElectionOutcome; names: Names }) {
  if (!outcome.by_lot) return <p class="muted">{t("Nothing was decided by lot.")}</p>;
  return (
    <div class="lot">
      <p>{t("The lot was fixed before voting opened. It put these equals in this order:")}</p>
      <ul>
        {outcome.ties.map((tie) => (
          <li key={tie.join()}>{namesInText(names, ...tie)}</li>
        ))}
      </ul>
    </div>
  );
}
