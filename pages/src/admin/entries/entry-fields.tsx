// An entry's fields. A poll is offered only those that mean something in it.

import { standsIn } from "../../shared/entries";
import { money } from "../../shared/language";
import type { Entry, EntryFields as Fields, Poll } from "../../shared/types";
import { Group } from "../forms/field";
import { useForm } from "../forms/form";
import { Money, Text } from "../forms/inputs";
import { facts } from "../parts";
import { ENTRY_LIMITS, hasEntries, questionOptions, titleOf, usesCosts } from "../polls/terms";
import { PhotoField } from "./photo-field";

export const ENTRY_WORDING = {
  limit_reached: `That would be too many entries. ${ENTRY_LIMITS}`,
  cost_required: "Give a cost: this entry stands in a question with a budget or a cap on cost.",
  poll_has_ballots:
    "Voting has begun, and this could make cast ballots invalid: a cost cannot rise under a cap, " +
    "an entry cannot leave a question, and no group can be newly excluded. Withdraw it instead.",
};

interface Props {
  poll: Poll;
  values: Partial<Fields>;
  /** Where a submission's photo can be seen. */
  preview?: string | null;
}

export function EntryFields({ poll, values, preview }: Props) {
  const { base } = useForm().draft;
  const costed = poll.questions.filter(usesCosts);
  return (
    <div class="fields">
      <Text name="title" label="Title" required wide autofocus most={500} />
      <Text name="owner" label="Owner" most={500} />
      <Text name="category" label="Category" most={200} />
      {(costed.length > 0 || poll.currency || base.cost != null) && (
        <Money
          name="cost"
          label="Cost"
          currency={poll.currency}
          required={costed.some((question) => standsIn(values as Entry, question))}
        />
      )}
      {poll.access !== "open" && (
        <Text
          name="excluded_group"
          label="Excluded group"
          most={100}
          hint="Its voters cannot pick this entry, such as the team that made it."
        />
      )}
      {poll.questions.filter(hasEntries).length > 1 && <Standing poll={poll} values={values} />}
      <Text name="content" label="Description" lines={5} wide most={50_000} />
      <PhotoField pollId={poll.id} stored={preview} />
    </div>
  );
}

function Standing({ poll, values }: Props) {
  const { set } = useForm();
  const offered = poll.questions.filter(hasEntries);
  const chosen = values.questions ?? offered.map(({ id }) => id);
  function toggle(toggled: string) {
    const next = offered.filter(({ id }) => chosen.includes(id) !== (id === toggled));
    set("questions", next.length === offered.length ? null : next.map(({ id }) => id));
  }
  return (
    <Group
      name="questions"
      label="Stands in"
      expects="Choose at least one question."
      describe={(ids: string[]) => titlesOf(ids, poll)}
    >
      {offered.map((question) => (
        <label key={question.id} class="switch">
          <input
            type="checkbox"
            checked={chosen.includes(question.id)}
            onChange={() => toggle(question.id)}
          />
          <bdi>{titleOf(question, poll)}</bdi>
        </label>
      ))}
    </Group>
  );
}

const titlesOf = (ids: string[], poll: Poll) =>
  ids.map((id) => questionOptions(poll)[id] ?? id).join(", ");

export const entryFacts = (entry: Fields, poll: Poll) =>
  facts(
    entry.owner,
    entry.category,
    entry.cost != null && money(entry.cost, poll.currency),
    entry.questions && titlesOf(entry.questions, poll),
    entry.excluded_group && `not for ${entry.excluded_group}`,
  );
