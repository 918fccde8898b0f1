"""Which of a project's functions each check runs. Used on references, never on patches."""

from __future__ import annotations

import _lsprof
import os
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from shutil import which
from types import CodeType, FrameType
from typing import Any

from .channel import ANYTHING, SOCKETS
from .compiler import is_function, outermost_names
from .project_folder import ProjectFolder

_STARTS_A_PROCESS = frozenset(
    {"subprocess.Popen", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"}
)
_USES_A_SOCKET = frozenset({"socket.bind", "socket.connect", "socket.sendto"})
# Libraries run these to learn about the machine, often as they are imported. Taken for a way into
# the project's code, one of them would make every step run the whole suite.
_HARMLESS_PROGRAMS = frozenset(
    {"fc-list", "fc-match", "file", "gcc", "getconf", "ld", "ldconfig", "lsb_release", "lscpu"}
    | {"nproc", "objdump", "uname"}
)
# Given nothing but options, these pass their input on. A pager is the usual case.
_FILTERS = frozenset({"cat", "head", "less", "more", "tail", "wc"})


def _may_reach_the_code(event: str, arguments: tuple[Any, ...]) -> bool:
    program = str(arguments[:1] and arguments[0])
    name = os.path.basename(program)
    if name not in _FILTERS or event == "os.system":
        return name not in _HARMLESS_PROGRAMS
    found = which(program, path=os.pathsep.join(os.get_exec_path(arguments[-1])))
    is_the_systems = found in (f"/bin/{name}", f"/usr/bin/{name}")
    return not (is_the_systems and all(str(each).startswith("-") for each in arguments[1][1:]))


class Coverage:
    _detailed = False  # whether to note who calls what, and calls into C

    def __init__(self, folder: ProjectFolder, sources: Collection[str]) -> None:
        self._folder = folder
        self._paths = {folder.prefix + path: path for path in sources}
        self._names: dict[str, dict[tuple[int, str], str]] = {}
        self._shared: set[str] = set()
        self._started_process = self._used_socket = False
        # By identity: equal code objects can come from different files.
        seen: dict[int, CodeType] = {}
        self._seen = seen

        def on_call(frame: FrameType, event: str, argument: Any) -> None:
            code = frame.f_code
            seen[id(code)] = code

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _STARTS_A_PROCESS:
                self._started_process |= _may_reach_the_code(event, arguments)
            elif event in _USES_A_SOCKET:
                self._used_socket = True

        sys.addaudithook(on_audit)
        threading.settrace(on_call)
        # The main thread does nearly all the work, and a tracer in Python would slow it fivefold.
        self._profiler = _lsprof.Profiler(subcalls=self._detailed, builtins=self._detailed)
        self._profiler.enable(subcalls=self._detailed, builtins=self._detailed)

    def _gather(self) -> None:
        self._profiler.disable()
        for entry in self._profiler.getstats():
            self._note(entry)
        self._profiler.clear()
        self._profiler.enable(subcalls=self._detailed, builtins=self._detailed)

    def _note(self, entry: Any) -> None:
        if isinstance(entry.code, CodeType):
            self._seen[id(entry.code)] = entry.code

    def take(self) -> tuple[list[str], list[str]]:
        """The functions run since the last call: for one check, and for the benefit of any."""
        self._gather()
        seen = list(self._seen.values())
        codes = [code for code in seen if code.co_filename in self._paths]
        units = {unit for code in filter(is_function, codes) for unit in self._units(code)}
        # multiprocessing has a way to start a process that raises no audit event.
        if self._started_process or any(code.co_name == "spawnv_passfds" for code in seen):
            units.add(ANYTHING)
        self._seen.clear()
        self._started_process = False
        shared, self._shared = self._shared, set()
        if any(code.co_name == "<module>" for code in codes):  # an import in the midst of a test
            shared |= units - {ANYTHING}
        if self._used_socket:
            units.add(SOCKETS)
            self._used_socket = False
        return sorted(units), sorted(shared)

    def _units(self, code: CodeType) -> set[str]:
        """The outermost function that `code` belongs to, as "path::qualified.name".

        Its own name for that can differ from its place, as where it is declared `global`.
        """
        path = self._paths[code.co_filename]
        if path not in self._names:
            self._names[path] = outermost_names(self._folder.compiled(path))
        qualified = getattr(code, "co_qualname", "").partition(".<locals>")[0]  # from Python 3.11
        names = {qualified, self._names[path].get((code.co_firstlineno, code.co_name))}
        return {f"{path}::{name}" for name in names if name} or {ANYTHING}

    @contextmanager
    def shared(self) -> Iterator[None]:
        self._gather()
        before, started = dict(self._seen), self._started_process
        self._seen.clear()
        self._started_process = False
        try:
            yield
        finally:
            units, shared = self.take()
            self._shared.update(units, shared)
            self._seen.update(before)
            self._started_process = started
