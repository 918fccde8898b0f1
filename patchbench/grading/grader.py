"""The grader: a task and some changes go in, and a verdict comes out."""

import atexit
import logging
import os
import re
import weakref
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from typing import Literal

from patchbench import limits
from patchbench.backends import Backend, Job, Outcomes
from patchbench.backends.forked.backend import ForkedBackend
from patchbench.errors import InputError, SandboxError
from patchbench.grading.cpus import usable_cpus
from patchbench.grading.feedback import verdict_of
from patchbench.grading.queue import FairQueue
from patchbench.grading.selection import Selection
from patchbench.tasks.task import Changes, Project, ReferenceRecord, Task
from patchbench.text import printable
from patchbench.verdict import Checks, Verdict

Isolation = Literal["full", "partial", "none"]

RECORDING_SECONDS = 120.0
_SURROGATE = re.compile("[\ud800-\udfff]")

log = logging.getLogger("patchbench")


class Grader:
    """Thread-safe. Nothing starts until the first grade; nothing is left after `close` or exit.

    Args:
        workers: Patches graded at once, slow ones aside. By default, the CPUs that may be used.
        off: Guards to leave out, so that tests can show what each one stops.
        backend: Makes the backend, given `workers` and `off`.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        off: Collection[str] = (),
        backend: Callable[[int, Collection[str]], Backend] = ForkedBackend,
    ) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self.workers = workers or usable_cpus()
        self._off, self._make_backend = frozenset(off), backend
        self._start_afresh()
        _graders.add(self)

    def _start_afresh(self) -> None:
        self._queue = FairQueue(self.workers)
        self.backend = self._make_backend(self.workers, self._off)

    @property
    def client_share(self) -> int:
        """The most patches that one client can have under way."""
        return self._queue.client_places

    @property
    def waiting(self) -> int:
        return self._queue.waiting

    def grade(self, task: Task, sources: Changes, client: Hashable = None) -> Verdict:
        """Grade the task's broken files with `sources` laid over them.

        Never raises because of `sources`. Callers with the same `client` share its turns.
        """
        for path, text in sources.items():
            if text and not text.isascii() and _SURROGATE.search(text):
                reason = "it holds a lone surrogate, which is not text"
                return Verdict("invalid_python", output=f"{path}: does not compile: {reason}")
        try:
            with self._queue.admit(client) as on_tick:
                changes, record = {**task.bug, **sources}, task.record
                job = Job(task.project, changes, None, record, limits.WALL_SECONDS, on_tick)
                return self._judge(task, job)
        except SandboxError as error:
            log.error("grading %s failed twice: %s", task.id, error)
            return Verdict("grader_error", output=f"The grader failed, not the patch: {error}")

    def _judge(self, task: Task, job: Job) -> Verdict:
        everything, selection = task.record.checks, Selection(task)
        outcomes = self._run(replace(job, checks=selection.for_job))
        if outcomes.status == "invalid_python":
            return Verdict(outcomes.status, output=printable(outcomes.stopped))
        ran = selection.checks
        # Coverage cannot see state that one test leaves for another, so it never decides "solved".
        if outcomes.changed and ran != everything and not ran - outcomes.passed:
            ran, outcomes = everything, self._run(replace(job, checks=everything))
        return verdict_of(outcomes, (everything if outcomes.stopped else ran) - outcomes.passed)

    def run(
        self,
        project: Project,
        changes: Changes,
        checks: Checks | None = None,
        *,
        record: ReferenceRecord | None = None,
        trace: bool = False,
        other_addresses: bool = False,
    ) -> Outcomes:
        """For those who make tasks: run a `Job` that explains every check."""
        seconds = limits.WALL_SECONDS if record else RECORDING_SECONDS
        with self._queue.admit(None) as on_tick:
            job = Job(project, changes, checks, record, seconds, on_tick, for_author=True)
            return self._run(replace(job, trace=trace, other_addresses=other_addresses))

    def _run(self, job: Job) -> Outcomes:
        try:
            return self.backend.run(job)
        except SandboxError as error:
            log.warning("grading again, because %s", error)
            return self.backend.run(job)

    def missing_guards(self) -> Mapping[str, str]:
        """Why each missing mechanism is missing. Raises SandboxError if nothing can be graded."""
        return self.backend.missing_guards()

    def isolation(self) -> Isolation:
        missing = self.missing_guards()
        if not missing:
            return "full"
        return "none" if {"landlock", "seccomp"} <= missing.keys() else "partial"

    def close(self) -> None:
        """Stop the grader's processes once their patches are done. A later grade starts anew."""
        self.backend.close()


_graders: weakref.WeakSet[Grader] = weakref.WeakSet()
_shared = Grader()


def shared_grader() -> Grader:
    """The one that `grade_patch` and environments use unless they are given another."""
    return _shared


@atexit.register
def _close_all() -> None:
    for grader in list(_graders):
        grader.close()


def _disown_all() -> None:
    # A fork, such as a data loader's worker, must not speak on its parent's channels.
    for grader in list(_graders):
        grader.backend.disown()
        grader._start_afresh()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
