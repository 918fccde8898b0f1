"""Where a child starts in a project's own interpreter."""

from __future__ import annotations

import os
import random
import sys
import tempfile
from collections.abc import Collection, Mapping
from types import CodeType
from typing import TYPE_CHECKING, Any

from .channel import COMMANDS, EVENTS, Channel
from .project_folder import ProjectFolder
from .warm_child import WarmChild

if TYPE_CHECKING:
    from .checker import Checker


class _OwnPytest:
    def __init__(self, off: Collection[str]) -> None:
        self._off = off

    def compile_tests(self, path: str, source: bytes) -> CodeType:
        from .instrumenter import compile_tests

        return compile_tests(path, source)

    def checker(self, folder: ProjectFolder, settings: Mapping[str, Any]) -> Checker:
        from .checker import Checker
        from .guards import Guards
        from .own_session import OwnSession
        from .script_session import ScriptSession

        above = os.path.dirname(folder.home).rstrip("/")
        session = ScriptSession() if settings["runner"] else OwnSession()
        return Checker(folder, session, Guards(self._off), above)


def main(off: Collection[str]) -> None:
    def leave_channel() -> None:
        null = os.open(os.devnull, os.O_RDWR)
        for fd in (COMMANDS, EVENTS):
            os.dup2(null, fd, inheritable=False)
        os.close(null)

    # The processes that tests start have no voice on the channel.
    for fd in (COMMANDS, EVENTS):
        os.set_inheritable(fd, False)
    os.register_at_fork(after_in_child=leave_channel)
    # Temporary names end up in failure text, which must repeat.
    vars(tempfile)["_Random"] = lambda: random.Random(0)
    home = os.getcwd()
    sys.path.insert(0, home)  # as under `python -m pytest`
    WarmChild(Channel(COMMANDS, EVENTS), home, _OwnPytest(off)).serve()
