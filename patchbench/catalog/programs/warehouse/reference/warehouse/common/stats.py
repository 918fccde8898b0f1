"""Summaries of whole-number observations."""

from .. import checks, money
from ..errors import InvalidInput


def rate(part, whole):
    """Return a percentage, or None when there is nothing to measure."""
    return money.share(100, part, whole) if whole else None


def mean(values):
    """Return an average, or None."""
    return money.divide(sum(values), len(values)) if values else None


def tally(pairs):
    """Total ``(key, amount)`` pairs by key."""
    totals = {}
    for key, amount in pairs:
        totals[key] = totals.get(key, 0) + amount
    return totals


def _observations(values):
    ordered = sorted(checks.whole(value, "observation") for value in values)
    if not ordered:
        raise InvalidInput("at least one observation is needed")
    return ordered


def percentile(values, percent):
    """Return the observation below which a share of all of them lie."""
    ordered = _observations(values)
    rank = money.divide_up(checks.percentage(percent, "percent") * len(ordered), 100)
    return ordered[max(rank, 1) - 1]


def _median(ordered):
    middle, odd = divmod(len(ordered), 2)
    if odd:
        return ordered[middle]
    return mean(ordered[middle - 1 : middle + 1])


def summarise(values):
    """Describe a set of observations."""
    ordered = _observations(values)
    return {
        "count": len(ordered),
        "min": ordered[0],
        "median": _median(ordered),
        "mean": mean(ordered),
        "p90": percentile(ordered, 90),
        "max": ordered[-1],
    }


def outliers(values):
    """List the observations that lie far from the rest."""
    lower, upper = percentile(values, 25), percentile(values, 75)
    reach = 3 * (upper - lower)
    return [value for value in values if 2 * max(lower - value, value - upper) > reach]


class Bands:
    """Labelled ranges into which numbers are sorted."""

    def __init__(self, limits, start=0):
        self._bands = []
        for limit in limits:
            if checks.whole(limit, "limit") < start:
                raise InvalidInput("limits must rise")
            label = str(limit) if limit == start else f"{start}-{limit}"
            self._bands.append((limit, label))
            start = limit + 1
        self._top = f"{start}+"

    def label(self, value):
        """Name the range that a number belongs to."""
        for limit, label in self._bands:
            if value <= limit:
                return label
        return self._top

    def totals(self, pairs):
        """Total ``(number, amount)`` pairs by range."""
        totals = {label: 0 for _, label in self._bands}
        totals[self._top] = 0
        for value, amount in pairs:
            totals[self.label(value)] += amount
        return totals


def histogram(values, limits):
    """Count observations by range."""
    return Bands(limits).totals((checks.whole(value, "observation"), 1) for value in values)


def pareto(amounts):
    """Rank causes by how much they account for."""
    whole = sum(checks.whole(amount, "amount") for amount in amounts.values())
    rows = []
    running = 0
    for key, amount in sorted(amounts.items(), key=lambda pair: (-pair[1], pair[0])):
        if amount:
            running += amount
            rows.append((key, amount, rate(running, whole)))
    return rows
