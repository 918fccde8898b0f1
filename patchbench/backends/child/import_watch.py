"""Notices what importing a project depends on, besides its code."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection
from types import CodeType, FrameType
from typing import Any

from .channel import ANYTHING, CLOCK
from .coverage import Coverage
from .project_folder import ProjectFolder

# A function's name, or the profiler's for one in C, such as "<built-in method time.time>".
_CLOCKS = r"\b((utc)?now|today|(local|gm)?time|monotonic|perf_counter)(_ns)?'?(>| of|$)"


class ImportWatch(Coverage):
    """Reading a source as text counts as ANYTHING, and asking for the time as CLOCK."""

    _detailed = True

    def __init__(self, folder: ProjectFolder, sources: Collection[str]) -> None:
        super().__init__(folder, sources)
        self._noticed: set[str] = set()

        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open" and self._is_source(arguments[0]):
                frame: FrameType | None = sys._getframe()
                # A warning only quotes a line.
                while frame and not frame.f_code.co_filename.endswith("warnings.py"):
                    frame = frame.f_back
                self._noticed.update(() if frame else [ANYTHING])

        sys.addaudithook(on_audit)

    def _is_source(self, name: Any) -> bool:
        return not isinstance(name, int) and os.path.abspath(os.fsdecode(name)) in self._paths

    def _note(self, entry: Any) -> None:
        super()._note(entry)
        file = getattr(entry.code, "co_filename", "")
        if file.startswith(self._folder.prefix):
            for call in entry.calls or ():
                name = call.code.co_name if isinstance(call.code, CodeType) else call.code
                if re.search(_CLOCKS, name):
                    self._noticed.add(CLOCK + self._folder.relative(file))

    def take(self) -> tuple[list[str], list[str]]:
        units, shared = super().take()
        return units, [*shared, *self._noticed]
