"""The methods as their rules read, a paper and a fraction at a time. Slow, and plainly right."""

from fractions import Fraction
from math import floor


def equal_shares(costs, voters, share):
    """`costs` is in lot order, and each voter is a set of projects."""
    left, winners = [Fraction(share)] * len(voters), []

    def price(project):
        held = sorted(money for money, voter in zip(left, voters, strict=True) if project in voter)
        for poor, money in enumerate(held):
            if (each := (costs[project] - sum(held[:poor])) / Fraction(len(held) - poor)) <= money:
                return each
        return None

    while prices := {p: each for p in costs if p not in winners and (each := price(p)) is not None}:
        best = min(prices, key=lambda p: prices[p] and prices[p] / costs[p])
        winners.append(best)
        left = [
            max(0, money - prices[best]) if best in voter else money
            for money, voter in zip(left, voters, strict=True)
        ]
    return winners


def equal_shares_add1(costs, voters, amount):
    voters = [voter for voter in voters if voter & costs.keys()]
    costs = {p: cost for p, cost in costs.items() if any(p in voter for voter in voters)}
    if not voters:
        return []
    share = Fraction(amount) / len(voters)
    winners = equal_shares(costs, voters, share)
    while any(costs[p] + sum(map(costs.get, winners)) <= amount for p in costs.keys() - winners):
        share += 1
        more = equal_shares(costs, voters, share)
        if sum(map(costs.get, more)) > amount:
            break
        winners = more
    return winners


def scottish_stv(lot, rankings, seats):
    """The winners, and every stage's tallies."""
    papers = [[[c for c in ranking if c in lot], Fraction(1), None] for ranking in rankings]
    papers = [paper for paper in papers if paper[0]]
    if not papers:
        return set(), []
    quota = len(papers) // (seats + 1) + 1
    continuing, elected, passed_on, stages = list(lot), [], set(), []

    def move(source, factor):
        for paper in papers:
            if paper[2] == source:
                paper[1] = Fraction(floor(paper[1] * factor * 10**5), 10**5)
                paper[2] = next((c for c in paper[0] if c in continuing), "exhausted")

    def record(c):
        return [stage[c] for stage in reversed(stages)], -lot.index(c)

    move(None, 1)
    while True:
        votes = {
            c: quota if c in passed_on else sum(p[1] for p in papers if p[2] == c)
            for c in elected + continuing
        }
        stages.append(votes)
        elected += [c for c in continuing if votes[c] >= quota or len(votes) <= seats]
        continuing = [c for c in continuing if c not in elected]
        if len(elected) == seats or not continuing:
            return set(elected), stages
        if surplus := [c for c in elected if votes[c] > quota]:
            source = max(surplus, key=record)
            passed_on.add(source)
            move(source, (votes[source] - quota) / votes[source])
        else:
            source = min(continuing, key=record)
            continuing.remove(source)
            move(source, 1)
