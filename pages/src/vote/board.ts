// An ideas board: a tap is a vote, and the counts are beside the entries.

import { computed, signal } from "@preact/signals";
import { call } from "../shared/api";
import { repeat } from "../shared/pacing";
import type { Results } from "../shared/types";
import pace from "./pace.json";
import { NO_PICKS, type Picks } from "./picks";
import { catalog, look, poll, route } from "./poll";

// A vote is in the counts after this long, with time to spare.
const COUNTING_SECONDS = 10;

export const isBoard = computed(() => {
  const { closes_at, results, questions } = poll.value;
  const [{ rule }] = questions;
  const oneTapIsValid = rule.kind === "approval" && (rule.min_choices ?? 0) <= 1;
  return !closes_at && results === "live" && questions.length === 1 && oneTapIsValid;
});

/** One voter's view of the counts, which includes their own votes at once. */
export class Counts {
  /** Undefined until the first look has ended, and empty if it failed. */
  readonly votes = signal<ReadonlyMap<number, number> | undefined>(undefined);
  /** The voter's picks that `votes` includes. */
  #counted: Picks | null = null;
  #latest: Picks = NO_PICKS;
  #changedAt = 0;

  /** Takes the voter's stored picks each time they are known. */
  follow(picks: Picks) {
    const differ = [...picks.keys()].sort().join() !== [...this.#latest.keys()].sort().join();
    if (this.#counted && differ) this.#changedAt = Date.now();
    this.#counted ??= picks;
    this.#latest = picks;
  }

  of(id: number, picked: boolean): number | undefined {
    const all = this.votes.value?.get(id);
    if (all === undefined) return undefined;
    const mine = this.#counted ? this.#counted.has(id) : picked;
    return Math.max(0, all - Number(mine)) + Number(picked);
  }

  watch(signal: AbortSignal) {
    repeat(async () => {
      await this.#read().catch(() => {
        this.votes.value ??= new Map();
      });
      return pace.seconds_between_board_counts;
    }, signal);
  }

  async #read() {
    // Counts read now might or might not hold the voter's last tap.
    const unsettled = () => Date.now() - this.#changedAt < COUNTING_SECONDS * 1000;
    if (unsettled()) return;
    const { entries } = await call<Results>("GET", route("results"), { seconds: 10 });
    if (unsettled()) return;
    this.#counted &&= this.#latest;
    this.votes.value = new Map(entries.map(({ id, votes }) => [id, votes]));
    if (entries.some(({ id }) => catalog.peek()?.has(id) === false)) await look();
  }
}
