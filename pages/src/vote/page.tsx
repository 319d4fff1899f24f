// All that is on screen follows from the poll (poll.ts) and the session with its ballot.

import { useEffect, useState } from "preact/hooks";
import { isOver } from "../shared/clock";
import { plural, t } from "../shared/language";
import { resultsLink } from "../shared/links";
import { NoSuchPoll, StateBadge } from "../shared/parts";
import { isBlank } from "./ballot";
import { Catalog } from "./catalog";
import { Door } from "./door";
import { MotionChoice } from "./motion";
import { deleted, poll, state } from "./poll";
import { Proposals } from "./proposals";
import { HowDecided, Review, Steps } from "./questions";
import { SaveBar } from "./save-bar";
import { placing, type Session, session } from "./session";
import { instructions, schedule, sentences } from "./wording";

export function Page() {
  if (deleted.value) return <NoSuchPoll />;
  return (
    <>
      <Masthead />
      <main>
        <Door />
        {/* A new turn starts every part afresh: no search, step or dialog of the last voter. */}
        {!placing.value && <Booth key={session.value.turn} session={session.value} />}
      </main>
    </>
  );
}

function Masthead() {
  const { id, title, description, questions, results_public } = poll.value;
  useEffect(() => {
    document.title = title;
  }, [title]);
  const [only] = questions;
  const asks = questions.length === 1 && !isOver(state.value);
  const instant = session.value.ballot.savesEachTap.value;
  const when = schedule(poll.value, state.value);
  return (
    <header class="masthead">
      <div class="row">
        <StateBadge state={state.value} />
        {results_public && <a href={resultsLink(id)}>{t("See the results")}</a>}
      </div>
      <h1 dir="auto">{title}</h1>
      {description && <Description text={description} />}
      {questions.length === 1 && only.title && only.title !== title && (
        <h2 dir="auto">{only.title}</h2>
      )}
      <p hidden={!asks && !when}>
        <strong>
          {asks && sentences(instructions(only.rule), instant && t("Each tap is saved."))}
        </strong>{" "}
        <span class="when">{when}</span>
      </p>
      {asks && <HowDecided question={only} />}
    </header>
  );
}

const SHORT_DESCRIPTION = 240;

function Description({ text }: { text: string }) {
  const paragraphs = (
    <p class="content" dir="auto">
      {text}
    </p>
  );
  if (text.length <= SHORT_DESCRIPTION) return paragraphs;
  return (
    <details>
      <summary>{t("About this vote")}</summary>
      {paragraphs}
    </details>
  );
}

function Booth({ session: { turn, ballot, sync } }: { session: Session }) {
  const [chosen, choose] = useState<number | null>(null);
  const questions = ballot.questions.value;
  const weight = sync?.voter.identity.weight ?? 1;
  const several = questions.length > 1;
  // The step after the last question is the review, where a returning voter starts.
  const start = isBlank(ballot.saved.value) || ballot.draft.value.size ? 0 : questions.length;
  const step = several ? Math.min(chosen ?? start, questions.length) : 0;
  const question = questions[step];
  const next = several && question ? () => choose(step + 1) : null;
  const press = next ?? (() => sync?.save());

  if (!questions.length) return <p class="nothing">{t("This vote has no question for you.")}</p>;
  return (
    <>
      {sync && poll.value.submissions && !isOver(state.value) && <Proposals voter={sync.voter} />}
      {weight > 1 && (
        <p class="way-out">
          {plural(weight, "Your vote counts {n} time.", "Your vote counts {n} times.")}
        </p>
      )}
      {ballot.stored.value?.secret && (
        <p class="notice secret">
          {t(
            "This code has voted on another device or in an earlier visit. Its picks are secret, so they are not shown. Saving a new ballot replaces them.",
          )}
        </p>
      )}
      {poll.value.questions.length > 1 && (
        <Steps ballot={ballot} step={step} moved={chosen !== null} onChoose={choose} />
      )}
      {/* Before the list, so that a keyboard need not pass every entry to reach it. */}
      {sync && <SaveBar ballot={ballot} question={question} onNext={next} onSave={press} />}
      {!question && <Review ballot={ballot} onChoose={choose} />}
      {question?.rule.kind === "motion" && (
        <MotionChoice key={question.id} ballot={ballot} question={question} onEnter={press} />
      )}
      {question && question.rule.kind !== "motion" && (
        <Catalog
          key={question.id}
          ballot={ballot}
          question={question}
          seed={turn}
          onEnter={press}
        />
      )}
    </>
  );
}
