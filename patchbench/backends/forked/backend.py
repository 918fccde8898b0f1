"""Runs a job in children of a fork server, of which there is one for each set of packages."""

import logging
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from cachetools import LRUCache

from patchbench.backends.compiled import CompiledProjects, compile_project
from patchbench.backends.forked.packages import VisiblePackages, visible_packages
from patchbench.backends.forked.server import Server
from patchbench.backends.interface import CheckJob, Outcomes
from patchbench.backends.runner import Runner
from patchbench.errors import SandboxError
from patchbench.tasks.task import Project

MAX_SERVERS = 6

log = logging.getLogger("patchbench")

_Key = tuple[VisiblePackages, bool]  # the second is `CheckJob.other_addresses`


class ForkedBackend:
    def __init__(self, spares: int, off: Collection[str] = ()) -> None:
        """Each server keeps `spares` children ready. `off` names guards to leave out."""
        self._spares, self._off = spares, off
        self._warned = bool(off)
        self._lock = threading.Lock()
        self._starting = threading.Lock()
        self._compiled = CompiledProjects()
        self._servers: LRUCache[_Key, Server] = LRUCache(MAX_SERVERS)

    def run(self, job: CheckJob) -> Outcomes:
        with self.server(_packages(job.project), job.other_addresses) as server:
            compiled = self._compiled.get(
                job.project.fingerprint,
                lambda: compile_project(job.project, server.take(), self._off),
            )
            outcomes = Runner(job, compiled, server.take, self._off).run()
            if (outcomes.stopped or outcomes.asked != outcomes.passed) and not server.intact:
                raise SandboxError("files were removed from the grader's temp folder")
            return outcomes

    def prepare(self, project: Project) -> None:
        _packages(project)

    def missing_guards(self) -> Mapping[str, str]:
        with self.server(visible_packages()) as server:
            return server.missing

    @contextmanager
    def server(self, packages: VisiblePackages, other_addresses: bool = False) -> Iterator[Server]:
        """Borrow a running server. One that has been retired is closed by its last borrower."""
        key = (packages, other_addresses)
        server = self._borrow(key)
        if server is None:
            with self._starting:
                server = self._borrow(key) or self._launch(key)
        try:
            yield server
        except SandboxError:
            # Whatever went wrong, the next attempt gets a new one; those under way keep this one.
            with self._lock:
                if self._servers.get(key) is server:
                    del self._servers[key]
            raise
        finally:
            with self._lock:
                server.users -= 1
                retired = not server.users and self._servers.get(key) is not server
            if retired:
                server.close()

    def _borrow(self, key: _Key) -> Server | None:
        with self._lock:
            server = self._servers.get(key)
            if server is None or not (server.alive and server.intact):
                return None
            server.users += 1
            return server

    def _launch(self, key: _Key) -> Server:
        server = Server(key[0], self._spares, self._off)
        with self._lock:
            retired = [self._servers.pop(key)] if key in self._servers else []
            if len(self._servers) == MAX_SERVERS:
                retired.append(self._servers.popitem()[1])
            self._servers[key] = server
            idle = [old for old in retired if not old.users]
        for old in idle:
            old.close()
        if server.missing and not self._warned:
            self._warned = True
            gaps = ", ".join(f"{name} ({why})" for name, why in server.missing.items())
            log.warning("patches are not fully confined here: no %s; see patchbench doctor", gaps)
        return server

    def warm(self, job: CheckJob) -> str:
        """A fork server is warm from its start."""
        return ""

    def close(self) -> None:
        with self._lock:
            idle = [server for server in self._servers.values() if not server.users]
            self._servers.clear()
        for server in idle:
            server.close()

    def disown(self) -> None:
        for server in list(self._servers.values()):
            server.disown()


def _packages(project: Project) -> VisiblePackages:
    settings = project.settings
    return visible_packages(settings.packages, settings.plugins, project.top_level_names)
