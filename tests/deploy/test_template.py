import importlib.metadata
import json
import re
import runpy

from tally.local.template import APPLICATION, Template, source

TEMPLATE = Template("")
LAYER = APPLICATION / "layers/core"


def timeout(function):
    return TEMPLATE.function_property(function, "Timeout")


def deployed_source():
    paths = [*(LAYER / "tallystream").rglob("*.py"), *(APPLICATION / "functions").rglob("*.py")]
    return "".join(path.read_text() for path in paths)


def test_the_steward_waits_until_no_write_can_be_in_flight():
    settle = float(TEMPLATE.environment("StewardFunction")["SETTLE_SECONDS"])
    assert settle > timeout("CatalogFunction") + timeout("VotesFunction")
    assert settle > timeout("AggregatorFunction")


def test_the_voters_routes_and_no_others_have_the_voters_limit():
    voters = {key for key, function in TEMPLATE.routes().items() if function == "VotesFunction"}
    assert set(TEMPLATE.property("Api", "RouteSettings")) == voters


def test_the_defaults_ask_for_nothing_that_a_new_account_lacks():
    for function in TEMPLATE.resources("AWS::Serverless::Function"):
        assert TEMPLATE.function_property(function, "ReservedConcurrentExecutions") is None
    for table in TEMPLATE.resources("AWS::DynamoDB::Table"):
        assert TEMPLATE.property(table, "WarmThroughput") is None


def test_tables_and_buckets_outlive_the_stack():
    for name in TEMPLATE.resources("AWS::DynamoDB::Table") + TEMPLATE.resources("AWS::S3::Bucket"):
        resource = source()["Resources"][name]
        assert resource["DeletionPolicy"].startswith("Retain")
        assert resource["UpdateReplacePolicy"] == "Retain"


def test_the_edge_caches_only_what_asks_for_it_and_keeps_callers_apart():
    for policy in TEMPLATE.resources("AWS::CloudFront::CachePolicy"):
        config = TEMPLATE.property(policy, "CachePolicyConfig")
        assert config["MinTTL"] == config["DefaultTTL"] == 0
    config = TEMPLATE.property("ApiCachePolicy", "CachePolicyConfig")
    key = config["ParametersInCacheKeyAndForwardedToOrigin"]
    assert "Authorization" in key["HeadersConfig"]["Headers"]
    assert key["QueryStringsConfig"]["QueryStringBehavior"] == "all"


def test_alarms_and_the_dashboard_watch_the_metrics_that_the_functions_emit():
    widgets = json.loads(TEMPLATE.property("Dashboard", "DashboardBody"))["widgets"]
    watched = [metric[:2] for widget in widgets for metric in widget["properties"]["metrics"]]
    for alarm in TEMPLATE.resources("AWS::CloudWatch::Alarm"):
        watched.append([TEMPLATE.property(alarm, name) for name in ("Namespace", "MetricName")])
    arguments = " ".join(re.findall(r"emit_counts\(runtime, (.*)", deployed_source()))
    emitted = set(re.findall(r"(\w+)=", arguments))
    assert {name for namespace, name in watched if namespace == "Tallystream"} == emitted


def test_the_layer_keeps_the_services_that_the_functions_call():
    called = re.findall(r'(?:call\(\s*runtime,\s*|\.client\()"([a-z0-9-]+)"', deployed_source())
    assert set(called) <= runpy.run_path(str(LAYER / "build.py"))["SERVICES"]


def test_the_layer_ships_the_versions_that_the_tests_run_on():
    pins = dict(line.split("==") for line in (LAYER / "requirements.txt").read_text().split())
    assert pins == {name: importlib.metadata.version(name) for name in pins}


def test_the_manual_lists_every_parameter_and_alarm():
    manual = (APPLICATION / "docs/deploying.md").read_text()
    alarms = (name.removesuffix("Alarm") for name in TEMPLATE.resources("AWS::CloudWatch::Alarm"))
    assert [name for name in (*source()["Parameters"], *alarms) if f"`{name}`" not in manual] == []
