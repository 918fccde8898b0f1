"""Why a test failed, in a few lines that are the same on every run.

pytest's own report parses the source of every frame, which takes longer than the whole grade.
"""

import re
from collections.abc import Sequence
from types import MethodType
from typing import Any

import pytest
from _pytest.assertion import rewrite

from patchbench.backends.child.project_folder import ProjectFolder

VALUE_CHARS = 240
MESSAGE_CHARS = 1200
LINE_CHARS = 200
FRAMES = 6
_CUT = " [cut] "
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+| id='\d+'")


def _shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most * 2 // 3]}{_CUT}{text[-most // 3 :]}"


class Explainer:
    def __init__(self, workspace: ProjectFolder, root: str) -> None:
        self._workspace = workspace
        self._root = root
        self.wanted = True
        # Rewritten asserts build their messages with these two.
        rewrite._saferepr = self._show  # type: ignore[assignment]
        rewrite._call_reprcompare = self._comparison  # type: ignore[assignment]

    def _steady(self, text: str) -> str:
        """Without addresses and temp paths. Done before any cut, which could split one."""
        text = text.replace(self._workspace.prefix, "").replace(self._workspace.home, ".")
        return _ADDRESS.sub("", text.replace(self._root, ""))

    def _show(self, value: Any) -> str:
        if not self.wanted:
            return ""
        try:
            text = value.__name__ if isinstance(value, MethodType) else repr(value)
        except Exception:
            text = f"<{type(value).__name__} that cannot be shown>"
        return _shorten(self._steady(text), VALUE_CHARS).replace("\n", "\\n")

    def _comparison(
        self, operators: Sequence[str], results: Sequence[Any], texts: Sequence[str], values: Any
    ) -> str:
        at = next((i for i, result in enumerate(results) if result is False), len(results) - 1)
        pair = values[at : at + 2]
        if operators[at] == "==" and any(_CUT in self._show(value) for value in pair):
            return texts[at] + self._difference(*pair).replace("%", "%%")
        return texts[at]

    def _difference(self, left: Any, right: Any) -> str:
        """Where two values that are too long to show first differ."""
        if type(left) is not type(right):
            return ""
        if type(left) is dict:
            for key in {**left, **right}:
                a, b = left.get(key, "<missing>"), right.get(key, "<missing>")
                if a != b:
                    return f"\n~at key {self._show(key)}: {self._show(a)} != {self._show(b)}"
        elif type(left) in (list, tuple, str, bytes):
            width = 60 if type(left) in (str, bytes) else 1
            pairs = enumerate(zip(left, right, strict=False))
            at = next((i for i, (a, b) in pairs if a != b), min(len(left), len(right)))
            a, b = self._show(left[at : at + width]), self._show(right[at : at + width])
            return f"\n~from index {at}: {a} != {b}"
        return ""

    def explain(self, error: BaseException) -> tuple[str, str]:
        """Return the outermost frame, and the rest: failures with the same rest are alike."""
        if not self.wanted:
            return "", ""
        while isinstance(error, pytest.Collector.CollectError) and error.__cause__:
            error = error.__cause__
        frames = self._frames(error)
        if isinstance(error, RecursionError):
            frames = list(dict.fromkeys(frames[: FRAMES * 2]))  # The far end depends on the stack.
        if len(frames) > FRAMES:
            frames[2 : 2 - FRAMES] = [f"[{len(frames) - FRAMES} frames cut]"]
        message = self._message(error)
        if error.__cause__ is not None:
            message += f"\ncaused by {self._message(error.__cause__)}"
        lines = [f"E   {line}" for line in _shorten(message, MESSAGE_CHARS).split("\n")]
        return "".join(frames[:1]), "\n".join(frames[1:] + lines)

    def _message(self, error: BaseException) -> str:
        try:
            text = error.msg if isinstance(error, pytest.FixtureLookupError) else str(error)
            if isinstance(error, pytest.FixtureLookupError) and not text:
                text = f"fixture {error.argname!r} not found"
        except BaseException:
            text = "<a message that cannot be shown>"
        if type(error) is RecursionError:
            text = "maximum recursion depth exceeded"
        text = self._steady(text or "")
        if type(error) is AssertionError and text.startswith("assert "):
            return text
        return f"{type(error).__name__}: {text}" if text else type(error).__name__

    def _frames(self, error: BaseException) -> list[str]:
        workspace, frames = self._workspace, []
        lines: dict[str, list[bytes]] = {}
        traceback = error.__traceback__
        while traceback:
            code, number = traceback.tb_frame.f_code, traceback.tb_lineno or 0
            path = code.co_filename.removeprefix(workspace.prefix)
            if path in workspace.files:
                if path not in lines:
                    lines[path] = workspace.files[path].splitlines()
                source = b"".join(lines[path][number - 1 : number]).strip()
                shown = _shorten(source.decode(errors="replace"), LINE_CHARS)
                frames.append(f"{path}:{number}: in {code.co_name}\n    {shown}")
            traceback = traceback.tb_next
        return frames
