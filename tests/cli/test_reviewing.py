from tally import reviewing
from tally.client import Client
from tests.support.site import ok


def test_a_review_in_several_pages_adds_up_to_the_same(world, monkeypatch):
    poll, api = world.site.poll(lanes=4), Client(world.site.url, world.token)
    api._http = world.site.organiser
    for n in range(30):
        world.address = f"192.0.2.{1 + (n % 3 == 0)}"
        ok(poll.voter().choose(1 + n % 2), 201)
        world.clock.sleep(10)
    monkeypatch.setattr("tallystream.voters.networks._FEWEST_BALLOTS_FOR_EFFECT", 1)

    def review():
        found = reviewing.read(api, poll.id)
        for network in found["networks"]:
            network["effect"]["main"].sort(key=lambda entry: entry["id"])
        return found

    whole = review()
    assert [network["ballots"] for network in whole["networks"]] == [20, 10]
    monkeypatch.setattr("tallystream.voters.networks._PAGE_BALLOTS", 1)
    assert ok(poll.get("/networks"))["next"]
    assert review() == whole
