"""What organisers and their staff do to a poll. Any of their writes may be held up for long."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tests.simulator import gateway
from tests.simulator.auditor.timeline import seconds
from tests.simulator.cloud import Cloud
from tests.simulator.journal import Exchange, Json, Person
from tests.simulator.people import designs
from tests.simulator.people.crowd import Crowd
from tests.simulator.site import Site

_IMPORT_ENTRIES = 32
_LONGEST_HOLD_SECONDS = (3, 10, 29, 120)


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


class Organisers:
    def __init__(self, cloud: Cloud, site: Site, crowd: Crowd) -> None:
        self._cloud = cloud
        self._random = random = cloud.random
        self._site = site
        self._crowd = crowd
        self._access = random.choice(["code", "code", "code", "open", "app"])
        self._grouped = self._access != "open" and cloud.chance(0.5)
        self._refs = 0

    @property
    def _poll(self) -> Json:
        return self._site.latest.poll

    def set_up(self) -> None:
        random, questions = self._random, designs.questions(self._random, self._grouped)
        poll = {
            "id": self._site.poll_id,
            "title": "A vote",
            "access": self._access,
            "lanes": random.choice([1, 2, 4, 16, 24]),
            "certify": random.choice(["auto", "auto", "manual"]),
            "opens_at": moment(opens := self._cloud.time.now() + random.choice([0, 25, 86_400])),
            "closes_at": moment(opens + random.uniform(150, 500))
            if self._cloud.chance(0.3)
            else None,
            "questions": questions,
            "submissions": True,
        }
        if self._cloud.chance(0.7):
            poll["results"] = random.choice(["live", "live", "after_close", "organiser", "sealed"])
        self._site.insist(gateway.CREATE, poll)
        if any(question["rule"]["kind"] != "motion" for question in questions):
            self._add_entries(random.choice([4, 4, 6, 9, 9, 70]))
        self._enrol()

    def schedule(self, lasts: float) -> None:
        """Opens the poll soon, if it is planned for another day."""
        opens = self._cloud.time.now() + self._random.uniform(0, 12)
        times = {"closes_at": moment(opens + lasts) if self._cloud.chance(0.6) else None}
        if seconds(self._poll["opens_at"]) > opens + 60:
            times["opens_at"] = moment(opens)
        self._site.insist("PATCH", times, if_match="*")

    def other_terms(self) -> Json:
        if not self._grouped and self._cloud.chance(0.4):
            return {"access": self._random.choice(["code", "open", "app"])}
        return {"questions": [self._with_other_terms(each) for each in self._poll["questions"]]}

    def change_the_terms(self) -> None:
        opening = {"opens_at": moment(self._cloud.time.now() + self._random.uniform(1, 12))}
        self._edit(opening if self._cloud.chance(0.3) else self.other_terms(), hold=0.7)
        self._enrol()

    def move_the_close(self) -> None:
        closes = self._cloud.time.now() + self._random.choice([0, 10, 40, 90])
        self._edit({"closes_at": None if self._cloud.chance(0.2) else moment(closes)}, hold=0.7)

    def hide_or_reveal(self) -> None:
        hidden = self._random.choice(["organiser", "organiser", "after_close", "sealed"])
        shown = self._poll["results"] == "live" or self._cloud.chance(0.4)
        self._edit({"results": hidden if shown else "live"})

    def close(self) -> None:
        self._order("POST /close")

    def certify(self) -> None:
        if self._poll["certify"] == "manual":
            self._order("POST /certify")

    def clear(self) -> None:
        body = {"confirm": self._site.poll_id}
        if self._cloud.chance(0.4):
            body["opens_at"] = moment(self._cloud.time.now() + self._random.uniform(0, 15))
        version = "*" if self._cloud.chance(0.1) else str(self._poll["version"])
        self._order("POST /clear", body, if_match=version)

    def add_an_entry(self) -> None:
        if self._site.latest.entries:
            self._add_entries(1)

    def approve_a_submission(self) -> None:
        """By two moderators at once."""
        if not (self._site.latest.entries and self._crowd.sign_ins):
            return
        author = self._random.choice(self._crowd.sign_ins)
        entry = {"title": designs.title(self._random), "cost": 10}
        if (heard := self._site.insist("POST /submissions", entry, sign_in=author)).accepted:
            route, id = "POST /submissions/{id}/approve", heard.answer["id"]
            for _ in range(2):
                self._cloud.time.spawn(partial(self._order, route, {}, id=id))

    def issue_a_heavy_code(self) -> None:
        """It changes how the archive writes receipts."""
        self._order("POST /codes", {"count": 1, "weight": 4})

    def edit_an_entry(self) -> None:
        if not (entries := self._site.latest.entries):
            return
        id = self._random.choice(list(entries)[:9])
        withdrawal = {"withdrawn": not entries[id]["withdrawn"]}
        terms: Json = {"cost": self._random.choice([4, 15, 40])}
        if self._cloud.chance(0.3):
            drawn = designs.entry(self._random, self._poll, grouped=False)
            terms = {"questions": drawn.get("questions")}
            if self._grouped and self._cloud.chance(0.5):
                terms = {"excluded_group": self._random.choice([None, *designs.GROUPS])}
        change = self._random.choice(
            [withdrawal, withdrawal, terms, terms, {"title": designs.title(self._random)}]
        )
        self._order("PATCH /entries/{id}", change, if_match=self._version(entries[id]), id=id)

    def erase_an_entry(self) -> None:
        if entries := self._site.latest.entries:
            self._order("DELETE /entries/{id}", id=self._random.choice(list(entries)[:9]))

    def void(self) -> None:
        crowd, access = self._crowd, self._poll["access"]
        if access == "open":
            known, field = {p: key for p, key in crowd.keys.items() if p.access == "open"}, "voters"
        elif access == "app":
            known, field = {person: person.name for person in crowd.app_users}, "users"
        else:
            known, field = {person: codes[0] for person, codes in crowd.letters.items()}, "codes"
        if known:
            person = self._random.choice(list(known))
            self._order("POST /voids", {field: [known[person]]}, about=person)

    def replace_a_code(self) -> None:
        if self._poll["access"] == "code" and self._crowd.letters:
            person = self._random.choice(list(self._crowd.letters))
            route = "POST /codes/{serial}/replace"
            heard = self._site.send(
                route, about=person, serial=person.name, held_until=self._hold(0.2)
            )
            if heard.accepted:
                self._crowd.letters[person][self._site.log.replacements(heard)] = heard.answer[
                    "code"
                ]

    def set_a_network_aside(self) -> None:
        if self._poll["access"] != "open":
            return
        for network in self._site.insist("GET /networks").answer.get("networks", [])[:2]:
            if self._cloud.chance(0.6):
                method = "DELETE" if network["set_aside"] else "PUT"
                route, id = f"{method} /networks/{{network}}/set-aside", network["network"]
                if address := self._address_of(id):
                    self._order(route, about=address, network=id)

    def enter_paper(self) -> None:
        seen, random = self._site.latest, self._random
        members = list(self._crowd.letters) if self._poll["access"] == "code" else []
        people = random.sample(members, min(len(members), random.randint(0, 3)))
        people += [Person("paper", f"sheet {n}") for n in random.sample(range(6), 2)]
        rows = [
            {"ballot": designs.ballot(random, seen, person)}
            | ({"serial": int(person.name)} if person.access == "code" else {"sheet": person.name})
            for person in people
        ]
        self._order("POST /paper", {"ballots": rows}, about=people)

    def _address_of(self, network: str) -> str | None:
        """No route tells this, so it is looked up in the table."""
        items = self._cloud.dynamodb.items("VotingTable")
        keys = {item["sk"]["S"] for item in items if item.get("network") == {"S": network}}
        return next((p.address for p, key in self._crowd.keys.items() if key in keys), None)

    def _with_other_terms(self, question: Json) -> Json:
        return question | designs.terms(self._random, motion=question["rule"]["kind"] == "motion")

    def _add_entries(self, count: int) -> None:
        # With a ref, an entry that is sent again is not added again.
        refs = range(self._refs, self._refs + count)
        self._refs += count
        made = [
            designs.entry(self._random, self._poll, self._grouped) | {"ref": str(n)} for n in refs
        ]
        for start in range(0, count, _IMPORT_ENTRIES):
            batch, held = made[start : start + _IMPORT_ENTRIES], self._hold(0.3 * (count == 1))
            self._site.insist("POST /imports", {"entries": batch}, held_until=held)

    def _enrol(self) -> None:
        crowd, access = self._crowd, self._poll["access"]
        kinds: list[tuple[str | None, int]] = [(None, 1), (None, self._random.choice([1, 3]))]
        if self._grouped:
            kinds += ((group, self._random.choice([1, 1, 2, 5])) for group in designs.GROUPS)
        count = crowd.size // len(kinds) + 1
        if access == "app" and not crowd.app_key:
            if (heard := self._site.insist("GET /key")).accepted:
                crowd.app_key = heard.answer["key"]
                users = enumerate(kinds * count)
                crowd.app_users = [Person("app", f"user {n}", *kind) for n, kind in users]
        elif access == "code" and not crowd.letters:
            for group, weight in kinds:
                wanted = {"count": count, "group": group, "weight": weight}
                issued = self._site.insist("POST /codes", wanted).answer
                for serial, code in enumerate(issued.get("codes", []), issued.get("first", 0)):
                    crowd.letters[Person("code", str(serial), group, weight)] = {0: code}

    def _edit(self, changes: Json, hold: float = 0.2) -> None:
        self._order("PATCH", changes, hold, if_match=self._version(self._poll))

    def _version(self, resource: Json) -> str:
        return self._random.choice(["*", str(resource["version"])])

    def _hold(self, chance: float) -> Callable[[], bool] | None:
        held = self._cloud.weather.stormy and self._cloud.chance(chance)
        longest = self._random.choice(_LONGEST_HOLD_SECONDS)
        return self._cloud.after(self._random.uniform(0, longest)) if held else None

    def _order(self, route: str, body: Any = None, hold: float = 0.2, **options: Any) -> Exchange:
        send = self._site.insist if self._cloud.chance(0.6) else self._site.send
        return send(route, body, held_until=self._hold(hold), **options)
