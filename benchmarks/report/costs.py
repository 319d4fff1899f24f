"""Bills and headlines, which follow from the figures of more than one part."""

from collections.abc import Iterator

from benchmarks.built import BARE, REFERENCE, RESOLVER, Run
from benchmarks.counting import RATES, STANDARD
from benchmarks.goals import Counting, Serving
from benchmarks.report.markdown import TIMES, figure, ratio, table
from benchmarks.report.verdicts import Verdict, at_most
from benchmarks.rig import VOTES
from benchmarks.rivals import GROUPED, MARKER, OURS, RECIPE
from tally.cost import prices
from tally.cost.event import Estimate, Event, estimate
from tally.cost.measured import Measured
from tally.cost.prices import in_dollars
from tally.cost.units import Work

_EVENTS = {
    "A million voters": Event(1_000_000, 1_000, 1_000),
    "At 10 a second": Event(1_000_000, 10, 100_000),
    "Staying 10 minutes": Event(1_000_000, 1_000, 1_000, stay_seconds=600),
    "Scrolling 20 photos": Event(1_000_000, 1_000, 1_000, photos=20),
    "10,000 viewers, an hour": Event(1, 1, 3_600, viewers=10_000, projectors=10),
}


def measured(counting: Counting, serving: Serving) -> Measured:
    by_rate = {rate: counting.work[name][OURS] for rate, name in RATES.items()}
    return Measured(serving.answers, by_rate, serving.idle_round)


def verdicts(counting: Counting, serving: Serving) -> Iterator[Verdict]:
    vote, standard = serving.warm_votes[STANDARD].work, counting.work[STANDARD]
    ours, theirs = (_dynamodb_dollars(vote + standard[method]) for method in (OURS, RECIPE))
    yield at_most(f"DynamoDB's bill, against {RECIPE}", 1 / 3, ours / theirs, TIMES)
    voters, *_, viewers = _bills(counting, serving).values()
    for what, goal, dollars in (
        ("A million voters with pages open 2 minutes, without transfer", 7.2, voters.event_total),
        ("The same with transfer, at list prices", 7.2, _list_price(voters)),
        ("The same with transfer and the free tier", 7.2, voters.total),
        ("10,000 viewers and 10 projectors for an hour, at list prices", 12, _list_price(viewers)),
    ):
        yield Verdict(what, f"≤ {in_dollars(goal)}", in_dollars(dollars), dollars <= goal)


def tables(counting: Counting, serving: Serving, cold: dict[str, Run]) -> dict[str, str]:
    bills = _bills(counting, serving)
    lines = [bill.lines() for bill in bills.values()]
    return {
        "bills": table(
            ("", *bills), ((item, *(in_dollars(each[item]) for each in lines)) for item in lines[0])
        ),
        "headlines": table(
            ("What", "Measured"), _headlines(counting, cold, bills["A million voters"]), left=2
        ),
    }


def _headlines(
    counting: Counting, cold: dict[str, Run], voters: Estimate
) -> Iterator[tuple[str, str]]:
    speed, leads = counting.records_per_second, counting.leads
    yield (
        f"Counting speed against {GROUPED}, the fastest other exact method",
        f"{ratio(speed[OURS] / speed[GROUPED])} on full batches. On one-second batches "
        + ", ".join(f"{ratio(leads[RATES[rate]].elapsed)} at {rate:,}" for rate in (1_000, 10, 1))
        + f" a second; {ratio(leads[STANDARD].cpu)} at 1,000 in the handler's own CPU",
    )
    dearer = {
        load: _dynamodb_dollars(by[OURS]) / min(_dynamodb_dollars(by[m]) for m in (MARKER, GROUPED))
        for load, by in counting.work.items()
    }
    worst = max(dearer, key=dearer.__getitem__)
    yield (
        "DynamoDB's bill for counting, reads included, against the cheapest other exact method",
        f"{ratio(dearer[STANDARD])} at 1,000 votes a second, and {ratio(dearer[worst])} on the"
        f" worst load ({worst})",
    )
    against = {name: ratio(cold[VOTES].seconds / run.seconds) for name, run in cold.items()}
    yield (
        "A cold vote",
        f"{figure(cold[VOTES].seconds * 1000)} ms: {against[REFERENCE]} the reference,"
        f" {against[RESOLVER]} plain boto3 with the resolver, {against[BARE]} bare boto3",
    )
    yield (
        "A million voters, from the link to a counted vote, at 1,000 a second",
        f"{in_dollars(voters.event_total)} and {in_dollars(voters.transfer)} of transfer at list"
        f" prices; {in_dollars(voters.total)} in all with the free tier",
    )


def _bills(counting: Counting, serving: Serving) -> dict[str, Estimate]:
    return {name: estimate(event, measured(counting, serving)) for name, event in _EVENTS.items()}


def _list_price(bill: Estimate) -> float:
    return bill.total - bill.free_tier


def _dynamodb_dollars(work: Work) -> float:
    bill = prices.bill(prices.Usage(background=work))
    return bill[prices.DYNAMODB_WRITES] + bill[prices.DYNAMODB_READS]
