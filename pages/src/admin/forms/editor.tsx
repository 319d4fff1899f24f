// Edits a poll or an entry. If someone else has saved first, it shows both and loses neither.

import { refusedWith } from "../../shared/api";
import { Fault } from "../problems";
import { api } from "../server";
import { type Draft, drafts, type Values } from "../state";
import { dropDraft, keepDraft, rebased } from "./drafts";
import { Form, type FormProps } from "./form";

type Props<V> = Omit<FormProps<V, void>, "id" | "action" | "submit"> & { path: string };

const isEmpty = (values: Values = {}) => !Object.keys(values).length;

export function Editor<V extends { version: number }>({ path, beside, ...form }: Props<V>) {
  async function save({ version }: V, draft: Draft) {
    if (isEmpty(draft.changes)) return;
    try {
      await api("PATCH", path, { body: draft.changes, version });
    } catch (error) {
      if (!refusedWith(error, "stale_version")) throw error;
      const theirs = await api<Values>("GET", path);
      const merged = rebased(drafts.peek()[path] ?? draft, theirs);
      // An earlier save, whose answer was lost, has done it all.
      if (isEmpty(merged.changes)) return;
      keepDraft(path, merged);
      const [clash] = Object.keys(merged.clashes ?? {});
      const advice = clash ? "Choose theirs or yours" : "Your changes are still here: check";
      throw new Fault(`Someone else saved first. ${advice}, and save again.`, clash);
    }
  }

  return (
    <Form
      {...form}
      id={path}
      action="Save"
      precious
      submit={save}
      wording={{ no_answer: "Your changes are still here. Save again.", ...form.wording }}
      beside={
        <>
          {!isEmpty(drafts.value[path]?.changes) && (
            <button type="button" onClick={() => dropDraft(path)}>
              Discard changes
            </button>
          )}
          {beside}
        </>
      }
    />
  );
}
