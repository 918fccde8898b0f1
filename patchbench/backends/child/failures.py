"""Why a test failed, as the fields of a `Failure`. They are the same on every run.

pytest's own report parses the source of every frame, which takes longer than the whole grade.
"""

from __future__ import annotations

import sys
import unittest
from collections.abc import Sequence
from types import MethodType
from typing import Any

import pytest
from _pytest.assertion import rewrite
from _pytest.config import ConftestImportFailure
from _pytest.fixtures import FixtureLookupError

from .cases import ADDRESS
from .project_folder import ProjectFolder

VALUE_CHARS = 240
MESSAGE_CHARS = 1200
LINE_CHARS = 200
FRAMES = 6
_CUT = " [cut] "
_PYTHON_FOLDERS = [f"{path}/" for path in (sys.prefix, sys.base_prefix) if path.count("/") > 1]
_WRAPPERS = (pytest.Collector.CollectError, ConftestImportFailure)
_SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)


def _shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most * 2 // 3]}{_CUT}{text[-most // 3 :]}"


def _unraised(error: BaseException) -> bool:
    """pytest has no class of its own for this."""
    return isinstance(error, pytest.fail.Exception) and str(error.msg).startswith("DID NOT RAISE")


class Explainer:
    def __init__(self, folder: ProjectFolder, root: str) -> None:
        self._folder = folder
        self._root = root
        self.wanted = True
        self._compared = ("", "", "")  # the last `==` or `is` that failed: left, operator, right
        # Rewritten asserts build their messages with these two. Where pytest is itself the
        # project, its tests check those messages.
        if not rewrite.__file__.startswith(folder.prefix):
            rewrite._saferepr = self._show  # type: ignore[assignment]
            rewrite._call_reprcompare = self._comparison  # type: ignore[assignment]

    def _steady(self, text: str) -> str:
        """Without addresses and this machine's paths. Done before a cut, which could split one."""
        text = text.replace(self._folder.prefix, "").replace(self._folder.home, ".")
        for folder in (self._root, *_PYTHON_FOLDERS):
            text = text.replace(folder, "")
        return ADDRESS.sub("", text)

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
        if operators[at] not in ("==", "is"):
            return texts[at]
        left, right = map(self._show, pair)
        self._compared = (left, operators[at], right)
        if operators[at] == "==" and _CUT in left + right:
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
            pairs = enumerate(zip(left, right))
            at = next((i for i, (a, b) in pairs if a != b), min(len(left), len(right)))
            a, b = self._show(left[at : at + width]), self._show(right[at : at + width])
            return f"\n~from index {at}: {a} != {b}"
        return ""

    def explain(self, error: BaseException) -> dict[str, Any]:
        if not self.wanted:
            wrong = isinstance(error, AssertionError)
            return {
                "kind": "assertion" if wrong else "not_raised" if _unraised(error) else "exception"
            }
        # Before pytest 6, the wrapped error is only the context.
        while isinstance(error, _WRAPPERS) and (inner := error.__cause__ or error.__context__):
            error = inner
        frames = self._frames(error)
        if isinstance(error, RecursionError):
            frames = list(dict.fromkeys(frames[: FRAMES * 2]))  # The far end depends on the stack.
        cut = max(0, len(frames) - FRAMES)
        if cut:
            del frames[2 : 2 - FRAMES]
        name, message = self._summary(error)
        fields = {"error": name, "message": message, "frames": frames, "frames_cut": cut}
        if error.__cause__ is not None:
            fields["cause"] = ": ".join(filter(None, self._summary(error.__cause__)))
        return {**fields, **self._particulars(error, message)}

    def _particulars(self, error: BaseException, message: str) -> dict[str, str]:
        if isinstance(error, AssertionError):
            got, _, expected = self._compared
            whole = "assert " + " ".join(self._compared) in message.split("\n")
            return {"kind": "assertion", **({"got": got, "expected": expected} if whole else {})}
        if isinstance(error, ModuleNotFoundError) and error.name:
            return {"kind": "missing_module", "missing": error.name}
        if isinstance(error, FixtureLookupError):
            return {"kind": "missing_fixture", "missing": error.argname or ""}
        if isinstance(error, _SKIPS):
            return {"kind": "skipped"}
        return {"kind": "not_raised" if _unraised(error) else "exception"}

    def _summary(self, error: BaseException) -> tuple[str, str]:
        try:
            text = error.msg if isinstance(error, FixtureLookupError) else str(error)
            if isinstance(error, FixtureLookupError) and not text:
                text = f"fixture {error.argname!r} not found"
        except BaseException:
            text = "<a message that cannot be shown>"
        if type(error) is RecursionError:
            text = "maximum recursion depth exceeded"
        text = _shorten(self._steady(text or ""), MESSAGE_CHARS)
        bare = type(error) is AssertionError and text.startswith("assert ")
        return "" if bare else type(error).__name__, text

    def _frames(self, error: BaseException) -> list[tuple[str, int, str, str]]:
        folder, frames = self._folder, []
        lines: dict[str, list[bytes]] = {}
        traceback = error.__traceback__
        while traceback:
            code, number = traceback.tb_frame.f_code, traceback.tb_lineno or 0
            path = folder.relative(code.co_filename)
            if path in folder.files:
                if path not in lines:
                    lines[path] = folder.files[path].splitlines()
                source = b"".join(lines[path][number - 1 : number]).strip()
                shown = _shorten(source.decode(errors="replace"), LINE_CHARS)
                frames.append((path, number, code.co_name, shown))
            traceback = traceback.tb_next
        return frames
