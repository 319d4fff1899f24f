from dataclasses import replace

import pytest

from benchmarks import crowd, serving
from tally.cost import measured

SCENE = crowd.Scene(phones=40_000, viewers=60_000, seconds=20)


def test_100_000_phones_and_viewers_stay_within_the_limits_because_requests_collapse(rig):
    replies, answers = serving.visiting(rig)
    routes = crowd.model(SCENE, replies)
    assert sum(route.requests for route in routes.values()) > 300_000
    assert {key: route.throttled for key, route in routes.items() if route.throttled} == {}
    uncollapsed = crowd.model(
        replace(SCENE, phones=0, viewers=20_000, seconds=5, forwards_cookies=True), replies
    )
    assert uncollapsed["GET /api/polls/{poll}/results"].throttled

    # The same run shows whether `tally estimate` still prices what the handlers do.
    for name, shipped in measured.read().answers.items():
        now = answers[name]
        assert shipped.shared_seconds == now.shared_seconds, name
        assert shipped.work.write_units == pytest.approx(now.work.write_units, rel=0.1), name
        assert shipped.bytes == pytest.approx(now.bytes, rel=0.25), "Run `make bench-publish`."
