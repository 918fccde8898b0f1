"""A study: what each test of a group runs on the reference, and what it leaves for the next."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from statistics import median
from typing import Self

from patchbench.backends.interface import ANYTHING, Mark, Outcomes, Studied

# A study's tracer slows tests more than it slows the watch, and tests that run alone start colder.
MARGIN = 2.0


@dataclass(frozen=True)
class Study:
    """It has no tests if the reference did not pass them all under watch."""

    tests: Mapping[str, Studied] = field(default_factory=dict)  # in the order of running
    reach: Mapping[str, int] = field(default_factory=dict)  # by function, a bit for each test

    @classmethod
    def of(cls, group: str, outcomes: Outcomes) -> Self:
        if outcomes.stopped or outcomes.passed != outcomes.asked:
            return cls()
        tests = outcomes.studied
        bits = {name: 1 << at for at, name in enumerate(tests)}
        runs = {unit: getattr(checks, group) for unit, checks in outcomes.coverage.items()}
        runs[ANYTHING] = {*runs.get(ANYTHING, ()), *(n for n in tests if tests[n].is_exposed)}
        runs |= dict.fromkeys(outcomes.imported, tests)
        return cls(tests, {unit: sum(map(bits.__getitem__, names)) for unit, names in runs.items()})

    @property
    def why_unknown(self) -> str:
        """Why some of the tests have no footprint, if any has none."""
        whys = (test.why_unknown for test in self.tests.values() if test.footprint is None)
        return next(whys, "") if self.tests else "its tests do not all pass while they are watched"

    def marks(
        self, changed: Collection[str], selected: Collection[str], is_followed: bool
    ) -> dict[str, str] | None:
        """How to go through the tests after these functions have changed. None is to run them all.

        Args:
            selected: Tests to run in any case.
            is_followed: Whether other checks come after them, in the same process.
        """
        bits = 0
        for unit in (ANYTHING, *changed):
            bits |= self.reach.get(unit, 0)
        reached = [bool(bits >> at & 1) or name in selected for at, name in enumerate(self.tests)]
        marks = _marks(list(self.tests.values()), reached, is_followed)
        plan = dict(zip(self.tests, marks, strict=True))
        return plan if self._pays(plan) else None

    def _pays(self, plan: Mapping[str, str]) -> bool:
        tests, marks = list(self.tests.values()), list(plan.values())
        if Mark.SPARE not in marks:
            return False
        sweep, cost = median(test.look_seconds for test in tests), 0.0
        for test, mark, after in zip(tests, marks, marks[1:], strict=False):
            if mark == Mark.GLANCE:
                cost += max(test.look_seconds - sweep, sweep / 4)
            elif mark not in (Mark.SPARE, Mark.RUN) and (mark or after):
                cost += test.look_seconds
        cost += tests[0].start_seconds if cost else 0.0
        spared = (test for test, mark in zip(tests, marks, strict=True) if mark == Mark.SPARE)
        return sum(test.seconds for test in spared) > MARGIN * cost


def _marks(tests: list[Studied], reached: list[bool], is_followed: bool) -> list[str]:
    """Worked out from the last test to the first, since each depends on what comes after it."""
    is_needed = is_followed  # Something later runs, and so needs the state as it would be.
    is_compared = False  # The next test that runs has its footprint compared.
    is_named = False  # A later footprint that is compared may name the objects that this makes.
    can_spare = False
    # After an unknown change by the patch, no test is known to start as it did on the reference.
    pairs = list(zip(tests, reached, strict=True))
    is_blind = any(test.footprint is None and is_reached for test, is_reached in pairs)
    marks: list[str] = []
    for test, is_reached in reversed(pairs):
        if test.footprint is None:
            mark: str = Mark.RUN if is_blind or is_needed else Mark.SPARE
        elif is_reached:
            mark = test.footprint if can_spare else Mark.RUN
        elif not (test.footprint and is_needed):
            mark = Mark.SPARE
        elif is_named:
            mark = Mark.GLANCE if test.is_routine else Mark.LOOK
        else:
            mark = Mark.LOOK if is_compared else Mark.RUN
        marks.append(mark)
        if mark == Mark.SPARE:
            can_spare = True
        else:
            is_needed, is_compared = True, mark == test.footprint
            is_named |= is_compared and bool(mark)
    return marks[::-1]
