"""Runs a job in the project's own interpreter: in forks of a keeper, or in new processes."""

from collections.abc import Collection
from pathlib import Path

from patchbench import venvs
from patchbench.backends.compiled import CompiledProject, CompiledProjects
from patchbench.backends.interface import CheckJob, Outcomes
from patchbench.backends.project.compiling import ProjectCompiler
from patchbench.backends.project.starter import Starter
from patchbench.backends.project.warming import Warming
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
        self._warming = Warming()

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

    def _ready(self, job: CheckJob) -> tuple[Starter, CompiledProject]:
        is_long = bool(job.record and job.record.seconds)
        starter = Starter(job.project, self._venv(job.project), self._off, is_long)
        # Only a selector needs the digests, and a trace is made for one.
        selects = job.trace or bool(job.record and job.record.coverage is not None)
        key = (job.project.fingerprint, selects)
        return starter, self._compiled.get(key, lambda: ProjectCompiler(starter).compile(selects))

    def warm(self, job: CheckJob) -> str:
        return self._warming.warm(*self._ready(job), job)

    def run(self, job: CheckJob) -> Outcomes:
        starter, compiled = self._ready(job)
        outcomes = self._warming.run(starter, compiled, job) if job.warm else None
        if outcomes is None:
            outcomes = Runner(job, compiled, lambda: starter.child(compiled.child), self._off).run()
        if outcomes.asked != outcomes.passed and not Path(starter.venv.python).exists():
            raise SandboxError("the project's virtual environment was removed while in use")
        return outcomes

    def close(self) -> None:
        self._warming.close()

    def disown(self) -> None:
        """A jail lets go by itself."""
