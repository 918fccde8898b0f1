"""Tries one bug on a few checks, to learn cheaply whether a visible and a hidden one catch it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any

from patchbench import limits
from patchbench.backends.interface import ANYTHING, IMPORT, Outcomes, definition
from patchbench.forge.bugs.mutations import Mutation, plant
from patchbench.forge.reports import symptoms
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks, Verdict

# While screening, a check this slow is taken to loop. Waiting out the real limit is too dear.
_SCREEN_SECONDS = 0.4
_SCREEN_SECONDS_COLD = 1.5  # in a new pytest, where a test may be the first to import something
_GIVEAWAYS = ("NameError", "UnboundLocalError", "MemoryError")
_MANY_TESTS = 10  # nobody would commit a bug that fails the whole of a suite this large
# A new pytest pays for every file that it collects, so a sample keeps to a few of them.
_SAMPLE_FILES, _SAMPLE_TESTS, _SAMPLE_CASES = 2, 30, 12
_SAMPLE_SLOW = 6
_LONG_SECONDS = 15  # With such a suite, a bug that most tests reach is slow to verify and to play.


@dataclass(frozen=True, eq=False)
class Caught:
    """A bug that, on its own, fails a visible test and a hidden check."""

    mutation: Mutation
    failing: frozenset[str]  # the visible tests that it was seen to fail
    likely_failing: frozenset[str]  # with those that a sample left out

    @property
    def is_named(self) -> bool:
        """Whether the name of a test that it fails names its function."""
        return symptoms.is_named(self.mutation.function, Verdict("graded", Checks(self.failing)))


class Screener:
    def __init__(
        self, grader: Grader, project: Project, record: ReferenceRecord, slow: frozenset[str]
    ) -> None:
        self._slow, self._visible = slow, sorted(record.checks.visible)
        self._grader, self._project, self._record = grader, project, record
        checks, cpu = record.checks, record.cpu_limits
        if project.lock:
            cpu = {IMPORT: cpu.get("", _SCREEN_SECONDS_COLD), **cpu, "": _SCREEN_SECONDS_COLD}
        else:
            everything = checks.visible | checks.hidden | checks.probes
            cpu = {**dict.fromkeys(everything, _SCREEN_SECONDS), **cpu}
        self._impatient = replace(record, cpu_limits=cpu, time_limit=limits.WALL_SECONDS)
        # By a mutation's key, whether it passes the visible tests of its plan, where that is known.
        self._passes_plan: dict[str, bool] = {}

    def cost(self, mutation: Mutation) -> int:
        """0 if its tests are quick, 1 if all are slow or they are most of a long suite, else 2.

        Coverage does not see into a subprocess, but most functions with no test are not run.
        """
        record = self._record
        tests = (record.coverage or {}).get(mutation.place, Checks()).visible
        most = record.seconds > _LONG_SECONDS and 2 * len(tests) > len(record.checks.visible)
        return 2 if not tests else int(most or tests <= self._slow)

    def screen(self, mutation: Mutation) -> dict[str, Any]:
        """Why it is "dropped", or else the visible tests that are "failing" and those "tried"."""
        plan = self.plan(mutation)
        if not plan.visible:
            return {"dropped": "no visible test runs its function"}
        if not plan.hidden and not plan.probes:
            return {"dropped": "no hidden check runs its function"}
        # Hidden tests cost a second process, and are needed only if no probe fails.
        stages = [replace(plan, hidden=frozenset()), Checks(hidden=plan.hidden)]
        whole, failing = max(len(self._record.checks.visible), _MANY_TESTS), Checks()
        for checks in stages:
            run = self.run([mutation], checks)
            failing |= checks - run.passed
            self._passes_plan[mutation.key] = not failing.visible
            if run.status != "graded":
                invalid = run.status == "invalid_python"
                return {"dropped": "does not compile" if invalid else "loops or crashes"}
            if (
                len(failing.visible) >= whole
                or checks.visible - run.found.visible - run.passed.visible
            ):
                return {"dropped": "breaks every test, or their collection"}
            if any(failure.error in _GIVEAWAYS for failure in run.failures.values()):
                return {"dropped": "leaves a name undefined or exhausts memory"}
            if not failing.visible or failing.probes or not plan.hidden:
                break
        masks = {"failing": self._mask(failing.visible), "tried": self._mask(plan.visible)}
        return unsound(failing) or masks

    def passes(self, mutation: Mutation, likeliest: frozenset[str]) -> bool:
        """Whether it passes the visible tests of its plan, and the `likeliest` to refuse it."""
        known, plan = self._passes_plan.get(mutation.key), self.plan(mutation).visible
        if known is False:
            return False
        for tests in filter(None, [likeliest - plan] if known else [likeliest, plan - likeliest]):
            if failed := tests - self.run([mutation], Checks(tests)).passed.visible:
                if failed & plan:
                    self._passes_plan[mutation.key] = False
                return False
        self._passes_plan[mutation.key] = True
        return True

    def run(self, mutations: Iterable[Mutation], checks: Checks) -> Outcomes:
        bug = plant(self._project.reference, mutations)
        return self._grader.run(self._project, bug, checks, record=self._impatient, warm=True)

    def caught(self, mutation: Mutation, result: Mapping[str, Any]) -> Caught:
        """What `screen` found of a bug that it kept."""
        failing, tried = (self._tests(result[key]) for key in ("failing", "tried"))
        untried = self.covering(mutation).visible - tried
        # Outside the sample, a bug that fails most of it is taken to fail the rest.
        likely = failing | untried if 3 * len(failing) > 2 * len(tried) else failing
        return Caught(mutation, failing, likely)

    def _mask(self, tests: Collection[str]) -> str:
        """A bit a test, since names would fill the journal."""
        return f"{int(''.join('01'[test in tests] for test in self._visible), 2):x}"

    def _tests(self, mask: str) -> frozenset[str]:
        bits = f"{int(mask, 16):0{len(self._visible)}b}"
        return frozenset(test for test, bit in zip(self._visible, bits, strict=True) if bit == "1")

    def covering(self, mutation: Mutation) -> Checks:
        coverage = self._record.coverage
        if coverage is None:
            return self._record.checks
        return reduce(or_, (coverage.get(place, Checks()) for place in mutation.places))

    def plan(self, mutation: Mutation) -> Checks:
        """The checks that run its function, or a sample of them where runs are dear."""
        plan, place = self.covering(mutation), mutation.place
        if self._record.coverage is None or not (self._project.lock or self._record.seconds):
            return plan
        unseen = self._record.coverage.get(ANYTHING, Checks())
        visible = self._sample(plan.visible or unseen.visible, place)
        hidden = self._sample(plan.hidden or unseen.hidden, place)
        return Checks(frozenset(visible), frozenset(hidden), plan.probes)

    def _sample(self, tests: Collection[str], place: str) -> Iterator[str]:
        """Those that run the fewest functions, since they are quick and aim at this one."""
        ranked = sorted(tests, key=lambda test: (self._breadth[test], test))
        quick = [test for test in ranked if test not in self._slow]
        cases = defaultdict(list)
        for test in quick or ranked[:_SAMPLE_SLOW]:
            cases[definition(test)].append(test)
        module = place.partition("::")[0].removesuffix("/__init__.py").removesuffix(".py")
        stem = module.rpartition("/")[2].strip("_")
        files = list(dict.fromkeys(name.partition("::")[0] for name in cases))
        files = sorted(files, key=lambda path: stem not in path.rpartition("/")[2])[:_SAMPLE_FILES]
        for name in [name for name in cases if name.partition("::")[0] in files][:_SAMPLE_TESTS]:
            step = -(-len(cases[name]) // _SAMPLE_CASES)
            yield from cases[name][::step]

    @cached_property
    def _breadth(self) -> Counter[str]:
        breadth: Counter[str] = Counter()
        for checks in (self._record.coverage or {}).values():
            breadth.update(checks.visible | checks.hidden)
        return breadth


def unsound(failing: Checks) -> dict[str, str] | None:
    if not failing.visible:
        return {"dropped": "no visible test fails"}
    return None if failing.hidden or failing.probes else {"dropped": "no hidden check fails"}
