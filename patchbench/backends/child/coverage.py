"""Which of a project's functions each check runs. Used on references, never on patches."""

import sys
import threading
from collections.abc import Collection, Generator
from types import CodeType, FrameType
from typing import Any

import pytest

from patchbench.backends.child.compiler import is_function, unit_name


class Coverage:
    def __init__(self, prefix: str, sources: Collection[str]) -> None:
        self._paths = {prefix + path: path for path in sources}
        self._shared: set[str] = set()
        # By identity: equal code objects can come from different files.
        seen: dict[int, CodeType] = {}
        self._seen = seen

        def on_call(frame: FrameType, event: str, argument: Any) -> None:
            code = frame.f_code
            seen[id(code)] = code

        threading.settrace(on_call)
        sys.settrace(on_call)
        self._on_call = on_call

    def take(self) -> tuple[list[str], list[str]]:
        """The functions run since the last call: for one check, and for the benefit of any."""
        codes = [code for code in list(self._seen.values()) if code.co_filename in self._paths]
        self._seen.clear()
        sys.settrace(self._on_call)  # Python drops a tracer that meets a RecursionError.
        units = {unit_name(self._paths[c.co_filename], c) for c in codes if is_function(c)}
        shared, self._shared = self._shared, set()
        if any(code.co_name == "<module>" for code in codes):  # an import in the midst of a test
            shared |= units
        return sorted(units), sorted(shared)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> Generator[None, Any, Any]:
        if fixturedef.scope == "function":
            return (yield)
        before = dict(self._seen)
        self._seen.clear()
        try:
            return (yield)
        finally:
            units, shared = self.take()
            self._shared.update(units, shared)
            self._seen.update(before)
