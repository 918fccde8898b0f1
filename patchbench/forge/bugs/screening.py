"""Tries one bug on a few checks, to learn cheaply whether a visible and a hidden one catch it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from patchbench import limits
from patchbench.backends.interface import ANYTHING, IMPORT, definition
from patchbench.forge.bugs.mutations import Mutation, plant
from patchbench.forge.newer_syntax import parse
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project, ReferenceRecord, digest
from patchbench.verdict import Checks

# While screening, a check this slow is taken to loop. Waiting out the real limit is too dear.
_SCREEN_SECONDS = 0.4
_SCREEN_SECONDS_COLD = 1.5  # in a new pytest, where a test may be the first to import something
_GIVEAWAYS = ("NameError", "UnboundLocalError", "MemoryError")
_MANY_TESTS = 10  # nobody would commit a bug that fails the whole of a suite this large
# A new pytest pays for every file that it collects, so a sample keeps to a few of them.
_SAMPLE_FILES, _SAMPLE_TESTS, _SAMPLE_CASES = 2, 30, 12
_SAMPLE_SLOW = 6
_LONG_SECONDS = 15  # With such a suite, a bug that most tests reach is slow to verify and to play.


class Screener:
    def __init__(
        self, grader: Grader, project: Project, record: ReferenceRecord, slow: frozenset[str]
    ) -> None:
        self._slow = slow
        self._grader, self._project, self._record = grader, project, record
        checks, cpu = record.checks, record.cpu_limits
        if project.lock:
            cpu = {IMPORT: cpu.get("", _SCREEN_SECONDS_COLD), **cpu, "": _SCREEN_SECONDS_COLD}
        else:
            everything = checks.visible | checks.hidden | checks.probes
            cpu = {**dict.fromkeys(everything, _SCREEN_SECONDS), **cpu}
        self._impatient = replace(record, cpu_limits=cpu, time_limit=limits.WALL_SECONDS)

    def cost(self, mutation: Mutation) -> int:
        """0 if its tests are quick, 1 if all are slow or they are most of a long suite, else 2.

        Coverage does not see into a subprocess, but most functions with no test are not run.
        """
        record = self._record
        tests = (record.coverage or {}).get(mutation.place, Checks()).visible
        most = record.seconds > _LONG_SECONDS and 2 * len(tests) > len(record.checks.visible)
        return 2 if not tests else int(most or tests <= self._slow)

    def screen(self, mutation: Mutation) -> dict[str, str]:
        """Why it is "dropped", or a digest of the checks that are "failing"."""
        plan = self._plan(mutation.place)
        if not plan.visible:
            return {"dropped": "no visible test runs its function"}
        if not plan.hidden and not plan.probes:
            return {"dropped": "no hidden check runs its function"}
        bug = plant(self._project.reference, [mutation])
        if parse(bug[mutation.path]) is None:
            return {"dropped": "does not compile"}
        # Hidden tests cost a second process, and are needed only if no probe fails.
        first, failing = replace(plan, hidden=frozenset()), Checks()
        whole = max(len(self._record.checks.visible), _MANY_TESTS)
        for checks in (first, plan - first):
            run = self._grader.run(self._project, bug, checks, record=self._impatient)
            failing |= checks - run.passed
            if run.status != "graded":
                return {"dropped": "loops or crashes"}
            if (
                len(failing.visible) >= whole
                or checks.visible - run.found.visible - run.passed.visible
            ):
                return {"dropped": "breaks every test, or their collection"}
            if any(failure.error in _GIVEAWAYS for failure in run.failures.values()):
                return {"dropped": "leaves a name undefined or exhausts memory"}
            if not failing.visible or failing.probes or not plan.hidden:
                break
        names = map(sorted, (failing.visible, failing.hidden, failing.probes))
        return unsound(failing) or {"failing": digest(*names)[:12]}

    def _plan(self, place: str) -> Checks:
        coverage = self._record.coverage
        if coverage is None:
            return self._record.checks
        plan, unseen = coverage.get(place, Checks()), coverage.get(ANYTHING, Checks())
        if not (self._project.lock or self._record.seconds):
            return plan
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
