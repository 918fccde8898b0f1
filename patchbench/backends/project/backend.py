"""Runs a job in new processes of the project's own interpreter."""

from collections.abc import Collection
from pathlib import Path

from patchbench import venvs
from patchbench.backends.compiled import CompiledProjects, Files
from patchbench.backends.connection import Connection
from patchbench.backends.interface import CheckJob, Outcomes
from patchbench.backends.project.compiling import ProjectCompiler
from patchbench.backends.project.process import JailedProcess
from patchbench.backends.runner import Runner
from patchbench.confinement import jail
from patchbench.errors import SandboxError, UnmetNeedError
from patchbench.limits import MIB
from patchbench.tasks.task import Project

COMPILED_BYTES = 512 * MIB  # of bytecode, for the projects that were graded last


class ProjectBackend:
    def __init__(self, off: Collection[str] = ()) -> None:
        """`off` names guards to leave out."""
        self._off = off
        self._compiled = CompiledProjects(COMPILED_BYTES)

    def prepare(self, project: Project) -> None:
        self._venv(project)

    def _venv(self, project: Project) -> venvs.Venv:
        assert project.lock, "a project with no lock belongs on the fork server"
        support = jail.support()
        if not support.confined:
            raise UnmetNeedError(
                "this task runs in its project's own Python, which this host cannot confine: "
                f"{support.why_not}; see patchbench doctor"
            )
        if "loopback" in project.needs and not support.namespaces:
            raise UnmetNeedError(
                "this task's tests need a loopback of their own, and this host allows no user "
                "namespaces, as inside Docker; grade it elsewhere, or forge the project again here"
            )
        return venvs.ensure(project.lock)

    def run(self, job: CheckJob) -> Outcomes:
        project, venv = job.project, self._venv(job.project)

        def take(sources: Files, code: Files, bare: bool = False) -> Connection:
            def start(commands: int, events: int) -> JailedProcess:
                return JailedProcess(project, venv, commands, events, self._off, bare)

            try:
                return Connection(start, preamble=(dict(sources), dict(code), sorted(self._off)))
            except OSError as error:
                raise SandboxError(f"no process could be started: {error}") from None

        # Only a selector needs the digests, and a trace is made for one.
        selects = job.trace or bool(job.record and job.record.coverage is not None)
        compiled = self._compiled.get(
            (project.fingerprint, selects),
            lambda: ProjectCompiler(project, venv, take, self._off).compile(selects),
        )
        outcomes = Runner(job, compiled, lambda: take({}, compiled.child), self._off).run()
        if outcomes.asked != outcomes.passed and not Path(venv.python).exists():
            raise SandboxError("the project's virtual environment was removed while in use")
        return outcomes

    def close(self) -> None:
        """Each process ends with its job, so there is nothing to stop."""

    def disown(self) -> None:
        """A jail lets go by itself."""
