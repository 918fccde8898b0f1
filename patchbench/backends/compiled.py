"""A project in the form that children take: compiled once, and kept within a memory bound.

The code is compiled by a child that runs nothing, and is only ever bytes in this process.
"""

import base64
import re
import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache, cached

from patchbench import limits
from patchbench.backends.connection import Clock, Connection, Crash, OutOfTime, Overrun
from patchbench.errors import SandboxError
from patchbench.tasks.task import Project
from patchbench.text import one_line
from patchbench.venvs.lock import Lock

CACHE_BYTES = 96 * limits.MIB
COMPILE_SECONDS = 600.0
PROBES = "probes.py"
_OVERHEAD_BYTES = 4 * limits.KIB
# What tests judge with, as `Guards.watch` and the sessions name them.
_TOOLS = ("math", "pytest", "unittest", "approx", "raises", "warns", "hypothesis")


@dataclass(frozen=True, slots=True)
class CompiledProject:
    reference: Mapping[str, bytes]  # sent only for a file that the agent has in that very form
    support: Mapping[str, bytes]
    hidden: Mapping[str, bytes]
    probes: bytes | None
    digests: Mapping[str, str]  # of the reference's functions
    uses: Mapping[str, Mapping[str, Any]]  # what the guards must know of each group of tests
    child: Mapping[str, bytes] = field(default_factory=dict)  # the child's own modules

    @property
    def size(self) -> int:
        groups = (self.reference, self.support, self.hidden, self.child)
        code = sum(len(data) for group in groups for data in group.values())
        return code + _OVERHEAD_BYTES + len(self.probes or b"") + 200 * len(self.digests)


def compile_project(
    project: Project,
    child: Connection,
    off: Collection[str],
    own: Mapping[str, bytes],
    known: Mapping[tuple[str, bytes], bytes],
) -> CompiledProject:
    """`own` are the modules of the child, if it needs those compiled too.

    `known` holds test files that are compiled already, by their path and content.
    """
    support, hidden = _python(project.support), _python(project.hidden)
    new = [dict(group.items() - known.keys()) for group in (support, hidden)]
    sources = _python({path: text.encode() for path, text in project.reference.items()})
    try:
        child.send(
            "compile",
            token=child.begin(
                Clock(COMPILE_SECONDS, lambda seconds: None), off, limits.RECORDING_REPORT_BYTES
            ),
            cpu=COMPILE_SECONDS,
            files=sources if project.lock else {},
            pythonpath=project.settings.pythonpath,
            # The whole of a one-file program is the patch, which is always compiled afresh.
            sources=[{} if project.one_file else sources, dict(own)],
            tests=[*new, {PROBES: project.probes.encode()}],
        )
        kind, *answer = child.receive(COMPILE_SECONDS)
    except (Crash, Overrun, OutOfTime) as error:
        raise SandboxError(f"the task's own files could not be compiled: {error!r}") from None
    finally:
        child.close()
    if kind != "compiled":
        raise SandboxError(f"the task's pytest cannot be used: {one_line(str(answer[0]), 400)}")
    groups, digests = answer
    code = [{path: base64.b64decode(text) for path, text in group.items()} for group in groups]
    for files, compiled in ((support, code[2]), (hidden, code[3])):
        compiled |= {path: known[path, data] for path, data in files.items() & known.keys()}
    uses = {"visible": _uses(support), "hidden": _uses(support | hidden)}
    return CompiledProject(code[0], code[2], code[3], code[4].get(PROBES), digests, uses, code[1])


def _python(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {path: data for path, data in files.items() if path.endswith(".py")}


def _uses(tests: Mapping[str, bytes]) -> dict[str, Any]:
    text = b"\n".join(tests.values())
    tools = [tool for tool in _TOOLS if tool.encode() in text]
    return {"files": list(tests), "tools": tools, "any": bool(re.search(rb"\bANY\b", text))}


class CompiledProjects:
    """`get(project, take, own)` gives the compiled project; if need be, `take()` compiles it."""

    def __init__(self, off: Collection[str], capacity: int = CACHE_BYTES) -> None:
        cache: LRUCache[Any, CompiledProject] = LRUCache(capacity, lambda compiled: compiled.size)

        # Rewriting asserts takes seconds, and the forge runs many variants of one project in turn.
        recent: dict[Lock | None, dict[tuple[str, bytes], bytes]] = {}

        @cached(cache, key=lambda project, *_: project.fingerprint, condition=threading.Condition())
        def get(
            project: Project, take: Callable[[], Connection], own: Mapping[str, bytes]
        ) -> CompiledProject:
            known = recent.get(project.lock, {})
            compiled = compile_project(project, take(), off, own, known)
            if project.lock and not known:
                recent.clear()
                code = compiled.support.items()
                recent[project.lock] = {(path, project.support[path]): c for path, c in code}
            return compiled

        self.get = get
