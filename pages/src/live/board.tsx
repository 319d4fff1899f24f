// One question's count, as large as the screen allows. A title is never cut: it wraps, the type
// shrinks, and when that would make it too small to read, rows are left off the end.

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { methodInWords } from "../results/method";
import { FIRST_ROWS, Ranking } from "../results/ranking";
import type { Count } from "../results/types";
import { Verdict } from "../results/verdict";
import { namesIn } from "../results/words";
import { t } from "../shared/language";
import type { Poll, Question } from "../shared/types";
import { rowsWanted } from "./steps";

const SIZES_IN_REM = [2.4, 2.1, 1.85, 1.65, 1.5, 1.35, 1.25, 1.15, 1.05];

const windowSize = signal("");
addEventListener("resize", () => {
  windowSize.value = `${innerWidth} ${innerHeight}`;
});

interface Props {
  poll: Poll;
  question: Question;
  results: Count | undefined;
  reveal: boolean;
  look: () => void;
}

export function Board({ poll, question, results, reveal, look }: Props) {
  const board = useRef<HTMLDivElement>(null);
  const titles = results?.entries.slice(0, FIRST_ROWS).map(({ title }) => title);
  const content = JSON.stringify([windowSize.value, results?.final, titles]);
  const [room, setRoom] = useState({ content, rows: FIRST_ROWS });
  const fitting = room.content === content ? room.rows : FIRST_ROWS;

  useLayoutEffect(() => {
    if (board.current && !fit(board.current) && fitting > 1)
      setRoom({ content, rows: fitting - 1 });
  });

  if (!results) return <p class="muted">{t("Loading…")}</p>;
  const props = { poll, question, results, entries: namesIn(results) };
  function show(rows: number) {
    rowsWanted.value = rows;
    look();
  }
  return (
    <div class="board" ref={board}>
      <Verdict {...props} />
      <Ranking
        {...props}
        rows={rowsWanted.value > FIRST_ROWS ? rowsWanted.value : fitting}
        onRows={show}
        reveal={reveal}
      />
      {question.decision?.kind === "majority" && (
        <p class="muted">{methodInWords(question.decision, poll.currency)}</p>
      )}
    </div>
  );
}

/** Sets the largest size at which the board holds its rows, and says whether there is one. */
function fit(board: HTMLElement) {
  // Offsets, unlike scrollHeight, are the same while rows slide.
  const last = board.lastElementChild as HTMLElement;
  return SIZES_IN_REM.some((size) => {
    board.style.setProperty("--fitted", `${size}rem`);
    return last.offsetTop + last.offsetHeight <= board.clientHeight + 1;
  });
}
