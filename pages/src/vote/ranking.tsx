// Changing the order of a ranking, by tap or by keyboard.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../shared/dialog";
import { number, t } from "../shared/language";
import type { Question } from "../shared/types";
import type { Ballot } from "./ballot";
import { placed } from "./picks";
import { nameOf } from "./poll";

interface Props {
  ballot: Ballot;
  question: Question;
  onClose: () => void;
}

export function RankingDialog({ ballot, question, onClose }: Props) {
  const [announcement, announce] = useState("");
  const pressed = useRef<HTMLElement | null>(null);
  // A row that moves loses the focus.
  useLayoutEffect(() => pressed.current?.focus());
  const picks = ballot.shownIn(question);

  function mover(id: number, to: number, label: string, arrow: string) {
    const possible = to >= 0 && to < picks.size;
    function move({ currentTarget }: { currentTarget: HTMLElement }) {
      if (!possible) return;
      pressed.current = currentTarget;
      ballot.set(question, placed(picks, id, to));
      announce(t("{name} is now number {n}.", { name: nameOf(id), n: to + 1 }));
    }
    return (
      <button type="button" aria-label={label} aria-disabled={!possible} onClick={move}>
        {arrow}
      </button>
    );
  }

  return (
    <Dialog title={t("Your ranking")} onClose={onClose}>
      <div class="stack">
        <ol class="ranking">
          {[...picks.keys()].map((id, place) => (
            <li key={id}>
              <b class="place">{number(place + 1)}</b>
              <span dir="auto">{nameOf(id)}</span>
              {mover(id, place - 1, t("Move up: {name}", { name: nameOf(id) }), "↑")}
              {mover(id, place + 1, t("Move down: {name}", { name: nameOf(id) }), "↓")}
            </li>
          ))}
        </ol>
        <p class="unseen" role="status">
          {announcement}
        </p>
        <button type="button" class="primary" onClick={onClose}>
          {t("Done")}
        </button>
      </div>
    </Dialog>
  );
}
