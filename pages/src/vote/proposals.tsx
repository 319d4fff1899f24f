// The entries that a voter has proposed. They are read only when asked for.

import { useEffect, useState } from "preact/hooks";
import { persist } from "../shared/api";
import { confirmed, Dialog } from "../shared/dialog";
import { t } from "../shared/language";
import type { Submission } from "../shared/types";
import { ProposalForm } from "./proposal-form";
import { submissionsOf } from "./submitting";
import type { Voter } from "./voter";

export function Proposals({ voter }: { voter: Voter }) {
  const [opened, open] = useState<"new" | "list" | null>(null);
  return (
    <div class="row proposing">
      <button type="button" onClick={() => open("new")}>
        {t("Propose an entry")}
      </button>
      <button type="button" class="quiet" onClick={() => open("list")}>
        {t("Your proposals")}
      </button>
      {opened && <ProposalsDialog voter={voter} start={opened} onClose={() => open(null)} />}
    </div>
  );
}

interface Props {
  voter: Voter;
  start: "new" | "list";
  onClose: () => void;
}

function ProposalsDialog({ voter, start, onClose }: Props) {
  const [view, show] = useState<Submission | "new" | "list">(start);
  const [touched, setTouched] = useState(false);

  async function close() {
    const question = { title: t("Discard what you have written?"), action: t("Discard") };
    if (!touched || (await confirmed({ ...question, danger: true }))) onClose();
  }
  function done() {
    setTouched(false);
    show("list");
  }

  return (
    <Dialog title={view === "list" ? t("Your proposals") : t("Propose an entry")} onClose={close}>
      {view === "list" ? (
        <List voter={voter} onAmend={show} />
      ) : (
        <ProposalForm
          voter={voter}
          amending={view === "new" ? null : view}
          onTouch={() => setTouched(true)}
          onDone={done}
        />
      )}
    </Dialog>
  );
}

function List({ voter, onAmend }: { voter: Voter; onAmend: (one: Submission) => void }) {
  const [mine, setMine] = useState<Submission[] | string>(t("Loading…"));
  useEffect(() => {
    const read = () => submissionsOf(voter);
    persist(read, () => setMine(t("No connection. Trying again…"))).then(setMine, () =>
      setMine(t("This vote takes no proposals now.")),
    );
  }, [voter]);

  if (typeof mine === "string") return <p role="status">{mine}</p>;
  if (!mine.length) return <p>{t("You have proposed nothing yet.")}</p>;
  const standing = {
    pending: t("Waiting for a moderator"),
    approved: t("Accepted"),
    rejected: t("Not accepted"),
  };
  return (
    <ul class="proposals stack">
      {mine.map((one) => (
        <li key={one.id} class="panel stack">
          <h3 dir="auto">{one.title || t("Removed")}</h3>
          <div class="row">
            <span class="badge" data-state={one.status === "approved" ? "open" : "closed"}>
              {standing[one.status]}
            </span>
            {one.status === "pending" && (
              <button
                type="button"
                class="quiet"
                aria-label={t("Change: {name}", { name: one.title })}
                onClick={() => onAmend(one)}
              >
                {t("Change")}
              </button>
            )}
          </div>
          {one.reason && <p dir="auto">{one.reason}</p>}
        </li>
      ))}
    </ul>
  );
}
