"""A project in the form that children take: compiled once, and kept within a memory bound.

The code is compiled by a child that runs nothing, and is only ever bytes in this process.
"""

import base64
import re
import threading
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache, cached

from patchbench import limits
from patchbench.backends.connection import Clock, Connection, Crash, OutOfTime, Overrun
from patchbench.errors import NoPytestError, SandboxError
from patchbench.tasks.task import Project
from patchbench.text import one_line

CACHE_BYTES = 96 * limits.MIB
COMPILE_SECONDS = 600.0
PROBES = "probes.py"
_OVERHEAD_BYTES = 4 * limits.KIB
# What tests judge with, as `Guards.watch` and the sessions name them.
_TOOLS = ("math", "pytest", "unittest", "approx", "raises", "warns", "hypothesis")

Files = Mapping[str, bytes]


@dataclass(frozen=True, slots=True)
class CompiledProject:
    reference: Files  # sent only for a file that the agent has in that very form
    support: Files
    hidden: Files
    probes: bytes | None
    digests: Mapping[str, str]  # of the reference's functions
    uses: Mapping[str, Mapping[str, Any]]  # what the guards must know of each group of tests
    child: Files = field(default_factory=dict)  # the child's own modules

    @property
    def size(self) -> int:
        groups = (self.reference, self.support, self.hidden, self.child)
        code = sum(len(data) for group in groups for data in group.values())
        return code + _OVERHEAD_BYTES + len(self.probes or b"") + 200 * len(self.digests)


def compile_in(
    child: Connection,
    off: Collection[str],
    sources: Files,
    tests: Sequence[Files],
    *,
    digest: bool = False,
    files: Mapping[str, bytes] = {},
    pythonpath: Sequence[str] = (),
) -> tuple[list[Files], Mapping[str, str]]:
    """The code of the sources and of each group of tests, and the digests of the sources.

    A file that does not compile is left out. `files` are for pytest to import.
    """
    try:
        clock = Clock(COMPILE_SECONDS, lambda seconds, asleep: None)
        child.send(
            "compile",
            token=child.begin(clock, off, limits.RECORDING_REPORT_BYTES),
            cpu=COMPILE_SECONDS,
            files=files,
            pythonpath=pythonpath,
            sources=sources,
            tests=tests,
            digest=digest,
        )
        kind, *answer = child.receive(COMPILE_SECONDS)
    except (Crash, Overrun, OutOfTime) as error:
        raise SandboxError(f"the task's own files could not be compiled: {error!r}") from None
    finally:
        child.close()
    if kind != "compiled":
        raise NoPytestError(f"the task's pytest cannot be used: {one_line(str(answer[0]), 400)}")
    groups, digests = answer
    return [{path: base64.b64decode(text) for path, text in g.items()} for g in groups], digests


def compile_project(project: Project, child: Connection, off: Collection[str]) -> CompiledProject:
    support, hidden = python_files(project.support), python_files(project.hidden)
    # The whole of a one-file program is the patch, which is always compiled afresh.
    sources = {} if project.one_file else source_files(project)
    tests = [support, hidden, {PROBES: project.probes.encode()}]
    code, digests = compile_in(child, off, sources, tests, digest=True)
    probes, uses = code[3].get(PROBES), uses_of(support, hidden)
    return CompiledProject(code[0], code[1], code[2], probes, digests, uses)


def python_files(files: Files) -> dict[str, bytes]:
    return {path: data for path, data in files.items() if path.endswith(".py")}


def source_files(project: Project) -> dict[str, bytes]:
    return {path: text.encode() for path, text in project.reference.items() if path[-3:] == ".py"}


def uses_of(support: Files, hidden: Files) -> dict[str, dict[str, Any]]:
    return {"visible": _uses(support), "hidden": _uses({**support, **hidden})}


def _uses(tests: Files) -> dict[str, Any]:
    text = b"\n".join(tests.values())
    tools = [tool for tool in _TOOLS if tool.encode() in text]
    return {"files": list(tests), "tools": tools, "any": bool(re.search(rb"\bANY\b", text))}


class CompiledProjects:
    """`get(key, make)` gives the compiled project. One thread makes it, and the others wait."""

    def __init__(self, capacity: int = CACHE_BYTES) -> None:
        cache: LRUCache[Any, CompiledProject] = LRUCache(capacity, lambda compiled: compiled.size)

        @cached(cache, key=lambda key, _: key, condition=threading.Condition())
        def get(key: Hashable, make: Callable[[], CompiledProject]) -> CompiledProject:
            return make()

        self.get = get
