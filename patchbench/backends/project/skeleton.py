"""A project's sources without the functions that importing it does not run."""

import base64
import marshal
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Self

from patchbench import limits
from patchbench.backends.child.channel import CLOCK
from patchbench.backends.compiled import COMPILE_SECONDS, CompiledProject, Files, python_files
from patchbench.backends.connection import Clock, Crash, OutOfTime, Overrun
from patchbench.backends.interface import ANYTHING, CheckJob
from patchbench.backends.project.code_store import Code, CodeStore
from patchbench.backends.project.starter import Starter
from patchbench.backends.runner import Runner
from patchbench.confinement import jail
from patchbench.tasks.task import Project, digest
from patchbench.verdict import Checks


class NotWarm(Exception):
    """Why a project cannot be kept warm."""


@dataclass(frozen=True)
class Skeleton:
    code: Files  # by path, with hollow functions
    kept: frozenset[str]  # the functions that importing and collecting run
    timed: frozenset[str] | None  # the test files that may hold the time of that; None for all

    @classmethod
    def find(cls, starter: Starter, compiled: CompiledProject, job: CheckJob) -> Self:
        """`job` has every check, and no changes."""
        listing = replace(job, trace=True, listing=True, checks=None)
        traced = Runner(listing, compiled, lambda: starter.child(compiled.child), starter.off).run()
        if traced.stopped:
            raise NotWarm(f"its tests could not be collected: {traced.stopped}")
        if ANYTHING in traced.imported:
            raise NotWarm("importing it starts a process, or reads its own source")
        kept, child = frozenset(traced.imported), starter.child(compiled.child, bare=True)
        try:
            clock = Clock(COMPILE_SECONDS, job.on_tick)
            token = child.begin(clock, starter.off, limits.RECORDING_REPORT_BYTES)
            code = dict(compiled.reference)
            child.send("hollow", token=token, cpu=COMPILE_SECONDS, code=code, kept=kept)
            _, made = child.receive(COMPILE_SECONDS)
        except (Crash, Overrun, OutOfTime):
            raise NotWarm("its Python's code objects are of an unknown form") from None
        finally:
            child.close()
        code = {path: base64.b64decode(text) for path, text in made.items()}
        return cls(code, kept, _timed(job.project, kept))

    def may_go_stale(self, checks: Checks) -> Checks:
        if self.timed is None:
            return checks
        groups = (checks.visible, checks.hidden)
        return Checks(
            *(frozenset(n for n in g if n.partition("::")[0] in self.timed) for g in groups)
        )

    @classmethod
    def stored(cls, starter: Starter, compiled: CompiledProject) -> Self | None:
        found = _store(starter, compiled).get(starter.project.fingerprint, b"")
        return cls(*marshal.loads(found.data)) if found else None

    def store(self, starter: Starter, compiled: CompiledProject) -> None:
        data = marshal.dumps((dict(self.code), self.kept, self.timed))
        _store(starter, compiled).put(starter.project.fingerprint, b"", Code(data))


def _timed(project: Project, imported: Collection[str]) -> frozenset[str] | None:
    paths = frozenset(unit.removeprefix(CLOCK) for unit in imported if unit.startswith(CLOCK))
    tests = {*project.settings.tests, *project.settings.hidden_tests}
    files = [*python_files(project.support).items(), *python_files(project.hidden).items()]
    for path in paths:
        name = re.compile(rf"\b{re.escape(PurePosixPath(path).stem)}\b".encode())
        if path not in tests or any(name.search(data) for other, data in files if other != path):
            return None
    return paths


def _store(starter: Starter, compiled: CompiledProject) -> CodeStore:
    """Under a name that stands for everything on which a skeleton's trial depended."""
    python = os.path.realpath(starter.venv.python)
    host = [python, os.stat(python).st_mtime_ns, jail.support().namespaces, sorted(starter.off)]
    return CodeStore(digest("skeleton", dict(compiled.child), host))
