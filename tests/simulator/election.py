"""One poll's people: an organiser, voters with one tab or two, and someone watching the results."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from tests.simulator.cloud import Cloud
from tests.simulator.faults import Fault
from tests.simulator.journal import Points, PollLog, Vote, VoterLog
from tests.simulator.site import Site

_POLL = "/api/polls/{poll}"
_IMPORT_ENTRIES = 32
_CACHE_SECONDS = 2


class Election:
    def __init__(self, cloud: Cloud, site: Site, voters: int) -> None:
        self._cloud = cloud
        self._random = cloud.random
        self._site = site
        self._voters = voters
        self._rule = cloud.random.choice(["single", "approval", "points"])
        self._entries = 0
        self._changed_at = 0.0
        self._tokens: dict[str, str] = {}
        self.log = PollLog()
        self.voting: dict[str, int] = {}  # by code: requests in flight
        self.closing = False

    def hold(self, seconds: float) -> None:
        """Returns when it is time to close. The voters go on regardless."""
        cloud = self._cloud
        self._set_up()
        for code in self.log.voters:
            for _ in range(1 + cloud.chance(0.15)):
                # Many leave it to the last moment.
                span = (seconds - 3, seconds + 3) if cloud.chance(0.3) else (0, seconds)
                cloud.time.spawn(self._vote, code, after=self._random.uniform(*span))
            if cloud.chance(0.05):
                cloud.time.spawn(self._void, code, after=self._random.uniform(0, seconds + 70))
        cloud.time.spawn(self._amend, after=self._random.uniform(0, seconds))
        cloud.time.spawn(self._watch)
        if cloud.chance(0.3):
            cloud.time.spawn(self._schedule_close, cloud.time.now() + seconds)
        cloud.time.sleep(seconds)

    def close(self) -> None:
        self.closing = True
        answer = self._site.insist(f"POST {_POLL}/close")
        self.log.closed_at = answer.ended_at
        self._cloud.time.spawn(self._count_races, answer.body["closes_at"], after=30)

    def delete(self) -> None:
        self._site.insist(f"DELETE {_POLL}", if_match="*")

    def look_back(self) -> None:
        """What everyone sees once the faults have stopped."""
        site, log = self._site, self.log
        for code, token in self._tokens.items():
            log.voters[code].read_back = site.insist(f"GET {_POLL}/ballot", token=token)
        log.entries = site.insist(f"GET {_POLL}/entries").body["entries"]
        log.counters = site.insist(f"GET {_POLL}/recount").body["counters"]
        log.results.append(site.insist(f"GET {_POLL}/results"))

    def any_points(self) -> Points:
        # One past the catalog's end is refused, unless it has just been added.
        entries = range(1, self._entries + 1 + self._cloud.chance(0.1))
        most = 1 if self._rule == "single" else 3
        size = 0 if self._cloud.chance(0.07) else self._random.randint(1, most)
        highest = 9 if self._rule == "points" else 1
        return {e: self._random.randint(1, highest) for e in self._random.sample(entries, size)}

    def _set_up(self) -> None:
        site, lanes = self._site, self._random.choice([1, 2, 4, 16, 24])
        poll = {"id": site.poll_id, "title": "A vote", "rule": {"kind": self._rule}, "lanes": lanes}
        site.insist("POST /api/polls", poll | {"results": "live"})
        self._add_entries(self._random.choice([4, 4, 9, 64, 150]))
        for code in site.insist(f"POST {_POLL}/codes", {"count": self._voters}).body["codes"]:
            self.log.voters[code] = VoterLog()
            self.voting[code] = 0

    def _add_entries(self, count: int) -> None:
        # With a ref, an entry that is sent again is not added again.
        entries = [{"title": "An entry", "ref": str(self._entries + n)} for n in range(count)]
        for start in range(0, count, _IMPORT_ENTRIES):
            batch = entries[start : start + _IMPORT_ENTRIES]
            if self._site.insist(f"POST {_POLL}/imports", {"entries": batch}).accepted:
                self._entries += len(batch)

    def _amend(self) -> None:
        self._add_entries(1)
        self._changed_at = self._cloud.time.now()
        if self._cloud.chance(0.4):
            self._cloud.pause(60)
            entry, route = self._random.randint(1, self._entries), f"PATCH {_POLL}/entries/{{id}}"
            self._site.insist(route, {"withdrawn": True}, if_match="*", entry=entry)

    def _schedule_close(self, at: float) -> None:
        closes_at = datetime.fromtimestamp(at, UTC).isoformat()
        self._site.send(f"PATCH {_POLL}", {"closes_at": closes_at}, if_match="*")

    def _count_races(self, closes_at: str) -> None:
        cutoff = datetime.fromisoformat(closes_at).timestamp()
        answers = (vote.answer for voter in self.log.voters.values() for vote in voter.votes)
        racing = sum(answer.sent_at < cutoff < answer.ended_at for answer in answers)
        self._cloud.weather.fired[Fault.CLOSE_RACE] += racing

    def _void(self, code: str) -> None:
        answer = self._site.send(f"POST {_POLL}/voids", {"codes": [code]})
        self.log.voters[code].voids.append(answer)
        self._cloud.weather.fired[Fault.VOID] += answer.accepted

    def _watch(self) -> None:
        while self._cloud.weather.stormy:
            self._cloud.pause(20)
            self.log.results.append(self._site.send(f"GET {_POLL}/results"))

    def _vote(self, code: str) -> None:
        admission = self._site.insist(f"POST {_POLL}/voters", {"code": code})
        if not admission.accepted:
            return
        self._tokens[code] = admission.body["token"]
        version = None
        careless = self._cloud.chance(0.3)
        for _ in range(self._random.randint(1, 5)):
            points = self.any_points()
            while True:
                vote = self._cast(code, points, "*" if careless else version)
                if not (vote.answer.unknown and self._cloud.chance(0.7)):
                    break
                self._cloud.pause(1)
            if not vote.answer.unknown:
                with suppress(KeyError):
                    version = str(vote.answer.body["version"])
            self._cloud.pause(self._random.choice([0.2, 3, 12]))

    def _cast(self, code: str, points: Points, if_match: str | None) -> Vote:
        body: Any = {"points": points} if self._rule == "points" else {"choices": list(points)}
        self.voting[code] += 1
        route, token = f"PUT {_POLL}/ballot", self._tokens[code]
        vote = Vote(points, if_match, self._site.send(route, body, token=token, if_match=if_match))
        self.voting[code] -= 1
        self.log.voters[code].votes.append(vote)
        # One call is the write alone: the instance did not read the poll.
        just_changed = 0 < vote.answer.sent_at - self._changed_at < _CACHE_SECONDS
        if vote.answer.accepted and just_changed and self._site.calls == 1:
            self._cloud.weather.fired[Fault.STALE_CACHE] += 1
        return vote
