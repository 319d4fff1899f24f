"""One seed, from the first request to the audit."""

import hashlib
import io
import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass

from tests.simulator.auditor import Allowances, Verdict, audit
from tests.simulator.aws.errors import Breach, require
from tests.simulator.cloud import TEMPLATE, Cloud, schemas
from tests.simulator.election import Election
from tests.simulator.faults import LATE_SECONDS, Fault
from tests.simulator.functions import Functions
from tests.simulator.journal import Journal
from tests.simulator.meddler import Meddler
from tests.simulator.oncall import Operator
from tests.simulator.sabotage import Sabotage
from tests.simulator.site import Site
from tests.simulator.stream import Stream

_DAY_SECONDS = 24 * 60 * 60
_LINGER_SECONDS = (
    float(TEMPLATE.environment("VotesFunction")["CALL_TIMEOUT_SECONDS"]) + LATE_SECONDS
)
_ROUNDS_AT_THE_CLOSE = 8
_CALM_ROUNDS = 4
_DOOMED = "doomed"


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    votes: int  # that got a 2xx
    records: int
    deliveries: int
    fired: Counter[Fault]
    call_sites: set[str]
    crashes: Counter[tuple[str, Fault]]
    fingerprint: str  # of all that happened; a replay gives the same


def simulate(cloud: Cloud, sabotage: Sabotage | None = None) -> Outcome:
    with _without_logs():
        return _Run(cloud, sabotage).outcome()


class _Run:
    def __init__(self, cloud: Cloud, sabotage: Sabotage | None) -> None:
        self._cloud = cloud
        self._journal = Journal()
        self._functions = Functions(cloud, sabotage)
        self._stream = Stream(cloud, self._functions)
        self._operator = Operator(cloud, self._functions, self._journal)
        self._election = self._new_election("kept", cloud.random.randint(30, 110))
        self._journal.polls["kept"] = self._election.log
        self._doomed = self._new_election(_DOOMED, 10) if cloud.chance(0.3) else None

    def outcome(self) -> Outcome:
        cloud, journal = self._cloud, self._journal
        try:
            for phase in (self._storm, self._calm, self._late_redrive, self._aftermath):
                cloud.note(f"--- {phase.__name__.strip('_')}")
                cloud.time.spawn(phase)
                cloud.time.run()
            verdict = audit(journal, Allowances(_LINGER_SECONDS, cloud.weather.skew_seconds))
        except Breach as breach:
            verdict = Verdict([str(breach)])
        voters = self._election.log.voters.values()
        history = repr((journal.polls, cloud.time.now(), cloud.random.random()))
        return Outcome(
            verdict,
            votes=sum(vote.answer.accepted for voter in voters for vote in voter.votes),
            records=len(self._stream.records),
            deliveries=self._stream.deliveries,
            fired=+cloud.weather.fired,
            call_sites=set(+cloud.visits),
            crashes=cloud.crashes,
            fingerprint=hashlib.sha256(history.encode()).hexdigest()[:16],
        )

    def _new_election(self, poll_id: str, voters: int) -> Election:
        site = Site(self._cloud, self._functions, self._journal, poll_id)
        return Election(self._cloud, site, voters)

    def _storm(self) -> None:
        """Voting, closing and certifying, with every fault that this seed has."""
        cloud = self._cloud
        self._stream.start()
        cloud.time.spawn(self._schedule_steward)
        if self._doomed:
            cloud.time.spawn(self._hold_and_delete, self._doomed)
        if cloud.chance(0.6):
            cloud.time.spawn(Meddler(cloud, self._election, self._journal, _LINGER_SECONDS).run)
        for _ in range(cloud.random.randint(0, 2)):
            cloud.time.spawn(self._operator.redrive, after=cloud.random.uniform(10, 120))
        self._election.hold(cloud.random.uniform(15, 60))
        for _ in range(_ROUNDS_AT_THE_CLOSE):
            cloud.time.spawn(self._steward_round, None, after=cloud.random.uniform(0, 6))
        self._election.close()
        cloud.time.sleep(cloud.random.uniform(30, 150))
        cloud.weather.stormy = False

    def _calm(self) -> None:
        for _ in range(_CALM_ROUNDS):
            self._cloud.time.sleep(60)
            try:
                self._functions.invoke("StewardFunction", {})
            except Exception as error:
                raise Breach(f"With no fault left, the steward raised {error!r}.") from error
        # What the last requests and the purge wrote is still to be delivered.
        self._stream.drain()
        if self._doomed:
            self._require_purged()
        self._operator.read_letters()

    def _late_redrive(self) -> None:
        cloud = self._cloud
        cloud.time.sleep(cloud.random.uniform(2, 27.9) * _DAY_SECONDS)
        cloud.dynamodb.expire()
        cloud.weather.new_storm()
        for start_seconds in (0, 0, 150, 300, 450):
            cloud.time.spawn(self._redrive_late, after=start_seconds + cloud.random.uniform(0, 0.3))

    def _redrive_late(self) -> None:
        counted = self._operator.redrive()
        self._cloud.weather.fired[Fault.LATE_REDRIVE] += counted > 0

    def _aftermath(self) -> None:
        cloud = self._cloud
        cloud.weather.stormy = False
        self._redrive_late()
        kinds = {letter.kind for letter in self._operator.read_letters()}
        require(kinds <= {"poison"}, "A redrive with no fault left a batch behind.")
        announced = {detail["poll"] for detail in cloud.events.details}
        require("kept" in announced, "The final result was never announced.")
        if self._stream.failed_batches:
            # A copy of a batch turns up when the ledger has forgotten that it was counted.
            cloud.time.sleep(36 * _DAY_SECONDS)
            cloud.dynamodb.expire()
            cloud.buckets.put_object(**cloud.random.choice(self._stream.failed_batches))
            cloud.weather.fired[Fault.EXPIRED_REDRIVE] += 1
            self._operator.redrive()
        self._election.look_back()

    def _schedule_steward(self) -> None:
        """Far more often than once a minute, so that rounds overlap."""
        cloud = self._cloud
        while cloud.weather.stormy:
            cloud.pause(8 if self._election.closing else 30)
            short = self._election.closing and cloud.weather.strikes(Fault.STEWARD_SHORT_OF_TIME)
            cloud.time.spawn(self._steward_round, cloud.random.uniform(11, 33) if short else None)

    def _steward_round(self, seconds: float | None) -> None:
        try:
            self._functions.invoke("StewardFunction", {}, seconds)
        except Exception as error:
            self._cloud.note("the steward's round ended in", repr(error))

    def _hold_and_delete(self, election: Election) -> None:
        election.hold(10)
        election.close()
        self._cloud.pause(70)
        election.delete()

    def _require_purged(self) -> None:
        """Unlike the auditor, this looks into storage: no client can see what a purge leaves."""
        cloud = self._cloud
        created = next(
            record["dynamodb"]["NewImage"]
            for record in cloud.dynamodb.stream
            if record["dynamodb"]["Keys"]["pk"]["S"] == f"POLL#{_DOOMED}"
        )
        poll = json.loads(created["document"]["S"])
        names = [
            f"{i['pk']['S']} {i['sk']['S']}" for t in schemas() for i in cloud.dynamodb.items(t)
        ]
        names += (key for objects in cloud.buckets.objects.values() for key in objects)
        left = [name for name in names if poll["uid"] in name or poll["box"]["id"] in name]
        # A steward that dies just after taking a lease on finished work leaves it to expire.
        left = [name for name in left if not name.startswith("LEASE#")]
        require(not left, f"The deleted poll left {left}.")


@contextmanager
def _without_logs() -> Iterator[None]:
    logging.disable()
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        logging.disable(logging.NOTSET)
