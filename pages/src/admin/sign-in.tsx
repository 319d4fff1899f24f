// All that is shown without a token that the server accepts.

import { useState } from "preact/hooks";
import { secretIn } from "../shared/links";
import { Brand } from "../shared/parts";
import { Alert, Heading } from "./parts";
import { signIn } from "./session";
import { drafts } from "./state";

export function SignIn({ reason }: { reason?: string }) {
  const [link, setLink] = useState("");
  function submit(event: Event) {
    event.preventDefault();
    signIn(secretIn(link, "token") ?? encodeURIComponent(link.trim()));
  }
  return (
    <main class="message">
      <Brand />
      <Heading>Organise a vote</Heading>
      <Alert>{reason}</Alert>
      {Object.values(drafts.value).some((draft) => draft.precious) && (
        <p class="notice">
          What you were editing is kept in this tab, and returns when you sign in.
        </p>
      )}
      <p class="muted">This page opens from a link that signs you in. To get one, run:</p>
      <p class="panel">
        <code>tally admin --stack NAME</code>
      </p>
      <p class="muted">
        For a stack on your own machine, leave out <code>--stack</code>. Staff get their link from
        the organiser.
      </p>
      <form class="stack" onSubmit={submit}>
        <div class="field">
          <label for="link">Paste your link</label>
          <input
            id="link"
            required
            autocomplete="off"
            value={link}
            onInput={(event) => setLink(event.currentTarget.value)}
          />
        </div>
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  );
}
