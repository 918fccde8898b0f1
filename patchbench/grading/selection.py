"""Which checks a patch needs: those that can end otherwise than they do on the reference."""

from patchbench.backends import Selector
from patchbench.tasks.task import Task
from patchbench.verdict import Checks


class Selection:
    def __init__(self, task: Task) -> None:
        self._task = task
        self.checks = task.record.checks

    @property
    def for_job(self) -> Checks | Selector:
        return self.checks if self._task.record.coverage is None else self._narrow

    def _narrow(self, changed: set[str]) -> Checks:
        """A change outside any function can reach every check."""
        coverage = self._task.record.coverage or {}
        if all("::" in unit for unit in changed):
            self.checks = self._task.baseline.failing
            for unit in changed & coverage.keys():
                self.checks |= coverage[unit]
        return self.checks
