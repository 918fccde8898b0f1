"""How many units to inspect, and how many faults to put up with."""

from math import comb, isqrt

from .. import checks, money
from ..common.tariffs import basis_points
from ..errors import InvalidInput

LEVELS = ("reduced", "normal", "tightened")


class SamplingPlan:
    """A rule for judging a batch by some of its units."""

    def __init__(self, *, percent=None, minimum=1, maximum=None, tolerance=0):
        self._percent = checks.optional(checks.whole, percent, "percent", 1, 100)
        self._minimum = checks.positive(minimum, "minimum")
        self._maximum = checks.optional(checks.whole, maximum, "maximum", minimum)
        self._points = basis_points(tolerance, "tolerance")

    def _base(self, batch):
        if self._percent is None:
            size = isqrt(batch - 1) + 2
        else:
            size = money.divide_up(batch * self._percent, 100)
        size = max(size, self._minimum)
        return size if self._maximum is None else min(size, self._maximum)

    def size(self, batch, level="normal"):
        """Return the number of units to inspect."""
        size = self._base(checks.positive(batch, "batch"))
        if checks.choice(level, LEVELS, "level") == "reduced":
            size = money.divide_up(size, 2)
        elif level == "tightened":
            size *= 2
        return min(size, batch)

    def allowed(self, batch, level="normal"):
        """Return the most faulty units that a sample may hold."""
        allowed = self.size(batch, level) * self._points // 10000
        return max(allowed - 1, 0) if level == "tightened" else allowed

    def positions(self, batch, level="normal"):
        """Say which units of a batch to pull."""
        size = self.size(batch, level)
        return [index * batch // size + 1 for index in range(size)]

    def pass_chance(self, batch, faulty, level="normal"):
        """Return how likely a batch with some faulty units is to pass."""
        size = self.size(batch, level)
        checks.whole(faulty, "faulty", 0, batch)
        passing = sum(
            comb(faulty, found) * comb(batch - faulty, size - found)
            for found in range(self.allowed(batch, level) + 1)
        )
        return money.share(100, passing, comb(batch, size))


class Record:
    """The run of results that decides how closely an item is watched."""

    def __init__(self):
        self.level = "normal"
        self._results = []

    def _switch(self, level):
        self.level = level
        self._results = []

    def _clean_run(self, length):
        return self._results[-length:] == [True] * length

    def note(self, passed):
        """Take one more result into account."""
        self._results.append(passed)
        if self.level == "reduced":
            if not passed:
                self._switch("normal")
        elif self.level == "tightened":
            if self._clean_run(3):
                self._switch("normal")
        elif self._results[-5:].count(False) >= 2:
            self._switch("tightened")
        elif self._clean_run(5):
            self._switch("reduced")


def inspection_level(results):
    """Return the level of inspection that a history of passes and failures leads to."""
    record = Record()
    for passed in results:
        if not isinstance(passed, bool):
            raise InvalidInput("a result is true or false")
        record.note(passed)
    return record.level
