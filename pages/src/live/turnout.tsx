// How many have voted, and the curve of how they came in.

import { useRef } from "preact/hooks";
import { Figure } from "../results/figure";
import { timeSince } from "../results/status";
import { seen } from "../results/watching";
import { ballots as ballotsInWords } from "../results/words";
import { t } from "../shared/language";
import type { Poll, Sample } from "../shared/types";

interface Point {
  at: number;
  ballots: number;
}

const SIZE = 100;
const MOST_SIGHTINGS = 900;
// A series that starts later than this after the opening has lost its beginning.
const FIRST_SAMPLE_MS = 120_000;

export function Turnout({ poll }: { poll: Poll }) {
  const { ballots, series, heardAt } = seen.value;
  const sightings = useRef<Point[]>([]);
  if (ballots === null) return <section class="panel turnout" />;

  const last = { at: Math.min(heardAt, Date.parse(poll.closes_at ?? "") || Infinity), ballots };
  sightings.current = [...thinned(sightings.current.filter(({ at }) => at < last.at)), last];
  const points = timeline(poll, series, sightings.current);
  const [first = last] = points;
  const curve = curveThrough(points, first.at, last.at);
  const label = timeSince(first.at);

  return (
    <section class="panel turnout">
      <h2 class="eyebrow">{t("Turnout")}</h2>
      <p class="figure">
        <Figure n={ballots} phrase={ballotsInWords} />
      </p>
      <div class="chart">
        <svg
          viewBox={`0 0 ${SIZE} ${SIZE}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={t("Turnout over time, from {from} to {ballots}", {
            from: first.ballots,
            ballots: ballotsInWords(ballots),
          })}
        >
          <path class="area" d={`${curve}V${SIZE}H0z`} />
          <path class="line" d={curve} />
        </svg>
      </div>
      <p class="axis">
        <span>{label(first.at)}</span>
        <span>{label(last.at)}</span>
      </p>
    </section>
  );
}

/** A screen may stay on for weeks. Its older sightings get fewer, but the first one stays. */
const thinned = (sightings: Point[]) =>
  sightings.length < MOST_SIGHTINGS ? sightings : sightings.filter((_, index) => index % 2 === 0);

/** The server samples once a minute. From when this page opened, its own sightings are finer. */
function timeline(poll: Poll, series: Sample[], sightings: Point[]): Point[] {
  const since = sightings[0]?.at ?? Infinity;
  const samples = series.map(({ at, ballots }) => ({ at: Date.parse(at), ballots }));
  const points = [...samples.filter(({ at }) => at < since), ...sightings];
  const opening = { at: Date.parse(poll.opens_at), ballots: 0 };
  const gap = (points[0]?.at ?? 0) - opening.at;
  return gap > 0 && gap < FIRST_SAMPLE_MS ? [opening, ...points] : points;
}

function curveThrough(points: Point[], start: number, end: number) {
  const most = Math.max(1, ...points.map(({ ballots }) => ballots));
  const x = ({ at }: Point) => (end > start ? (SIZE * (at - start)) / (end - start) : SIZE);
  const y = (point?: Point) => (SIZE * (1 - (point?.ballots ?? 0) / most)).toFixed(2);
  return `M0 ${y(points[0])}${points.map((p) => `L${x(p).toFixed(2)} ${y(p)}`).join("")}`;
}
