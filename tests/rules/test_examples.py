"""The examples that the pages' tests run too, so that both know a rule's limits alike."""

import json
from pathlib import Path

from tests.support.site import ok, refused

EXAMPLES = json.loads(Path(__file__).with_name("examples.json").read_text())


def test_each_example_gets_its_verdict(world):
    for example in EXAMPLES:
        entries = [{"title": "T", "cost": example["costs"].get(str(id))} for id in range(1, 10)]
        answer = world.site.poll(entries, rule=example["rule"]).voter().put(example["answer"])
        if example["code"]:
            assert refused(answer, 422, example["code"])["question"] == "main"
        else:
            ok(answer, 201)
