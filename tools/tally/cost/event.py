"""What an event would cost, and what a stack costs while nothing happens."""

from math import ceil

from msgspec import Struct

from tally.cost import prices
from tally.cost.measured import Measured
from tally.cost.units import NEW_TABLE_WRITES_PER_SECOND, Work
from tally.local.template import source
from tally.rehearsal import VIEW_SECONDS
from tallystream import limits

_EDGE_LOCATIONS = 10  # assumed; each keeps a cache of its own
_MINUTES_A_MONTH = 730 * 60


class Event(Struct, frozen=True):
    voters: int
    peak_votes_per_second: float
    viewers: int
    seconds: float


class Estimate(Struct, frozen=True):
    event: dict[str, float]
    event_total: float
    idle_month: dict[str, float]
    idle_month_total: float
    peak_instances: int
    advice: list[str]
    prices: str = prices.PRICED_FOR


def estimate(event: Event, measured: Measured) -> Estimate:
    # A voter trades a code for a token, looks for an earlier ballot (one read too), and votes.
    voting = measured.admission * 2 + measured.vote
    bill, idle = _bill(event, measured, voting), _idle_month(measured)
    instances = ceil(event.peak_votes_per_second * prices.lambda_seconds(voting))
    return Estimate(bill, sum(bill.values()), idle, sum(idle.values()), instances, _advice(event))


def _bill(event: Event, measured: Measured, voting: Work) -> dict[str, float]:
    def uncached(requests: float, cache_seconds: float) -> float:
        return min(requests, _EDGE_LOCATIONS * event.seconds / cache_seconds)

    looks = event.viewers * event.seconds / VIEW_SECONDS
    # Each arrival fetches the poll and its entries, and each look the turnout and the results.
    arrivals = event.voters + event.viewers
    api = (
        voting * event.voters
        + measured.catalog_read * 2 * uncached(arrivals, limits.CATALOG_EDGE_SECONDS)
        + measured.results_refresh * 2 * uncached(looks, limits.RESULTS_CACHE_SECONDS)
    )
    site_requests = (
        arrivals * (measured.page_files + 2) + event.voters * voting.invocations + looks * 2
    )
    # Half of the votes come at the peak rate, and the others evenly over the time that is left.
    half = event.voters / 2
    calm_rate = half / (event.seconds - half / event.peak_votes_per_second)
    counting = measured.counting_at(event.peak_votes_per_second) + measured.counting_at(calm_rate)
    return prices.bill(site_requests=site_requests, api=api, background=counting * half)


def _idle_month(measured: Measured) -> dict[str, float]:
    types = [resource["Type"] for resource in source()["Resources"].values()]
    standing = {name: price * types.count(type) for type, (name, price) in prices.MONTHLY.items()}
    rounds = prices.bill(
        site_requests=0, api=Work(), background=measured.idle_round * _MINUTES_A_MONTH
    )
    return standing | {"Steward": sum(rounds.values())}


def _advice(event: Event) -> list[str]:
    ceilings = {
        "VoterRateLimit": source()["Parameters"]["VoterRateLimit"]["Default"],
        "VotingWarmWrites": NEW_TABLE_WRITES_PER_SECOND,
    }
    return [
        f"A stack with default settings takes {ceiling:,} votes a second: raise {parameter}."
        for parameter, ceiling in ceilings.items()
        if event.peak_votes_per_second > ceiling
    ]
