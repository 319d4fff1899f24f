// A single transferable vote, stage by stage: as bars against the quota, and as words and a table.

import "./stages.css";
import { useState } from "preact/hooks";
import { number, t } from "../shared/language";
import type { Names, Stage, StvOutcome } from "./types";
import { nameOf, namesInText } from "./words";

interface Props {
  outcome: StvOutcome;
  names: Names;
}

export function Stages({ outcome, names }: Props) {
  const [chosen, choose] = useState(0);
  const [spelledOut, spellOut] = useState(false);
  const { stages, quota, valid } = outcome;
  const stage = stages[chosen];
  if (!stage) {
    const note = t("This count has too many stages to show. They can be redone from the archive.");
    return valid ? <p class="muted">{note}</p> : null;
  }
  return (
    <section class="stages">
      <h3>{t("The count, stage by stage")}</h3>
      <p class="muted">{t("Valid votes: {valid}. Quota: {quota}.", { valid, quota })}</p>
      <div class="row">
        {stages.map((_, index) => (
          <button
            key={index}
            type="button"
            aria-label={stageName(index)}
            aria-pressed={index === chosen}
            onClick={() => choose(index)}
          >
            {number(index + 1)}
          </button>
        ))}
      </div>
      <figure>
        <figcaption aria-live="polite">
          <b>{stageName(chosen)}</b> {story(stage, names)}
        </figcaption>
        <Picture outcome={outcome} names={names} stage={stage} />
      </figure>
      <details onToggle={(event) => spellOut(event.currentTarget.open)}>
        <summary>{t("Every stage in words and figures")}</summary>
        {spelledOut && <InFull outcome={outcome} names={names} />}
      </details>
    </section>
  );
}

const stageName = (index: number) => t("Stage {n}", { n: index + 1 });

// Rounded down, so that nobody seems to reach a quota that they missed.
const roughly = (votes: number) => number(Math.floor(Math.round(votes * 1e5) / 1e3) / 100);

/** In the order of their first preferences, which they keep through the stages. */
function candidates({ stages }: StvOutcome) {
  const first = Object.entries(stages[0]?.tallies ?? {});
  return first.sort((a, b) => b[1] - a[1]).map(([id]) => Number(id));
}

function story({ action, entry, tie_break, elected }: Stage, names: Names) {
  const name = entry === null ? "" : namesInText(names, entry);
  const what = {
    first_preferences: t("First preferences are counted."),
    surplus: t("The surplus of {name} is transferred.", { name }),
    exclusion: t("{name} is last and is excluded. Those votes are transferred.", { name }),
  }[action];
  const how = {
    earlier_stage: t("A tie was decided by an earlier stage."),
    lot: t("A tie was decided by lot."),
  };
  const seats = elected.map((id) => t("{name} is elected.", { name: namesInText(names, id) }));
  return [what, ...(tie_break ? [how[tie_break]] : []), ...seats].join(" ");
}

function Picture({ outcome, names, stage }: Props & { stage: Stage }) {
  const { stages, quota } = outcome;
  const highest = Math.max(
    quota,
    ...stages.map(({ tallies }) => Math.max(...Object.values(tallies))),
  );
  const width = (votes: number) => `${(100 * votes) / highest}%`;
  const elected = stages.slice(0, stages.indexOf(stage) + 1).flatMap((each) => each.elected);
  return (
    <>
      <ul class="race" style={{ "--quota": width(quota) }}>
        {candidates(outcome).map((id) => {
          const [votes, gain = 0] = [stage.tallies[id], stage.transfers[id]];
          return (
            <li key={id} class={elected.includes(id) ? "elected" : undefined}>
              <span>
                <bdi>{nameOf(names, id)}</bdi>{" "}
                {elected.includes(id) && <small>✓ {t("elected")}</small>}
              </span>
              <span>
                {gain > 0 && <small>+{roughly(gain)}</small>}{" "}
                {votes === undefined ? <small>{t("excluded")}</small> : <b>{roughly(votes)}</b>}
              </span>
              <span class="lane">
                <span class="held" style={{ width: width((votes ?? 0) - gain) }} />
                <span class="gained" style={{ width: width(gain) }} />
              </span>
            </li>
          );
        })}
      </ul>
      <p class="key">
        <span class="quota">{t("Quota")}</span>
        <span class="gained">{t("Gained at this stage")}</span>
        <span>
          {t("Non-transferable")} <b>{roughly(stage.exhausted)}</b>
        </span>
      </p>
    </>
  );
}

function InFull({ outcome, names }: Props) {
  const { stages } = outcome;
  const row = (key: number | string, name: string, votes: (stage: Stage) => number | undefined) => (
    <tr key={key}>
      <th scope="row">
        <bdi>{name}</bdi>
      </th>
      {stages.map(votes).map((held, index) => (
        <td key={index}>{held === undefined ? "–" : number(held)}</td>
      ))}
    </tr>
  );
  return (
    <>
      <ol class="story">
        {stages.map((stage, index) => (
          <li key={index}>{story(stage, names)}</li>
        ))}
      </ol>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <div class="sideways" tabIndex={0}>
        <table>
          <caption>{t("Votes at the end of each stage")}</caption>
          <thead>
            <tr>
              <td />
              {stages.map((_, index) => (
                <th key={index} scope="col">
                  {stageName(index)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {candidates(outcome).map((id) => row(id, nameOf(names, id), (s) => s.tallies[id]))}
            {row("exhausted", t("Non-transferable"), (stage) => stage.exhausted)}
            {row("rounding", t("Lost in rounding"), (stage) => stage.rounding)}
          </tbody>
        </table>
      </div>
    </>
  );
}
