import "../shared/base.css";
import { useState } from "preact/hooks";
import { call, nullIf, pollPath } from "../shared/api";
import { speakReadersLanguage, t } from "../shared/language";
import { resultsLink, secretIn, votingLink } from "../shared/links";
import { Message, mount } from "../shared/parts";

/** The poll that a name or a pasted link means, and the fragment that signs its voter in. */
function destination(typed: string) {
  const text = typed.replaceAll("%23", "#").replace(/%3D/gi, "=");
  const id = /(?:^|\/)p\/([\w-]+)/.exec(text)?.[1] ?? /^\W*([\w-]+)\W*$/.exec(text)?.[1];
  const secret = ["code", "token"].find((name) => secretIn(text, name));
  return { id, fragment: secret ? `#${secret}=${secretIn(text, secret)}` : "" };
}

function Home() {
  const [typed, setTyped] = useState("");
  const [trouble, setTrouble] = useState("");

  async function go(wish: "vote" | "watch") {
    const { id, fragment } = destination(typed.trim());
    setTrouble("");
    try {
      if (id && (await call("GET", pollPath(id)).catch(nullIf("poll_not_found")))) {
        location.assign(wish === "vote" ? votingLink(id) + fragment : resultsLink(id));
      } else {
        setTrouble(t("No vote has that name. Capital letters matter."));
      }
    } catch {
      setTrouble(t("No connection. Try again."));
    }
  }

  return (
    <Message heading={t("Join a vote")}>
      {location.pathname !== "/" && <p class="notice">{t("There is no page at this address.")}</p>}
      <p class="muted">
        {t(
          "Scan the QR code or follow the link that you were given. Or type the vote’s name here.",
        )}
      </p>
      <form
        class="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          go("vote");
        }}
      >
        <div class="field">
          <label for="name">{t("Name of the vote")}</label>
          <input
            id="name"
            required
            autocapitalize="none"
            autocomplete="off"
            spellcheck={false}
            aria-describedby="hint"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <small id="hint">{t("Its link, or the part of it after /p/")}</small>
        </div>
        <p class="error" role="alert">
          {trouble}
        </p>
        <div class="row">
          <button type="submit" class="primary">
            {t("Vote")}
          </button>
          <button
            type="button"
            onClick={(event) => event.currentTarget.form?.reportValidity() && go("watch")}
          >
            {t("Watch the results")}
          </button>
        </div>
      </form>
      <p>
        <a href="/admin">{t("Organise a vote")}</a>
      </p>
    </Message>
  );
}

speakReadersLanguage();
mount(<Home />);
