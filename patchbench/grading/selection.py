"""Which checks a patch needs: those that can end otherwise than they do on the reference."""

from patchbench.backends.interface import ANYTHING, CheckJob, Outcomes, Selector
from patchbench.tasks.task import Task
from patchbench.verdict import Checks


def first_checks(task: Task) -> Checks | Selector:
    coverage = task.record.coverage
    if coverage is None:
        return task.record.checks

    def select(changed: set[str]) -> Checks:
        if not all("::" in unit for unit in changed):  # Code outside functions reaches any check.
            return task.record.checks
        checks = task.baseline.failing
        for unit in coverage.keys() & ({ANYTHING, *changed} if changed else ()):
            checks |= coverage[unit]
        return checks

    return select


def needs_confirming(task: Task, job: CheckJob, outcomes: Outcomes) -> bool:
    """Coverage cannot see state that one test leaves for another, so it never decides "solved"."""
    if outcomes.stopped or outcomes.asked == task.record.checks or outcomes.asked - outcomes.passed:
        return False
    # A real project's tests may read its sources, and so notice even a comment.
    return bool(outcomes.changed or (task.project.lock and job.differing_paths()))
