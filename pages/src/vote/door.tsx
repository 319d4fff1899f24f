// The way in for someone who is not signed in, and the way out for the phone's next voter.

import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../shared/language";
import { plainCode, solving } from "./admission";
import { poll } from "./poll";
import { enterCode, leave, session, signingIn } from "./session";
import { sentences, whySignedOut } from "./wording";

export function Door() {
  const { turn, sync, ballot, reason, changes } = session.value;
  const code = sync?.voter.identity.code;
  const door = useRef<HTMLDivElement>(null);
  const used = useRef(false);
  // What had the focus is gone once someone has come in or left.
  useLayoutEffect(() => {
    if (used.current) door.current?.querySelector<HTMLElement>(code ? "span" : "input")?.focus();
  }, [code]);

  const { access } = poll.value;
  const typing = access === "code" && (used.current || !signingIn.value);
  const problem = sentences(
    signingIn.value === "retrying" && t("No connection. Trying again…"),
    !signingIn.value && reason && whySignedOut(reason),
    changes === "unsaved" && t("Your changes were not saved."),
    changes === "unconfirmed" && t("Your last changes may not have been saved."),
  );

  useLayoutEffect(() => {
    if (problem) door.current?.scrollIntoView({ block: "nearest" });
  }, [problem]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    used.current = true;
    const typed = new FormData(event.target as HTMLFormElement).get("code");
    if (!signingIn.value) enterCode(String(typed));
  }

  function exit() {
    used.current = true;
    leave();
  }

  if (sync) {
    return (
      <div class="door" ref={door}>
        {code && (
          <p class="way-out">
            <span tabIndex={-1}>
              {t("Your code ends in {ending}.", { ending: plainCode(code).slice(-4) })}
            </span>
            <button type="button" class="quiet" disabled={!!ballot.sending.value} onClick={exit}>
              {t("Use another code")}
            </button>
          </p>
        )}
      </div>
    );
  }
  if (signingIn.value === "waiting" && !typing) {
    return (
      <div class="door" ref={door}>
        <p class="way-out" role="status">
          {solving.value ? t("Checking your browser. This takes a moment…") : t("Signing you in…")}
        </p>
      </div>
    );
  }
  return (
    <div class="door" ref={door}>
      <div class="panel stack">
        <p class="error" role="alert">
          {problem}
        </p>
        {typing && (
          <form key={turn} class="field" onSubmit={submit}>
            <label for="code">{t("Enter your voting code")}</label>
            <small id="code-hint">
              {t("It has 12 letters and digits, and is on your card or in your invitation.")}
            </small>
            <div class="row">
              <input
                id="code"
                name="code"
                class="code"
                required
                placeholder="XXXX-XXXX-XXXX"
                autocapitalize="characters"
                autocomplete="off"
                spellcheck={false}
                aria-describedby="code-hint"
              />
              <button type="submit" class="primary">
                {t("Continue")}
              </button>
            </div>
          </form>
        )}
        {access === "app" && <p>{t("To vote, open this page from the organiser’s app.")}</p>}
      </div>
    </div>
  );
}
