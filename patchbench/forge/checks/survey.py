"""A project's first run: which tests pass, what each one covers, and whether they need loopback."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from patchbench.backends.interface import ANYTHING, SOCKETS, Outcomes
from patchbench.confinement import jail
from patchbench.failure import Failure
from patchbench.forge.bugs.mutations import chance
from patchbench.forge.checks import hidden_tests
from patchbench.forge.discovery.tree import matches
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project
from patchbench.verdict import Checks

_FIRST_FEW = 2
_SLOW_SECONDS = 0.5
_SLOW_SIGNS = {"sleep", "given"}  # The second is Hypothesis's decorator.
_DOCTEST_RUNNERS = {"testmod", "DocTestSuite", "DocTestFinder", "run_docstring_examples"}
_NOT_IMPORTED = re.compile(r"(?:No module named|could not import) '([\w.]+)'")
_UNKNOWN_MARK = re.compile(r"Unknown pytest\.mark\.(\w+)|'(\w+)' not found in `markers`")
# Most plugins are named after their mark.
_PLUGIN_OF_MARK = {
    "no_cover": "pytest_cov",
    "xdist_group": "pytest_xdist",
    "flaky": "pytest_rerunfailures",
    "random_order": "pytest_random_order",
}


@dataclass(frozen=True)
class Survey:
    project: Project
    run: Outcomes  # of every test, with coverage
    doctests: frozenset[str] = frozenset()  # the test functions that were cut for running doctests
    with_sockets: frozenset[str] = frozenset()  # the tests that bind or connect one

    @property
    def passed(self) -> frozenset[str]:
        return self.run.passed.visible if self.run.status == "graded" else frozenset()

    @property
    def broken(self) -> dict[str, Failure]:
        return {name: why for name, why in self.run.failures.items() if why.kind != "skipped"}

    @cached_property
    def slow(self) -> frozenset[str]:
        """The tests that work hard, or are likely to wait: for a process, a server or the clock."""
        uses, run = hidden_tests.functions_in(self.project.support), self.run
        waiting = self.with_sockets | run.coverage.get(ANYTHING, Checks()).visible
        return frozenset(
            test
            for test in self.passed
            if test in waiting
            or run.seconds.get(test, 0.0) > _SLOW_SECONDS
            or _SLOW_SIGNS.intersection(uses.get(hidden_tests.name_of(test), ()))
        )

    @property
    def starts_processes(self) -> bool:
        return ANYTHING in self.run.coverage or ANYTHING in self.run.imported


def missing_module(failure: Failure) -> str:
    """The module for want of which a test failed or was skipped, if that is why."""
    if failure.kind == "missing_module":
        return failure.missing
    return next(iter(_NOT_IMPORTED.findall(failure.message)), "")


def wanted_by(run: Outcomes) -> set[str]:
    """The modules, fixtures and plugins that tests lacked, and the words of their skips."""
    failures = list(run.failures.values())
    skips = {why.message for why in failures if why.kind == "skipped"}
    missing = {(why.missing or missing_module(why)).partition(".")[0] for why in failures}
    marks = {"".join(found) for why in failures for found in _UNKNOWN_MARK.findall(why.message)}
    missing |= {_PLUGIN_OF_MARK.get(mark, f"pytest_{mark}") for mark in marks}
    return {*filter(None, missing), *(w for text in skips for w in re.findall(r"\w{3,}", text))}


def survey(grader: Grader, project: Project, skip: Sequence[str]) -> Survey:
    """`skip` holds patterns of the names of tests to do without."""
    functions = hidden_tests.functions_in(project.support)
    tests = {name: uses for name, uses in functions.items() if name.startswith("test")}
    doctests = frozenset(name for name, uses in tests.items() if uses & _DOCTEST_RUNNERS)
    project = hidden_tests.without(project, doctests | {n for n in tests if matches(n, skip)})
    if project.lock:
        project = replace(project, needs=_widest_needs())
    run = grader.run(project, {}, trace=True)
    run.imported.discard(SOCKETS)
    found = Survey(project, run, doctests, run.coverage.pop(SOCKETS, Checks()).visible)
    if project.needs and not _needs_loopback(grader, found):
        return replace(found, project=replace(project, needs=frozenset()))
    return found


def mends_any(grader: Grader, found: Survey, project: Project) -> bool:
    """Whether another setup passes anything that `found` did not. Only those tests are run."""
    failed = found.run.failures.keys()
    files = tuple(sorted(failed & {*project.settings.tests}))
    if found.run.status != "graded" or len(files) == len(project.settings.tests):
        return True
    project = replace(project, needs=_widest_needs())
    tests = Checks(visible=frozenset(failed & found.run.found.visible))
    if tests and grader.run(project, {}, tests).passed:
        return True
    only_those = replace(project, settings=replace(project.settings, tests=files))
    return bool(files and grader.run(only_those, {}).passed)


def _widest_needs() -> frozenset[str]:
    return frozenset({"loopback"} if jail.support().namespaces else ())


def _needs_loopback(grader: Grader, found: Survey) -> bool:
    """A task with that need cannot be graded in Docker, so a test must be seen to fail without.

    A few go first, since one that waits in vain for its server can be slow to give up.
    """
    using = sorted(found.with_sockets & found.passed, key=chance)
    unseen = found.passed if ANYTHING in found.run.imported else frozenset()
    unseen |= found.run.coverage.get(ANYTHING, Checks()).visible & found.passed
    without = replace(found.project, needs=frozenset())
    for tests in (frozenset(using[:_FIRST_FEW]), unseen.union(using[_FIRST_FEW:])):
        if tests and tests - grader.run(without, {}, Checks(visible=tests)).passed.visible:
            return True
    return False
