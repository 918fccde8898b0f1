"""A project's sources without the functions that importing it does not run."""

import base64
import marshal
import os
from dataclasses import dataclass, replace
from typing import Self

from patchbench import limits
from patchbench.backends.child.channel import CLOCK
from patchbench.backends.compiled import COMPILE_SECONDS, CompiledProject, Files
from patchbench.backends.connection import Clock, Crash, OutOfTime, Overrun
from patchbench.backends.interface import ANYTHING, CheckJob
from patchbench.backends.project.code_store import Code, CodeStore
from patchbench.backends.project.starter import Starter
from patchbench.backends.runner import Runner
from patchbench.confinement import jail
from patchbench.tasks.task import digest


class NotWarm(Exception):
    """Why a project cannot be kept warm."""


@dataclass(frozen=True)
class Skeleton:
    code: Files  # by path, with hollow functions
    kept: frozenset[
        str
    ]  # the functions that run as the project is imported and its tests collected
    reads_clock: bool  # at that time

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
        return cls({p: base64.b64decode(text) for p, text in made.items()}, kept, CLOCK in kept)

    @classmethod
    def stored(cls, starter: Starter, compiled: CompiledProject) -> Self | None:
        found = _store(starter, compiled).get(starter.project.fingerprint, b"")
        return cls(*marshal.loads(found.data)) if found else None

    def store(self, starter: Starter, compiled: CompiledProject) -> None:
        data = marshal.dumps((dict(self.code), self.kept, self.reads_clock))
        _store(starter, compiled).put(starter.project.fingerprint, b"", Code(data))


def _store(starter: Starter, compiled: CompiledProject) -> CodeStore:
    """Under a name that stands for everything on which a skeleton's trial depended."""
    python = os.path.realpath(starter.venv.python)
    host = [python, os.stat(python).st_mtime_ns, jail.support().namespaces, sorted(starter.off)]
    return CodeStore(digest("skeleton", dict(compiled.child), host))
