"""Running a selection of the checks, and then every check if those have passed.

Where hidden tests need a process of their own, that second run has two parts: the hidden tests, and
the rest. Once the selection shows that the patch has mended something, the rest sets out on a spare
CPU. And if nothing has failed when the selection comes to its hidden tests, the hidden part takes
their place. A selection that holds most of the visible tests gives way to both parts at once.

Two children that live at once could signal to each other, and a part may spare some tests. So only
the passing of a part is believed, and none is given a hidden check while a child that writes text
for the agent runs.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from patchbench.backends.interface import CalledOff, CheckJob, Outcomes
from patchbench.grading.selection import needs_confirming
from patchbench.tasks.task import Task
from patchbench.verdict import Checks

Run = Callable[[CheckJob], Outcomes]

# With more of the visible tests than this, a selection would keep the hidden part waiting too long.
MOST = 0.5


class Shortener(Protocol):
    def shortened(self, job: CheckJob, selected: Outcomes) -> CheckJob:
        """A job that passes only if `job` would, given what a selection found to be changed."""

    def note_run(self, job: CheckJob, seconds: float) -> None:
        """Told how long a grade took that had to be confirmed."""


def run_and_confirm(
    run: Run, shortener: Shortener, task: Task, job: CheckJob, has_spare_cpu: Callable[[], bool]
) -> Outcomes:
    checks, started = task.record.checks, time.monotonic()
    selected = passes = None
    if checks.hidden and (checks.visible or checks.probes) and job.project.hidden_tests_apart:
        selected, passes = _TwoParts(run, shortener, task, job, has_spare_cpu).run()
    if not passes:
        selected, whole = selected or run(job), replace(job, checks=checks)
        if not needs_confirming(task, job, selected):
            return selected
        if passes is None and (short := shortener.shortened(whole, selected)) is not whole:
            passes = _passes(run, short)
    outcomes = Outcomes(asked=checks, passed=checks) if passes else run(whole)
    shortener.note_run(job, time.monotonic() - started)
    return outcomes


def _passes(run: Run, job: CheckJob) -> bool:
    outcomes = run(job) if job.checks else None
    return outcomes is None or (outcomes.status == "graded" and outcomes.passed == job.checks)


class _TwoParts:
    def __init__(
        self,
        run: Run,
        shortener: Shortener,
        task: Task,
        job: CheckJob,
        has_spare_cpu: Callable[[], bool],
    ) -> None:
        self._run, self._shortener, self._has_spare_cpu = run, shortener, has_spare_cpu
        self._task, self._job = task, job
        checks = task.record.checks
        self._rest, self._hidden = replace(checks, hidden=frozenset()), Checks(hidden=checks.hidden)
        self._pool = ThreadPoolExecutor(1)
        self._ahead: Future[bool] | None = None  # the run of the rest
        self._hoped: Outcomes | None = None  # of the selection, if that would need confirming
        self._has_begun = self._has_mended = self._is_text_closed = False  # of the selection
        self._is_called_off = self._is_confirming = False  # of the parts
        self._ended = [0, 0]  # checks of each part

    def run(self) -> tuple[Outcomes | None, bool | None]:
        """The selection's outcomes, if it ran to its end; whether both parts pass, if they ran."""
        job = replace(self._job, on_group=self._note_group, on_result=self._note_result)
        with self._pool:
            try:
                try:
                    selected = self._run(job)
                except _Promising:
                    self._is_text_closed = True  # What it wrote is never shown.
                    return None, self._both_pass()
                is_due = self._hoped and needs_confirming(self._task, job, selected)
                return selected, self._both_pass() if is_due else None
            finally:
                self._is_called_off = True

    def _note_group(self, group: str, so_far: Outcomes) -> None:
        if group != "visible":
            self._is_text_closed = True
            has_failed = self._is_called_off or so_far.kinds or so_far.failures
            if group == "hidden" and self._has_mended and not has_failed:
                raise _Promising
        elif self._ahead:  # The selection has begun again, and may write text again.
            self._is_called_off = True
            wait([self._ahead])
        else:
            self._has_mended = self._is_text_closed = False
            if not self._has_begun:  # Later runs may be of the reference, or of a few cases.
                self._has_begun, hoped = True, replace(so_far, passed=so_far.asked)
                self._hoped = hoped if needs_confirming(self._task, self._job, hoped) else None

    def _note_result(self, name: str, passed: bool) -> None:
        if not passed:
            self._is_called_off = True
        elif self._hoped and not self._has_mended and name in self._task.baseline.failing.visible:
            self._has_mended = True
            if not self._is_called_off and self._has_spare_cpu():
                if len(self._hoped.asked.visible) > MOST * len(self._rest.visible):
                    raise _Promising
                self._ahead = self._pool.submit(self._passes, self._rest)

    def _both_pass(self) -> bool:
        ahead = self._ahead
        if ahead and (self._is_called_off or (ahead.done() and not ahead.result())):
            wait([ahead])
            ahead = None
        self._is_called_off, self._is_confirming = False, True
        if not ahead and self._has_spare_cpu():
            ahead = self._pool.submit(self._passes, self._rest)
        return self._passes(self._hidden) and (
            ahead.result() if ahead else self._passes(self._rest)
        )

    def _passes(self, part: Checks) -> bool:
        job = self._job

        def go_on(allowed: bool = True) -> None:
            if self._is_called_off or not allowed:
                raise CalledOff

        def on_tick(seconds: float, asleep: bool) -> None:
            job.on_tick(seconds, asleep)
            go_on()

        def on_progress(done: int, _: int) -> None:
            self._ended[part is self._hidden] = done
            if job.on_progress and self._is_confirming:
                job.on_progress(sum(self._ended), len(self._task.record.checks))

        hooks = replace(
            job,
            checks=part,
            on_tick=on_tick,
            on_progress=on_progress,
            on_group=lambda group, _: go_on(group == "visible" or self._is_text_closed),
            on_result=lambda name, passed: go_on(passed),
        )
        assert self._hoped
        with suppress(CalledOff):
            if _passes(self._run, self._shortener.shortened(hooks, self._hoped)):
                return True
        if self._is_confirming:
            self._is_called_off = True  # The other part need not go on.
        return False


class _Promising(CalledOff):
    """The selection need not go on, unless a part fails."""
