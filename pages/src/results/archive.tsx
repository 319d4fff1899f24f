// The published archive, from which anyone can redo the count.

import { useState } from "preact/hooks";
import { call, pollPath, Refusal } from "../shared/api";
import { t } from "../shared/language";

export function Archive({ pollId }: { pollId: string }) {
  const [digest, setDigest] = useState("");
  const [trouble, setTrouble] = useState("");

  // The file's address expires, so it is asked for only when it is wanted.
  async function download() {
    setTrouble("");
    try {
      const path = `${pollPath(pollId)}/archive`;
      const { url, sha256 } = await call<{ url: string; sha256: string }>("GET", path);
      setDigest(sha256);
      location.assign(url);
    } catch (error) {
      const refused = error instanceof Refusal;
      setTrouble(
        refused ? t("The archive is no longer published.") : t("No connection. Try again."),
      );
    }
  }

  return (
    <section class="panel stack">
      <h2>{t("Redo the count yourself")}</h2>
      <p>
        {t(
          "The archive holds every counted ballot, and nothing on who cast it. This command counts it again:",
        )}{" "}
        <code>tally verify</code>
      </p>
      <p>
        <button type="button" onClick={download}>
          {t("Download the archive")}
        </button>
      </p>
      <p class="error" role="alert">
        {trouble || null}
      </p>
      {digest && (
        <p class="muted">
          SHA-256 <code>{digest}</code>
        </p>
      )}
    </section>
  );
}
