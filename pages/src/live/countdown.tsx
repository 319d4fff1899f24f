// The time until a poll opens or closes, by the server's clock.

import { pollState, second } from "../results/status";
import { nextChange } from "../shared/clock";
import { plural, t } from "../shared/language";
import type { Poll } from "../shared/types";

const URGENT_SECONDS = 60;
const DAY_SECONDS = 86_400;

export function Countdown({ poll }: { poll: Poll }) {
  const [state, moment] = [pollState.value, nextChange(poll)];
  if (!moment) return null;
  const seconds = Math.max(0, Math.floor(Date.parse(moment) / 1000) - second.value);
  return (
    <p class={seconds <= URGENT_SECONDS ? "countdown urgent" : "countdown"} role="timer">
      <span class="eyebrow">{state === "scheduled" ? t("Opens in") : t("Closes in")}</span>{" "}
      <b>{spell(seconds)}</b>
    </p>
  );
}

function spell(seconds: number) {
  const rest = new Date(seconds * 1000);
  const days = Math.floor(seconds / DAY_SECONDS);
  if (!days) return rest.toISOString().slice(11, 19).replace(/^00:/, "");
  return plural(days, "{n} day {hours} h", "{n} days {hours} h", { hours: rest.getUTCHours() });
}
