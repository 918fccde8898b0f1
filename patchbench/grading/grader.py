"""The grader: a task and some sources in, a verdict out."""

import atexit
import logging
import os
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

from patchbench import limits
from patchbench.backends.compiled import Bundles, compile_project
from patchbench.backends.connection import Clock
from patchbench.backends.forked.packages import Runtime, runtime_for
from patchbench.backends.forked.server import Server
from patchbench.backends.runner import Run, Runner
from patchbench.errors import InputError, SandboxError
from patchbench.grading.cpus import usable_cpus
from patchbench.grading.feedback import failure_text
from patchbench.grading.queue import FairQueue
from patchbench.tasks.task import Project, ReferenceRecord, Task
from patchbench.text import printable
from patchbench.verdict import Checks, Verdict

Isolation = Literal["full", "partial", "none"]
T = TypeVar("T")

MAX_SERVERS = 6
SURVEY_SECONDS = 120.0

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
        self._warned = bool(off)
        self._start_afresh()
        _graders.add(self)

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._starting = threading.Lock()
        self._gate = FairQueue(self.workers)
        self._bundles = Bundles()
        self._servers: OrderedDict[Runtime, Server] = OrderedDict()

    @property
    def client_share(self) -> int:
        """The most patches that one client can have under way."""
        return self._gate.client_places

    @property
    def waiting(self) -> int:
        return self._gate.waiting

    def grade(self, task: Task, sources: Mapping[str, str], client: Hashable = None) -> Verdict:
        """Never raises because of `sources`. Callers with the same `client` share its turns."""
        for path, text in sources.items():
            if not text.isascii() and not _encodable(text):
                reason = "it holds a lone surrogate, which is not text"
                return Verdict("invalid_python", output=f"{path}: does not compile: {reason}")
        judge = partial(_judge, task)
        try:
            return self._work(judge, task.project, sources, task.record, client=client)
        except SandboxError as error:
            log.error("grading %s failed twice: %s", task.id, error)
            return Verdict("grader_error", output=f"The grader failed, not the patch: {error}")

    def run(
        self,
        project: Project,
        sources: Mapping[str, str],
        plan: Checks | None = None,
        *,
        record: ReferenceRecord | None = None,
        trace: bool = False,
        twin: bool = False,
    ) -> Run:
        """For those who make tasks: run `plan`, or all that can be found, and tell everything.

        `trace` adds coverage. `twin` uses a second fork server, whose addresses differ.
        """

        def survey(runner: Callable[..., Runner]) -> Run:
            return runner(explain_all=True, trace=trace).run(plan)

        return self._work(survey, project, sources, record, twin=twin)

    def _work(
        self,
        job: Callable[[Callable[..., Runner]], T],
        project: Project,
        sources: Mapping[str, str],
        record: ReferenceRecord | None,
        client: Hashable = None,
        twin: bool = False,
    ) -> T:
        settings = project.settings
        runtime = runtime_for(settings.packages, settings.plugins, project.top_level_names)
        seconds = limits.WALL_SECONDS if record else SURVEY_SECONDS

        def attempt(on_tick: Callable[[float], None]) -> T:
            with self._server(replace(runtime, twin=True) if twin else runtime) as server:
                bundle = self._bundles.get(
                    project.fingerprint, lambda: compile_project(project, server.take(), self._off)
                )
                clock = Clock(seconds, on_tick)
                arguments = (server.take, clock, self._off, project, bundle, sources, record)
                return job(partial(Runner, *arguments))

        with self._gate.admit(client) as on_tick:
            try:
                return attempt(on_tick)
            except SandboxError as error:
                log.warning("grading again, because %s", error)
                return attempt(on_tick)

    @contextmanager
    def _server(self, runtime: Runtime) -> Iterator[Server]:
        server = self._hold(runtime)
        if server is None:
            with self._starting:
                server = self._hold(runtime) or self._launch(runtime)
        try:
            yield server
        except SandboxError:
            # Whatever went wrong, the next attempt gets a new one; those under way keep this one.
            with self._lock:
                if self._servers.get(runtime) is server:
                    del self._servers[runtime]
            raise
        finally:
            with self._lock:
                server.users -= 1
                abandoned = not server.users and self._servers.get(runtime) is not server
            if abandoned:
                server.close()

    def _hold(self, runtime: Runtime) -> Server | None:
        with self._lock:
            server = self._servers.get(runtime)
            if server is None or not server.alive:
                return None
            self._servers.move_to_end(runtime)
            server.users += 1
            return server

    def _launch(self, runtime: Runtime) -> Server:
        try:
            server = Server(runtime, self.workers, self._off)
        except OSError as error:
            raise SandboxError(f"the fork server could not be started: {error}") from error
        server.users = 1
        with self._lock:
            retired = [self._servers.pop(runtime)] if runtime in self._servers else []
            self._servers[runtime] = server
            if len(self._servers) > MAX_SERVERS:
                retired.append(self._servers.popitem(last=False)[1])
            idle = [old for old in retired if not old.users]
        for old in idle:
            old.close()
        if server.missing and not self._warned:
            self._warned = True
            gaps = ", ".join(f"{name} ({why})" for name, why in server.missing.items())
            log.warning("patches are not fully confined here: no %s; see patchbench doctor", gaps)
        return server

    def missing_guards(self) -> Mapping[str, str]:
        """Why each missing mechanism is missing. Raises SandboxError if nothing can be graded."""
        with self._server(runtime_for()) as server:
            return server.missing

    def isolation(self) -> Isolation:
        missing = self.missing_guards()
        if not missing:
            return "full"
        return "none" if {"landlock", "seccomp"} <= missing.keys() else "partial"

    def close(self) -> None:
        """Stop each fork server once its patches are done. A later grade starts anew."""
        with self._lock:
            idle = [server for server in self._servers.values() if not server.users]
            self._servers.clear()
        for server in idle:
            server.close()

    def _disown(self) -> None:
        for server in self._servers.values():
            server.disown()
        self._start_afresh()


def _encodable(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _judge(task: Task, runner: Callable[[], Runner]) -> Verdict:
    checks, coverage = task.record.checks, task.record.coverage
    plan = checks

    def select(changed: set[str]) -> Checks:
        """The checks that can end otherwise than on the reference, as far as coverage can tell."""
        nonlocal plan
        if coverage is not None and all("::" in unit for unit in changed):
            plan = task.baseline.failing
            for unit in changed & coverage.keys():
                plan |= coverage[unit]
        return plan

    run = runner().run(checks if coverage is None else select)
    if run.status == "invalid_python":
        return Verdict(run.status, output=printable(run.stopped))
    # Coverage cannot see state that one test leaves for another, so it never decides "solved".
    if run.changed and plan != checks and not plan - run.passed:
        plan, run = checks, runner().run(checks)
    failing = (checks if run.stopped else plan) - run.passed
    return Verdict(run.status, failing, failure_text(failing, run.why, run.stopped))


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
        grader._disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
