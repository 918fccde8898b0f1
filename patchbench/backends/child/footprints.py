"""A test's footprint: a digest of all that it leaves changed for the tests after it."""

from __future__ import annotations

import gc
import hashlib
import importlib
import linecache
import os
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from .memory_watch import MemoryWatch
from .project_folder import ProjectFolder
from .reach import Reach
from .surroundings import FileWatch, settings

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# After an audit event of these modules, files may differ.
_MAY_WRITE = ("os.", "shutil.", "tempfile.", "subprocess.", "sqlite3.", "ctypes.", "socket.bind")
_ONLY_READING = frozenset({"os.listdir", "os.scandir", "os.walk", "os.putenv", "os.unsetenv"})
_SETTING = ("object.__setattr__", "object.__delattr__")
_FUNCTION_PARTS = frozenset({"__code__", "__defaults__", "__kwdefaults__"})


@contextmanager
def _no_collection() -> Iterator[None]:
    """Watching makes many objects and no garbage."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class SourceReads:
    """Notices a test that reads a source or its bytecode, and so can tell any patch by its text."""

    def __init__(self, folder: ProjectFolder, sources: Collection[str]) -> None:
        self._paths = {folder.prefix + path for path in sources}
        self._noticed = False
        self.of_code = False  # At import, decorators look at code for no more than its outline.
        sys.addaudithook(self._on_audit)

    def _on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            self._noticed |= os.path.abspath(os.fsdecode(arguments[0])) in self._paths
        elif self.of_code and event == "object.__getattr__" and arguments[1] == "__code__":
            self._noticed |= arguments[0].__globals__.get("__file__") in self._paths

    def take(self) -> bool:
        noticed, self._noticed = self._noticed, False
        for path in self._paths.intersection(linecache.cache) if noticed else ():
            del linecache.cache[path]  # Or the next test to read it would open nothing.
        return noticed


class Footprints:
    def __init__(
        self,
        folder: ProjectFolder,
        imports: Collection[str],
        items: Sequence[Any],
        fixtures: Collection[Any],
        named: Collection[str] = (),
    ) -> None:
        """Make this just before the first of `items` runs.

        Args:
            imports: The packages that the project's sources use.
            fixtures: Those that outlive a test. It grows as they are set up.
            named: More of Python's own modules to watch, with their classes.
        """
        modules = []
        for name in sorted(named):
            with suppress(ImportError):  # "math.pi" is among the names that an import may mean.
                modules.append(importlib.import_module(name))
        self._home, self._config, self._fixtures = folder.home, items[0].config, fixtures
        self._files = FileWatch([folder.home, tempfile.gettempdir(), os.path.expanduser("~")])
        self._may_have_written = False
        self.was_open = False  # a file or a socket, through which the last test could be affected
        self._lines: list[str] = []  # of the last look, on what is not in memory
        self._folders: set[str] = set()  # pytest's temporary ones
        self._swapped: set[Any] = set()  # functions whose code or defaults were set
        self._shared = self._shared_values()
        cases = [item.callspec.params for item in items if hasattr(item, "callspec")]
        values = [value for case in cases for value in case.values()]
        roots = {"settings": settings, "fixtures": self._shared_values, "cases": lambda: values}
        with _no_collection():
            self._memory = MemoryWatch(Reach(folder.prefix, imports), roots)
            for module in modules:
                self._memory.add(module)
            self._memory.settle()
        sys.addaudithook(self._on_audit)

    def _on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & _WRITING:
                self._may_have_written = True
                self._files.doubt(arguments[0])
        elif event.startswith(_MAY_WRITE):
            self._may_have_written |= event not in _ONLY_READING
        elif event in _SETTING and arguments[1] in _FUNCTION_PARTS:
            self._swapped.update(filter(self._memory.has_met, arguments[:1]))

    def _shared_values(self) -> list[Any]:
        """Of the fixtures that outlive a test. Of pytest's own, only the doctests' names count."""
        values = []
        for fixture in self._fixtures:
            result = getattr(fixture, "cached_result", None)
            if result and (type(result[0]) is dict or "_pytest" not in fixture.func.__module__):
                values += [fixture.argname, result[0]]
        return values

    def _watch_shared_folders(self) -> None:
        """Those that pytest has made for a fixture that outlives a test, or may have."""
        before, self._shared = self._shared, self._shared_values()
        base = getattr(getattr(self._config, "_tmp_path_factory", None), "_basetemp", None)
        old, self._folders = self._folders, set(os.listdir(base)) if base else set()
        if any(all(value is not each for each in before) for value in self._shared):
            for name in sorted(self._folders - old):
                self._files.add(f"{base}/{name}")

    def look(self, test: str, everywhere: bool = True) -> bool:
        """Take in what all that has run since the last look has left, ending with `test`.

        Returns:
            Whether it was needful to look everywhere, and not only at what had changed before.
        """
        self.was_open = self._memory.holds_open()
        is_needful = self._memory.look(test, everywhere)
        self._memory.settle()
        self._watch_shared_folders()
        self._lines = self._files.changes() if self._may_have_written or self.was_open else []
        self._lines += sorted(function.__qualname__ for function in self._swapped)
        self._may_have_written, self._swapped = False, set()
        return is_needful

    def last(self) -> str:
        """The footprint that the last look found. It is empty if nothing was left."""
        text = "\n".join([*self._memory.changes(), *self._lines]).replace(self._home, "")
        return text and hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
