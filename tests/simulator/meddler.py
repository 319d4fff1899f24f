"""Someone with the console open, who edits ballots by hand while the poll is open."""

from typing import Any

from tests.simulator.cloud import Cloud
from tests.simulator.election import Election
from tests.simulator.faults import Fault
from tests.simulator.journal import HandEdit, Journal, Points, VoterLog

_TABLE = "VotingTable"
_HUGE_CHARACTERS = 270_000
_NO_SUCH_ENTRY = 4_000


class Meddler:
    def __init__(
        self, cloud: Cloud, election: Election, journal: Journal, linger_seconds: float
    ) -> None:
        self._cloud = cloud
        self._election = election
        self._journal = journal
        self._linger_seconds = linger_seconds

    def run(self) -> None:
        while not self._election.closing:
            at_rest = [v for code, v in self._election.log.voters.items() if self._rests(code, v)]
            if at_rest:
                # Going back to a ballot gives chains, such as garbage and then a repair.
                edited = [voter for voter in at_rest if voter.edits]
                again = edited and self._cloud.chance(0.4)
                self._edit(self._cloud.random.choice(edited if again else at_rest))
            self._cloud.pause(6)

    def _rests(self, code: str, voter: VoterLog) -> bool:
        """A request in flight could land on either side of the edit, and nobody could say which."""
        since = self._cloud.time.now() - self._linger_seconds
        answers = [vote.answer for vote in voter.votes]
        quiet = not self._election.voting[code] and all(a.ended_at < since for a in answers)
        return quiet and any(answer.accepted for answer in answers)

    def _edit(self, voter: VoterLog) -> None:
        table = self._cloud.dynamodb
        key = next(vote.answer.body["voter"] for vote in voter.votes if vote.answer.accepted)
        item = next((item for item in table.items(_TABLE) if item["sk"]["S"] == key), None)
        if not item or "voided" in item:
            return
        points: Points = {}
        if self._cloud.chance(0.15):
            table.delete_item(TableName=_TABLE, Key={"pk": item["pk"], "sk": item["sk"]})
        else:
            points, picks = self._new_picks()
            dropped = "cast_at" if self._cloud.chance(0.2) else None
            kept = {name: value for name, value in item.items() if name != dropped}
            table.put_item(TableName=_TABLE, Item=kept | {"picks": picks})
        self._cloud.note("by hand:", key, "now counts as", points)
        self._cloud.weather.fired[Fault.HAND_EDIT] += 1
        voter.edits.append(HandEdit(points, self._cloud.time.now()))

    def _new_picks(self) -> tuple[Points, dict[str, Any]]:
        cloud = self._cloud
        if cloud.chance(0.5):
            points = {_NO_SUCH_ENTRY: 1} if cloud.chance(0.3) else self._election.any_points()
            spelt = (f"{entry}:{n}".removesuffix(":1") for entry, n in sorted(points.items()))
            return points, {"S": ",".join(spelt)}
        cloud.weather.fired[Fault.POISON_EDIT] += 1
        if cloud.chance(0.3):
            return {}, {"N": "3"}
        garbage = f"garbage {len(self._journal.garbage)}."
        if cloud.chance(0.25):
            cloud.weather.fired[Fault.HUGE_POISON] += 1
            garbage = garbage.ljust(_HUGE_CHARACTERS, "?")
        self._journal.garbage.append(garbage)
        return {}, {"S": garbage}
