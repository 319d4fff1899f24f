// What a viewer is told of the poll's state and of the connection.

import "./status.css";
import { computed, signal } from "@preact/signals";
import { now, stateNow } from "../shared/clock";
import { dayAndTime, t, time } from "../shared/language";
import { seen } from "./watching";

const TICK_MS = 250;
const HALF_DAY_MS = 12 * 3_600_000;

/** The server's time in whole seconds. Whatever reads it is drawn again as time passes. */
export const second = signal(Math.floor(now() / 1000));
setInterval(() => {
  second.value = Math.floor(now() / 1000);
}, TICK_MS);

/** By the clock, so that a poll closes on time on a screen that has lost its connection. */
export const pollState = computed(() => {
  const [{ poll }] = [seen.value, second.value];
  return poll ? stateNow(poll) : "closed";
});

/** The time of day, with the day if that is not plain. */
export const timeSince = (since: number) => (now() - since > HALF_DAY_MS ? dayAndTime : time);

export function Connection() {
  const { cutOff, heardAt } = seen.value;
  return (
    <p class="notice connection" role="status">
      {cutOff
        ? t("No connection. This is how things stood at {time}. Trying again…", {
            time: timeSince(heardAt)(heardAt),
          })
        : null}
    </p>
  );
}
