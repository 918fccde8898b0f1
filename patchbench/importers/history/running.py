"""Runs a commit's tests on its reference, to learn which of them can be checks here."""

from collections import Counter
from dataclasses import replace

from patchbench.backends.interface import Outcomes
from patchbench.confinement import jail
from patchbench.failure import Failure
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project
from patchbench.text import one_line
from patchbench.verdict import Checks

_SPOILERS = 3  # tests that may be dropped for ending a run, before the rest is given up


def run_reference(
    grader: Grader, project: Project, checks: Checks | None, trace: bool = False
) -> tuple[Project, Outcomes]:
    """The run, and the project with the needs that it showed."""
    run = _without_spoilers(grader, project, checks, trace)
    # A task that needs a loopback cannot be graded in Docker, so a test must be seen to gain by it.
    cut_off = {name for name, why in run.failures.items() if "Errno" in why.summary + why.cause}
    tests = Checks(run.found.visible & cut_off, run.found.hidden & cut_off)
    if tests and not project.needs and jail.support().namespaces:
        connected = replace(project, needs=frozenset({"loopback"}))
        if grader.run(connected, {}, tests).passed:
            return connected, _without_spoilers(grader, connected, checks, trace)
    return project, run


def _without_spoilers(
    grader: Grader, project: Project, checks: Checks | None, trace: bool
) -> Outcomes:
    """A test that ends its process, or alters what tests judge with, fails all that follow it."""
    run = grader.run(project, {}, checks, trace=trace)
    found = run.found | (checks or Checks())
    spoilers: dict[str, Failure] = {}
    while len(spoilers) < _SPOILERS:
        kind = "stopped" if run.stopped else "guard"
        spoiler = next((name for name, why in run.failures.items() if why.kind == kind), None)
        if spoiler is None:
            break
        spoilers[spoiler] = run.failures[spoiler]
        gone = Checks(frozenset(spoilers), frozenset(spoilers))
        run = grader.run(project, {}, found - gone, trace=trace)
    return replace(run, found=found, failures=run.failures | spoilers) if spoilers else run


def commonest_failure(run: Outcomes) -> str:
    """One line, with the test or the file that it came from."""
    if not run.failures:
        return one_line(run.stopped or "no test was found")
    [(why, _)] = Counter(failure.headline for failure in run.failures.values()).most_common(1)
    where = next(name for name, failure in run.failures.items() if failure.headline == why)
    return f"{one_line(where)}: {one_line(why).rstrip('.')}"
