// The projector, /p/{poll}/live. It uses only public routes, which the edge caches.

import "../shared/base.css";
import "./main.css";
import "./screens.css";
import { effect } from "@preact/signals";
import { Connection } from "../results/status";
import { CROWD_SECONDS, isSettled, type Seen, seen, watch } from "../results/watching";
import { mount, NoSuchPoll } from "../shared/parts";
import { Screen } from "./screen";
import { isProjector, questionShown, rowsWanted } from "./steps";

// With its jitter at most 1.7 s, which leaves room in 3 s for the edge's and the function's caches.
const PROJECTOR_SECONDS = 1.2;
// A projector outlives a result: a rehearsal is cleared, or an entry is erased.
const IDLE_PROJECTOR_SECONDS = 15;

function seconds(seen: Seen) {
  if (isSettled(seen)) return isProjector() ? IDLE_PROJECTOR_SECONDS : Infinity;
  return isProjector() && seen.poll ? PROJECTOR_SECONDS : CROWD_SECONDS;
}

const look = watch({
  showing: (poll) => [[questionShown(poll).id, rowsWanted.value]],
  seconds,
  series: true,
});

effect(() => {
  document.title = seen.value.poll?.title ?? document.title;
});

function App() {
  const { poll } = seen.value;
  return (
    <>
      {poll ? <Screen key={poll.round} poll={poll} look={look} /> : <NoSuchPoll />}
      <Connection />
    </>
  );
}

mount(<App />);
