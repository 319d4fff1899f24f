import { plural } from "../../shared/language";
import { LongList } from "../../shared/long-list";
import { StateBadge } from "../../shared/parts";
import type { Poll } from "../../shared/types";
import { pollPlace } from "../navigation";
import { facts, Heading, Loaded } from "../parts";
import { everyOf, useReading } from "../server";

export function PollList() {
  const polls = useReading("polls", () => everyOf<Poll>("/api/polls", "polls"), { seconds: 30 });
  return (
    <>
      <div class="row spread">
        <Heading>Polls</Heading>
        <a class="button primary" href="#/new">
          New poll
        </a>
      </div>
      <Loaded reading={polls}>
        {(all) =>
          all.length ? (
            <LongList class="panel lines polls" items={all} draw={line} />
          ) : (
            <p class="panel muted">There are no polls yet.</p>
          )
        }
      </Loaded>
    </>
  );
}

const line = (poll: Poll) => (
  <li key={poll.id}>
    <div>
      <a href={pollPlace(poll.id)} dir="auto">
        {poll.title}
      </a>
      <p class="muted">{facts(poll.id, plural(poll.entry_count, "{n} entry", "{n} entries"))}</p>
    </div>
    <StateBadge state={poll.state} />
  </li>
);
