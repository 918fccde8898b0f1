"""The grader: a task and some changes go in, and a verdict comes out."""

import atexit
import logging
import os
import re
import weakref
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from typing import Any, Literal

from patchbench import limits
from patchbench.backends.forked.backend import ForkedBackend
from patchbench.backends.interface import Backend, CheckJob, Outcomes
from patchbench.errors import InputError, NoPytestError, SandboxError, UnmetNeedError
from patchbench.grading.cases import CaseMatcher
from patchbench.grading.confirming import run_and_confirm
from patchbench.grading.cpus import usable_cpus
from patchbench.grading.feedback import verdict_of
from patchbench.grading.queue import Abandoned, FairQueue
from patchbench.grading.selection import first_checks
from patchbench.grading.sparing import Sparing
from patchbench.tasks.task import Changes, Project, ReferenceRecord, Task
from patchbench.text import printable
from patchbench.verdict import Checks, Verdict

Isolation = Literal["full", "partial", "none"]

LONG_PLACES_A_WORKER = 2
MAX_DOUBTS = 2
_SURROGATE = re.compile("[\ud800-\udfff]")

log = logging.getLogger("patchbench")


class Grader:
    """Thread-safe. Nothing starts until the first grade; nothing is left after `close` or exit.

    Args:
        workers: Patches graded at once, slow ones aside. By default, the CPUs that may be used.
        off: Guards to leave out, so that tests can show what each one stops.
    """

    def __init__(self, workers: int | None = None, *, off: Collection[str] = ()) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        self.workers = workers or usable_cpus()
        self._off = frozenset(off)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._quick = FairQueue(self.workers)
        # More places than workers, because long suites spend much of their time waiting.
        self._long = FairQueue(LONG_PLACES_A_WORKER * self.workers, slow_lane=False)
        self._forked = ForkedBackend(self.workers, self._off)
        self._backends: dict[str, Backend] = {"forked": self._forked}
        self._cases = CaseMatcher(self._run)
        self._sparing = Sparing(self._cases.run)
        _graders.add(self)

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the same settings, and processes of its own."""
        live = ("_quick", "_long", "_forked", "_backends", "_cases", "_sparing")
        return {name: value for name, value in vars(self).items() if name not in live}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_afresh()

    @property
    def client_share(self) -> int:
        """The most patches that one client can have under way."""
        return self._quick.client_places

    @property
    def waiting(self) -> int:
        return self._quick.waiting + self._long.waiting

    def _has_spare_cpu(self) -> bool:
        return self._quick.running + self._long.running < self.workers

    def _backend(self, project: Project) -> Backend:
        if project.lock and "project" not in self._backends:
            from patchbench.backends.project.backend import ProjectBackend  # slow to import

            self._backends.setdefault("project", ProjectBackend(self._off))
        return self._backends["project" if project.lock else "forked"]

    def prepare(self, task: Task) -> None:
        """Build what the task runs in. Raises UnmetNeedError if this host cannot grade it."""
        self._backend(task.project).prepare(task.project)

    def warm(self, project: Project, record: ReferenceRecord) -> str:
        """Do now what makes its steps quick. Return why it cannot be kept warm, or "" if it can."""
        job = CheckJob(project, {}, record.checks, record, record.time_limit)
        with self._long.admit(None) as on_tick:
            job = replace(job, on_tick=on_tick)
            why_not = self._backend(project).warm(job)
            self._sparing.make(job)
        return why_not

    def grade(
        self,
        task: Task,
        sources: Changes,
        client: Hashable = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Verdict:
        """Grade the task's broken files with `sources` laid over them.

        Never raises because of `sources`. Callers with the same `client` share its turns.
        `on_progress` is told how many checks of the present run have ended, and of how many.
        """
        for path, text in sources.items():
            if text and not text.isascii() and _SURROGATE.search(text):
                reason = "it holds a lone surrogate, which is not text"
                return Verdict("invalid_python", output=f"{path}: does not compile: {reason}")
        record, changes = task.record, {**task.bug, **sources}
        try:
            if task.project.lock:  # A first build is slow, and should hold no place in a queue.
                self.prepare(task)
            with (self._long if record.seconds else self._quick).admit(client) as on_tick:
                job = CheckJob(task.project, changes, first_checks(task), record, record.time_limit)
                job = replace(job, on_tick=on_tick, on_progress=on_progress, warm=True)
                outcomes = run_and_confirm(
                    self._cases.run, self._sparing, task, job, self._has_spare_cpu
                )
        except Abandoned:
            return Verdict("grader_error", output="The caller stopped waiting for the verdict.")
        except (SandboxError, UnmetNeedError) as error:
            log.error("grading %s failed: %s", task.id, error)
            return Verdict("grader_error", output=f"The grader failed, not the patch: {error}")
        if outcomes.status == "invalid_python":
            return Verdict(outcomes.status, output=printable(outcomes.stopped))
        due = record.checks if outcomes.stopped else outcomes.asked
        return verdict_of(outcomes, due - outcomes.passed, task.baseline.failing)

    def run(
        self,
        project: Project,
        changes: Changes,
        checks: Checks | None = None,
        *,
        record: ReferenceRecord | None = None,
        trace: bool = False,
        listing: bool = False,
        other_addresses: bool = False,
        warm: bool = False,
    ) -> Outcomes:
        """For those who make tasks: run a `CheckJob` that explains every check."""
        first = limits.PROJECT_RECORDING_SECONDS if project.lock else limits.RECORDING_SECONDS
        job = CheckJob(project, changes, checks, record, record.time_limit if record else first)
        job = replace(job, for_author=True, trace=trace, listing=listing)
        job = replace(job, other_addresses=other_addresses, warm=warm)
        with (self._long if project.lock else self._quick).admit(None) as on_tick:
            return self._cases.run(replace(job, on_tick=on_tick))

    def _run(self, job: CheckJob) -> Outcomes:
        """Run a job again if the host failed, or may have. What repeats is the patch's doing."""
        backend, failed = self._backend(job.project), False
        doubted: list[tuple[str, Checks]] = []
        while True:
            try:
                outcomes = backend.run(job)
            except SandboxError as error:
                if failed or isinstance(error, NoPytestError):
                    raise
                failed = True
                log.warning("grading again, because %s", error)
                continue
            ending = (outcomes.stopped, outcomes.passed)
            if not outcomes.doubtful or ending in doubted or len(doubted) == MAX_DOUBTS:
                return outcomes
            doubted.append(ending)

    def abandon(self, client: Hashable) -> None:
        """End the client's grades at once, each as a `grader_error`. None is all unnamed ones."""
        self._quick.abandon(client)
        self._long.abandon(client)

    def missing_guards(self) -> Mapping[str, str]:
        """Why each missing mechanism is missing. Raises SandboxError if nothing can be graded."""
        return self._forked.missing_guards()

    def isolation(self) -> Isolation:
        missing = self.missing_guards()
        if not missing:
            return "full"
        return "none" if {"landlock", "seccomp"} <= missing.keys() else "partial"

    def close(self) -> None:
        """Stop the grader's processes once their patches are done. A later grade starts anew."""
        self._sparing.close()
        for backend in list(self._backends.values()):
            backend.close()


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
        for backend in grader._backends.values():
            backend.disown()
        grader._start_afresh()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
