"""A project in the form that children take: compiled once, and kept within a memory bound.

The code is compiled by a child that runs nothing, and is only ever bytes in this process.
"""

import base64
import re
import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache, cached

from patchbench import limits
from patchbench.backends.connection import Clock, Connection, Crash, OutOfTime, Overrun
from patchbench.errors import SandboxError
from patchbench.tasks.task import Project

CACHE_BYTES = 96 * limits.MIB
COMPILE_SECONDS = 60.0
PROBES = "probes.py"
_OVERHEAD_BYTES = 4 * limits.KIB
# What tests judge with, as `Guards.watch` names them.
_TOOLS = ("math", "pytest", "unittest", "approx", "raises", "warns")


@dataclass(frozen=True, slots=True)
class CompiledProject:
    reference: Mapping[str, bytes]  # sent only for a file that the agent has in that very form
    support: Mapping[str, bytes]
    hidden: Mapping[str, bytes]
    probes: bytes | None
    digests: Mapping[str, str]  # of the reference's functions
    settings: Mapping[str, Any]

    @property
    def size(self) -> int:
        code = [*self.reference.values(), *self.support.values(), *self.hidden.values()]
        return sum(
            map(len, code), _OVERHEAD_BYTES + len(self.probes or b"") + 200 * len(self.digests)
        )


def compile_project(project: Project, process: Connection, off: Collection[str]) -> CompiledProject:
    support, hidden = (
        {path: data for path, data in files.items() if path.endswith(".py")}
        for files in (project.support, project.hidden)
    )
    # The whole of a one-file program is the patch, which is always compiled afresh.
    sources = {} if project.one_file else {p: t.encode() for p, t in project.reference.items()}
    try:
        token = process.begin(Clock(COMPILE_SECONDS, lambda seconds: None), off)
        tests = [support, hidden, {PROBES: project.probes.encode()}]
        process.send("compile", token=token, cpu=COMPILE_SECONDS, sources=sources, tests=tests)
        _, groups, digests = process.receive(COMPILE_SECONDS)
    except (Crash, Overrun, OutOfTime) as error:
        raise SandboxError(f"the task's own files could not be compiled: {error!r}") from None
    finally:
        process.close()
    code = [{path: base64.b64decode(text) for path, text in group.items()} for group in groups]
    text = b"\n".join([*support.values(), *hidden.values()])
    settings = {
        "pythonpath": project.settings.pythonpath,
        "pytest": dict(project.settings.pytest),
        "shadowed": project.top_level_names,
        "tests": [*support, *hidden],
        "uses_any": bool(re.search(rb"\bANY\b", text)),
        "tools": [tool for tool in _TOOLS if tool.encode() in text],
    }
    return CompiledProject(code[0], code[1], code[2], code[3].get(PROBES), digests, settings)


class CompiledProjects:
    """`get(project, take)` gives the compiled project, made by the child `take()` if need be."""

    def __init__(self, off: Collection[str], capacity: int = CACHE_BYTES) -> None:
        cache: LRUCache[Any, CompiledProject] = LRUCache(capacity, lambda compiled: compiled.size)

        @cached(cache, key=lambda project, take: project.fingerprint, lock=threading.Lock())
        def get(project: Project, take: Callable[[], Connection]) -> CompiledProject:
            return compile_project(project, take(), off)

        self.get = get
