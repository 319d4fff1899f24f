// A question's count: its entries in order, or a motion's three sides.

import { useState } from "preact/hooks";
import { money, number, t } from "../shared/language";
import type { Motion, Poll, Question, Standing } from "../shared/types";
import { Bars, type Row } from "./bars";
import type { Count, ElectionOutcome, Names } from "./types";
import { countHeading, nameOf, unitOf, votes } from "./words";

export const FIRST_ROWS = 10;
const MORE_ROWS = 200;

export interface CountProps {
  poll: Poll;
  question: Question;
  results: Count;
  entries: Names;
}

interface Props extends CountProps {
  /** For a page that decides how many rows show, such as one that fetches only those. */
  rows?: number;
  onRows?: (rows: number) => void;
  reveal?: boolean;
}

export function Ranking(props: Props) {
  const { question, results, reveal } = props;
  const [ownRows, setOwnRows] = useState(FIRST_ROWS);
  const { rows = ownRows, onRows = setOwnRows } = props;
  const standings = winnersFirst(results);
  const shown = standings.slice(0, rows);
  const others = (results.total ?? standings.length) - shown.length;

  return (
    <div class="ranking">
      <p class="eyebrow" aria-live="polite">
        {countHeading(question, results)}
      </p>
      {results.motion ? (
        <MotionBars {...results.motion} />
      ) : (
        <Bars
          rows={shown.map(rowMaker(props))}
          full={results.entries[0]?.points ?? 0}
          unit={unitOf(question)}
          reveal={reveal}
        />
      )}
      {!results.motion && !shown.length && <p class="muted">{t("There are no entries yet.")}</p>}
      {(others > 0 || rows > FIRST_ROWS) && (
        <div class="row">
          {others > 0 && (
            <button type="button" class="quiet" onClick={() => onRows(moreThan(rows))}>
              {andMore(others, tiedBelow(results, shown))}
            </button>
          )}
          {rows > FIRST_ROWS && (
            <button type="button" class="quiet" onClick={() => onRows(FIRST_ROWS)}>
              {t("Show fewer")}
            </button>
          )}
        </div>
      )}
    </div>
  );
}

export const motionNames = (): Record<Motion, string> => ({
  for: t("For"),
  against: t("Against"),
  abstain: t("Abstain"),
});

function MotionBars(sides: Record<Motion, number>) {
  const marks = { for: "+", against: "−", abstain: "○" };
  const rows = (["for", "against", "abstain"] as const).map((side) => ({
    key: side,
    mark: marks[side],
    name: motionNames()[side],
    score: sides[side],
    leads: false,
  }));
  return <Bars rows={rows} full={sides.for + sides.against + sides.abstain} unit={votes} />;
}

// Every reader asks for the same few lengths, which the edge can then share.
const moreThan = (rows: number) => Math.max(rows, FIRST_ROWS) + MORE_ROWS;

const electionIn = ({ outcome }: Count) => (outcome?.kind === "majority" ? null : outcome);

/** Transfers or costs can take a winner past entries with more votes. */
function winnersFirst(results: Count): Standing[] {
  const winners = new Set(electionIn(results)?.winners);
  return [...results.entries].sort((a, b) => Number(winners.has(b.id)) - Number(winners.has(a.id)));
}

function rowMaker({ poll, results, entries }: CountProps) {
  const outcome = electionIn(results);
  const won = outcome ? winnersTags(outcome, poll.currency) : null;
  const all = results.entries;
  const sharing = new Map<number | undefined, number>([[all.at(-1)?.rank, results.tied ?? 0]]);
  for (const { rank } of all) sharing.set(rank, (sharing.get(rank) ?? 0) + 1);

  return ({ id, rank, points }: Standing): Row => {
    const row = { key: id, name: nameOf(entries, id), score: points };
    if (won?.has(id)) return { ...row, mark: "✓", tag: won.get(id), leads: true };
    if (!points) return { ...row, mark: "–", leads: false };
    const tag = sharing.get(rank) === 1 ? undefined : t("tied");
    return { ...row, mark: number(rank), tag, leads: !won && rank === 1 };
  };
}

function winnersTags(outcome: ElectionOutcome, currency: string | null) {
  if (outcome.kind === "budget") {
    const tag = (cost: number) => t("funded: {cost}", { cost: money(cost, currency) });
    return new Map(outcome.funded.map(({ id, cost }) => [id, tag(cost)]));
  }
  const tag = outcome.kind === "stv" ? t("elected") : t("wins");
  return new Map(outcome.winners.map((id) => [id, tag]));
}

function tiedBelow({ entries, tied = 0 }: Count, shown: Standing[]) {
  const last = shown.at(-1);
  if (!last?.points) return 0;
  const among = (list: Standing[]) => list.filter(({ rank }) => rank === last.rank).length;
  return among(entries) - among(shown) + (entries.at(-1)?.rank === last.rank ? tied : 0);
}

const andMore = (n: number, tied: number) =>
  tied
    ? t("And {n} more ({tied} tied with the last above)", { n, tied })
    : t("And {n} more", { n });
