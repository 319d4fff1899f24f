// Setting up questions: what a ballot may hold for each, and how each is decided.

import { Fragment } from "preact";
import type { Decision, Poll, Question, Rule } from "../../shared/types";
import { Group } from "../forms/field";
import { useForm } from "../forms/form";
import { Choice, Money, Names, Text, Whole } from "../forms/inputs";
import { DECISIONS, FITTING, LIMITS, METHODS, NAME_PATTERN, questionInWords, RULES } from "./terms";

const MOST_QUESTIONS = 30;

type Limit = keyof typeof LIMITS;

/** Each rule's limits: those that a first poll is offered, then the rest. */
const RULE_LIMITS: Record<Rule["kind"], [Limit[], Limit[]]> = {
  single: [[], []],
  approval: [["max_choices"], ["min_choices", "max_cost"]],
  points: [
    ["max_total", "max_each"],
    ["min_total", "max_choices"],
  ],
  ranked: [["max_choices"], ["min_choices"]],
  motion: [[], []],
};

const EXPECTED: Partial<Record<Limit, string>> = {
  min_choices: "Enter a whole number of 1 or more, and no more than the most choices.",
  max_choices: "Enter a whole number from 1 to 5,000.",
  min_total: "Enter a whole number of 1 or more that the other limits let a voter reach.",
  max_each: "Enter a whole number from 1 to 1,000,000.",
};

function isOutOfReach(rule: Rule, name: Limit): boolean {
  const limits = rule as Partial<Record<Limit, number>>;
  const most = (limit: Limit) => limits[limit] ?? Number.POSITIVE_INFINITY;
  const fewest = limits[name] ?? 0;
  if (name === "min_choices") return fewest > most("max_choices");
  const reach = Math.min(most("max_total"), most("max_each") * most("max_choices"));
  return name === "min_total" && fewest > reach;
}

function isOverOne(share: string | null | undefined): boolean {
  const [above = 0, below = 1] = share?.split("/").map(Number) ?? [];
  return above > below;
}

interface Props {
  questions: Question[];
  currency: string | null;
  access: Poll["access"];
  /** Offers every setting, and not just those of a first poll. */
  full: boolean;
}

export function QuestionFields(props: Props) {
  const { questions, currency, full } = props;
  const { set } = useForm();
  const several = questions.length > 1;

  function add() {
    let n = questions.length + 1;
    while (questions.some(({ id }) => id === `q${n}`)) n++;
    set("questions", [...questions, { id: `q${n}`, rule: { kind: "single" } }]);
  }
  const remove = (gone: Question) => questions.filter((question) => question !== gone);
  function moveUp(question: Question, index: number) {
    const others = remove(question);
    set("questions", [...others.slice(0, index - 1), question, ...others.slice(index - 1)]);
  }
  const describe = (all: Question[]) =>
    all.map((one) => `${one.title ?? one.id}: ${questionInWords(one, currency)}`).join("\n");

  return (
    <Group name="questions" label="Ballot" plain describe={describe}>
      {questions.map((question, index) =>
        several ? (
          <fieldset key={index} class="question">
            <legend>Question {index + 1}</legend>
            <OneQuestion {...props} question={question} at={`questions[${index}]`} />
            <div class="row">
              {index > 0 && (
                <button type="button" class="quiet" onClick={() => moveUp(question, index)}>
                  Move up
                </button>
              )}
              <button
                type="button"
                class="quiet"
                onClick={() => set("questions", remove(question))}
              >
                Remove question
              </button>
            </div>
          </fieldset>
        ) : (
          <OneQuestion key={index} {...props} question={question} at="questions[0]" />
        ),
      )}
      {full && questions.length < MOST_QUESTIONS && (
        <div class="row">
          <button type="button" onClick={add}>
            Add another question
          </button>
        </div>
      )}
    </Group>
  );
}

/** Once voting has opened they cannot change, and only need reading. */
export const FixedQuestions = ({ poll }: { poll: Poll }) => (
  <Group name="questions" label="Ballot" hint="Fixed since voting opened.">
    <dl class="listed">
      {poll.questions.map((question) => (
        <Fragment key={question.id}>
          <dt>
            <bdi>{question.title ?? "Each voter has"}</bdi>
            {poll.questions.length > 1 && <span class="muted"> ({question.id})</span>}
          </dt>
          <dd>{questionInWords(question, poll.currency)}.</dd>
        </Fragment>
      ))}
    </dl>
  </Group>
);

function OneQuestion(props: Props & { question: Question; at: string }) {
  const { question, at, currency, full } = props;
  const { set } = useForm();
  const { rule, decision } = question;
  const several = props.questions.length > 1;
  const [usual, rare] = RULE_LIMITS[rule.kind];
  const fitting = FITTING[rule.kind];

  function chooseRule(kind: string) {
    const fits = FITTING[kind as Rule["kind"]];
    const kept = decision && fits.includes(decision.kind) ? decision : null;
    const next = kind === "motion" ? { kind: "majority" } : kept;
    set(at, { ...question, rule: { kind }, decision: next });
  }
  const chooseDecision = (kind: string) =>
    set(
      `${at}.decision`,
      kind ? { kind, ...(["top", "stv"].includes(kind) && { seats: 1 }) } : null,
    );

  function limit(name: Limit) {
    const shared = { name: `${at}.rule.${name}`, label: LIMITS[name], placeholder: "No limit" };
    if (name === "max_cost") return <Money key={name} {...shared} currency={currency} />;
    return (
      <Whole
        key={name}
        {...shared}
        invalid={isOutOfReach(rule, name)}
        {...(EXPECTED[name] && { expects: EXPECTED[name] })}
      />
    );
  }

  return (
    <div class="fields">
      {(several || question.title) && (
        <>
          <Text name={`${at}.title`} label="Wording" wide required={several} most={500} />
          <Text
            name={`${at}.id`}
            label="Short name"
            required
            pattern={NAME_PATTERN}
            invalid={props.questions.find(({ id }) => id === question.id) !== question}
            hint="Files of entries and paper ballots use it."
            expects="Use letters, digits, - and _, and a name that no other question has."
          />
        </>
      )}
      <Choice
        name={`${at}.rule.kind`}
        label="Each voter has"
        options={RULES}
        onChoose={chooseRule}
      />
      {(full ? [...usual, ...rare] : usual).map(limit)}
      {(full || decision || rule.kind === "ranked") && (
        <div class="fields wide">
          <Choice
            name={`${at}.decision.kind`}
            label="Decided by"
            options={{
              "": "Just show the count",
              ...Object.fromEntries(fitting.map((kind) => [kind, DECISIONS[kind]])),
            }}
            onChoose={chooseDecision}
          />
          {decision && (
            <DecisionFields at={`${at}.decision`} decision={decision} currency={currency} />
          )}
        </div>
      )}
      {((several && props.access !== "open") || question.groups) && (
        <Names
          name={`${at}.groups`}
          label="Only for these groups"
          placeholder="Everyone"
          hint="Names with commas between them, spelt as on the voters’ codes."
          expects="Keep the list short, and each name to 100 characters."
        />
      )}
    </div>
  );
}

function DecisionFields(props: { at: string; decision: Decision; currency: string | null }) {
  const { at, decision, currency } = props;
  const field = (name: Limit) => ({ name: `${at}.${name}`, label: LIMITS[name] });
  switch (decision.kind) {
    case "top":
    case "stv":
      return <Whole {...field("seats")} placeholder="1" />;
    case "budget":
      return (
        <>
          <Money {...field("amount")} required currency={currency} />
          <Choice name={`${at}.method`} label="Method" options={METHODS} fallback="greedy" />
          <Whole {...field("min_points")} placeholder="No threshold" />
        </>
      );
    case "majority":
      return (
        <>
          <Text
            {...field("share")}
            placeholder="More than half"
            pattern="[0-9]+/[0-9]+"
            invalid={isOverOne(decision.share)}
            hint="At least this share of the votes for and against, such as 2/3."
            expects="Enter a fraction of at most one, such as 2/3."
          />
          <Whole
            {...field("quorum")}
            placeholder="None"
            hint="The fewest votes that must be cast, abstentions included."
          />
        </>
      );
  }
}
