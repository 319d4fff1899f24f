// What a voter presses on a card. A rule may grant less than was asked, and the control shows that.

import { useId } from "preact/hooks";
import { number, t } from "../shared/language";

interface Control {
  name: string;
  points: number;
  editable: boolean;
  /** Asks for these points, and gives back those granted. */
  give: (points: number) => number;
}

export function Tick(props: Control & { radio: boolean; place?: number }) {
  const { name, points, editable, give, radio, place } = props;
  const placeId = useId();
  return (
    <label class="tick">
      <input
        type={radio ? "radio" : "checkbox"}
        name="choice"
        aria-label={name}
        aria-describedby={place ? placeId : undefined}
        checked={points > 0}
        disabled={!editable}
        onChange={({ currentTarget: input }) => {
          input.checked = give(Number(input.checked)) > 0;
        }}
      />
      {place ? (
        <span class="place" id={placeId}>
          {number(place)}
        </span>
      ) : null}
    </label>
  );
}

export function Stepper(props: Control & { onTyping: (typing: boolean) => void }) {
  const { name, points, editable, give, onTyping } = props;
  return (
    <div class="stepper">
      <button
        type="button"
        aria-label={t("One point less for {name}", { name })}
        disabled={!editable}
        onClick={() => give(Math.max(0, points - 1))}
      >
        −
      </button>
      <input
        type="number"
        inputMode="numeric"
        min={0}
        placeholder="0"
        aria-label={t("Points for {name}", { name })}
        value={points || ""}
        disabled={!editable}
        // What is typed replaces what was there. WebKit would set a caret as the press ends.
        onMouseUp={(event) => event.preventDefault()}
        onClick={({ currentTarget }) => currentTarget.select()}
        onFocus={({ currentTarget }) => {
          currentTarget.select();
          onTyping(true);
        }}
        onBlur={() => onTyping(false)}
        onInput={({ currentTarget: input }) => {
          input.value = String(give(Math.max(0, Math.trunc(input.valueAsNumber) || 0)) || "");
        }}
      />
      <button
        type="button"
        aria-label={t("One point more for {name}", { name })}
        disabled={!editable}
        onClick={() => give(points + 1)}
      >
        +
      </button>
    </div>
  );
}
