"""Running a selection of the checks, and then every check if those have passed.

With a CPU to spare, the second run has two parts that go side by side: the hidden tests, and the
rest. The rest sets out as soon as the selection shows that the patch has mended something.

Two children that live at once could signal to each other. So only the passing of such a part is
believed, and none is given a hidden check while a child that writes text for the agent runs.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from patchbench.backends.interface import CalledOff, CheckJob, Outcomes
from patchbench.grading.selection import needs_confirming
from patchbench.tasks.task import Task
from patchbench.verdict import Checks

Run = Callable[[CheckJob], Outcomes]


def run_and_confirm(
    run: Run, task: Task, job: CheckJob, has_spare_cpu: Callable[[], bool]
) -> Outcomes:
    checks = task.record.checks
    if checks.hidden and (checks.visible or checks.probes) and job.project.hidden_tests_apart:
        settled = _TwoParts(run, task, job, has_spare_cpu).verdict()
        return settled or run(replace(job, checks=checks))
    selected = run(job)
    return run(replace(job, checks=checks)) if needs_confirming(task, job, selected) else selected


class _TwoParts:
    def __init__(
        self, run: Run, task: Task, job: CheckJob, has_spare_cpu: Callable[[], bool]
    ) -> None:
        self._run, self._task, self._job, self._has_spare_cpu = run, task, job, has_spare_cpu
        checks = task.record.checks
        self._rest, self._hidden = replace(checks, hidden=frozenset()), Checks(hidden=checks.hidden)
        self._pool = ThreadPoolExecutor(1)
        self._ahead: Future[bool] | None = None  # the run of the rest
        self._may_set_out = self._is_text_closed = self._is_called_off = False
        self._is_confirming = False
        self._ended = [0, 0]  # checks of each part

    def verdict(self) -> Outcomes | None:
        """None if every check must run in the usual order."""
        with self._pool:
            try:
                job = replace(self._job, on_group=self._note_group, on_result=self._note_result)
                outcomes = self._run(job)
                if not needs_confirming(self._task, job, outcomes):
                    return outcomes
                checks = self._task.record.checks
                return Outcomes(asked=checks, passed=checks) if self._both_pass() else None
            finally:
                self._is_called_off = True

    def _note_group(self, group: str, so_far: Outcomes) -> None:
        if group != "visible":
            self._is_text_closed = True
        elif self._ahead:  # The selection has begun again, and may write text again.
            self._is_called_off = True
            wait([self._ahead])
        else:
            self._is_text_closed = False
            hoped = replace(so_far, passed=so_far.asked)
            self._may_set_out = needs_confirming(self._task, self._job, hoped)

    def _note_result(self, name: str, passed: bool) -> None:
        if not passed:
            self._is_called_off = True
        elif self._may_set_out and name in self._task.baseline.failing.visible:
            self._may_set_out = False
            if not self._is_called_off and self._has_spare_cpu():
                self._ahead = self._pool.submit(self._passes, self._rest)

    def _both_pass(self) -> bool:
        ahead = self._ahead
        if ahead and (self._is_called_off or (ahead.done() and not ahead.result())):
            wait([ahead])
            ahead = None
        if not (ahead or self._has_spare_cpu()):
            return False
        self._is_called_off, self._is_confirming = False, True
        ahead = ahead or self._pool.submit(self._passes, self._rest)
        return self._passes(self._hidden) and ahead.result()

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
            on_tick=on_tick,
            on_progress=on_progress,
            on_group=lambda group, _: go_on(group == "visible" or self._is_text_closed),
            on_result=lambda name, passed: go_on(),
        )
        try:
            outcomes = self._run(replace(hooks, checks=part))
        except CalledOff:
            return False
        return outcomes.status == "graded" and outcomes.passed == part
