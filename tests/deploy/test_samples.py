import json

import pytest

from tally.local import demo
from tally.local.template import Template
from tests.deploy import samples


def invoker(world):
    return lambda function, event: world.function(function).invoke(event)


@pytest.mark.parametrize("years_on", [0, 500])
def test_the_samples_give_their_answers_whatever_the_date(world, years_on):
    for secret in ("SigningSecret", "PollKeySecret"):
        world.aws("secretsmanager").put_secret_value(
            SecretId=secret, SecretString=demo.SAMPLE_SIGNING_KEY
        )
    demo.load(world.template, world.aws, for_samples=True)
    world.clock.sleep(60 + years_on * 365 * 24 * 60 * 60)

    def until_counted(probe):
        world.count()
        assert probe()

    samples.play(invoker(world), until_counted)
    (letter,) = world.dead_letters()
    assert letter["record"] == samples.event("stream-poison")["Records"][0]


def test_a_stack_that_was_not_started_for_the_samples_refuses_their_tokens(world):
    demo.load(world.template, world.aws)
    for name in ("vote", "entry-added"):
        assert invoker(world)(samples.FUNCTIONS[name], samples.event(name))["statusCode"] == 401


def test_every_sample_is_played_and_every_function_has_one():
    assert {path.stem for path in samples.EVENTS.glob("*.json")} == set(samples.FUNCTIONS)
    assert set(samples.FUNCTIONS.values()) == set(
        Template("").resources("AWS::Serverless::Function")
    )


def test_sam_local_invoke_is_given_the_local_stacks_names():
    given = json.loads((samples.EVENTS / "local/env.json").read_text())["Parameters"]
    template = Template(given.pop("AWS_ENDPOINT_URL"))
    local = template.environment("AggregatorFunction") | template.environment("WebFunction")
    assert given.items() <= local.items()
