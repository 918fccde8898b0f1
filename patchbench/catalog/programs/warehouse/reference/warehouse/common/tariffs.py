"""Charges that depend on how much is used."""

from .. import checks, money
from ..errors import InvalidInput

MODES = ("graduated", "volume")


def _read_tiers(tiers):
    if not isinstance(tiers, dict):
        tiers = {1: tiers}
    steps = sorted(
        (checks.positive(start, "tier"), money.cents(price, "price"))
        for start, price in tiers.items()
    )
    if not steps or steps[0][0] != 1:
        raise InvalidInput("the first tier starts at 1")
    return steps


def step_at(steps, amount):
    """Return the value of the step that an amount has reached, or None."""
    reached = None
    for start, value in steps:
        if start <= amount:
            reached = value
    return reached


class Tariff:
    """A scale of unit prices."""

    def __init__(self, tiers, *, mode="graduated", free=0, block=1, minimum=0, cap=None):
        self._steps = _read_tiers(tiers)
        self._mode = checks.choice(mode, MODES, "tariff mode")
        self._free = checks.whole(free, "free")
        self._block = checks.positive(block, "block")
        self._minimum = money.cents(minimum, "minimum")
        self._cap = checks.optional(money.cents, cap, "cap")
        if self._cap is not None and self._cap < self._minimum:
            raise InvalidInput("the cap is below the minimum")

    def _blocks(self, usage):
        chargeable = max(checks.whole(usage, "usage") - self._free, 0)
        return money.divide_up(chargeable, self._block)

    def _graduated(self, blocks):
        rows = []
        for start, price in reversed(self._steps):
            if blocks >= start:
                rows.append((blocks - start + 1, price))
                blocks = start - 1
        return rows[::-1]

    def breakdown(self, usage):
        """Show how some usage falls into the tiers."""
        blocks = self._blocks(usage)
        if blocks == 0:
            return []
        if self._mode == "volume":
            return [(blocks, step_at(self._steps, blocks))]
        return self._graduated(blocks)

    def charge(self, usage):
        """Return what some usage costs."""
        rows = self.breakdown(usage)
        if not rows:
            return 0
        amount = max(sum(blocks * price for blocks, price in rows), self._minimum)
        return amount if self._cap is None else min(amount, self._cap)


def as_tariff(value):
    """Accept a tariff, or the tiers of a plain one."""
    return value if isinstance(value, Tariff) else Tariff(value)


def basis_points(value, what="rate"):
    """Read a percentage that may have decimals."""
    if isinstance(value, str):
        points = money.cents(value.strip().removesuffix("%"), what)
    else:
        points = checks.whole(value, what) * 100
    return checks.whole(points, what, 0, 10000)


def apply_rate(amount, points):
    """Return a fractional percentage of an amount."""
    return money.share(amount, points, 10000)


def format_rate(points):
    """Write a fractional percentage."""
    major, minor = divmod(points, 100)
    return f"{major}.{minor:02d}".rstrip("0").removesuffix(".") + "%"


class History:
    """A value that changes on given dates."""

    def __init__(self):
        self._values = {}

    def set(self, day, value):
        """Record a change."""
        self._values[day] = value

    def on(self, day):
        """Return the value in force on a date, or None."""
        return step_at(sorted(self._values.items()), day)
