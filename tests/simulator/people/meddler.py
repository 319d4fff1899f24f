"""Someone with the console open, who edits ballots by hand while the poll is open."""

from functools import partial

from tests.simulator.auditor.timeline import seconds
from tests.simulator.cloud import Cloud
from tests.simulator.faults import Fault
from tests.simulator.journal import HandEdit, Journal, Json
from tests.simulator.people.election import Election

_TABLE = "VotingTable"
_LINGER_SECONDS = 6
_HUGE_CHARACTERS = 270_000


class Meddler:
    def __init__(self, cloud: Cloud, election: Election, journal: Journal) -> None:
        self._cloud = cloud
        self._site = election.site
        self._crowd = election.crowd
        self._journal = journal
        self._edited: set[str] = set()

    def run(self) -> None:
        cloud = self._cloud
        while cloud.weather.stormy:
            seen = self._site.latest
            idle = set(self._crowd.keys.values()) - self._toggling()
            ballots = [
                item
                for item in cloud.dynamodb.items(_TABLE)
                if item["pk"]["S"].startswith(f"BALLOT#{self._site.poll_id}#{seen.box}#")
                and "request_id" in item
                and item["sk"]["S"] in idle
                and not item.keys() & {"voided", "generation", "paper"}
            ]
            if ballots and seconds(seen.poll["closes_at"]) > cloud.time.now():
                # Going back to a ballot gives chains, such as garbage and then a repair.
                edited = [item for item in ballots if item["sk"]["S"] in self._edited]
                again = edited and cloud.chance(0.4)
                self._edit(*map(cloud.random.choice, (edited if again else ballots, ballots)))
            cloud.pause(10)

    def _toggling(self) -> set[str]:
        """An edit leaves the version alone, so a pick that is on its way would undo it."""
        since = self._cloud.time.now() - _LINGER_SECONDS
        recent = (
            e for e in self._site.log.exchanges if "/choices" in e.route and e.ended_at > since
        )
        return {self._crowd.keys.get(e.sign_in.person, "") for e in recent if e.sign_in}

    def _edit(self, item: Json, model: Json) -> None:
        cloud, table = self._cloud, self._cloud.dynamodb
        if cloud.chance(0.15):
            key = {"pk": item["pk"], "sk": item["sk"]}
            edit, send = HandEdit(None, deleted=True), partial(table.delete_item, Key=key)
        else:
            copied = cloud.chance(0.5)
            dropped = "cast_at" if cloud.chance(0.2) else None
            kept = {name: value for name, value in item.items() if name != dropped}
            after = kept | {"picks": model["picks"] if copied else self._poison()}
            edit = HandEdit(model["sk"]["S"] if copied else None)
            send = partial(table.put_item, Item=after)
        cloud.note("by hand:", item["sk"]["S"], edit)
        cloud.weather.fired[Fault.HAND_EDIT] += 1
        self._edited.add(item["sk"]["S"])
        cloud.write(edit, partial(send, TableName=_TABLE))

    def _poison(self) -> Json:
        cloud = self._cloud
        cloud.weather.fired[Fault.POISON_EDIT] += 1
        if cloud.chance(0.3):
            return {"N": "3"}
        garbage = f"garbage {len(self._journal.garbage)}."
        if cloud.chance(0.25):
            cloud.weather.fired[Fault.HUGE_POISON] += 1
            garbage = garbage.ljust(_HUGE_CHARACTERS, "?")
        self._journal.garbage.append(garbage)
        return {"S": garbage}
