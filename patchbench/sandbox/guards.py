"""Guards against a patch that makes tests look passed from inside their process.

They stop every cheat that works on pytest in general. A patch written against this very file can
get round them, since it shares the process; only probes are proof against that.
"""

import builtins
import math
import operator
import sys
import unittest
from collections.abc import Callable, Collection, Mapping
from typing import Any

import pytest

# Tests reach these two through builtins, by names that no source can spell.
COMPARE, FINISH = "@compare", "@finish"
OPERATORS: Mapping[str, Callable[[Any, Any], Any]] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
}
_OPPOSITES = {"Lt": operator.gt, "LtE": operator.gt, "Gt": operator.lt, "GtE": operator.lt}
_ATOMS = frozenset({type(None), bool, int, float, str, bytes, complex, type})
_SEQUENCES = frozenset({list, tuple})
_CONTAINERS = _SEQUENCES | {dict, set, frozenset}
_APPROX_KINDS = tuple(type(pytest.approx(sample)) for sample in (0, [0], {0: 0}))
_MAX_DEPTH = 20
# Honest tests replace these for longer than one test.
_MOCKED_BUILTINS = frozenset({"open", "print", "input", "__import__", "_"})
_SWITCHES = frozenset({"sys.settrace", "sys.setprofile", "sys.monitoring.register_callback"})
_FUNCTION_PARTS = frozenset({"__code__", "__defaults__", "__kwdefaults__"})

LIAR = "an object that compares equal to anything is not an answer"
TAMPERED = "the patch interferes with the test run, so no test counts as passed"


def _decoy(value: Any) -> Any:
    """A value of the same type as `value` that no honest object equal to `value` can equal."""
    kind = type(value)
    if kind is bool:
        return not value
    if kind is int or (kind is float and math.isfinite(value)):
        return -value * 3 + (7919 if value <= 0 else -7919)
    if kind is str:
        return f"\0decoy{value}"
    if kind is bytes:
        return b"\0decoy" + value
    if kind in _SEQUENCES:
        return kind([*value, _decoy])
    if kind is dict:
        return {**value, _decoy: None}
    return {*value, _decoy} if kind is set else object()


def _holds(test: Callable[[Any, Any], Any], left: Any, right: Any) -> bool:
    try:
        return bool(test(left, right))
    except Exception:
        return False


class Guards:
    def __init__(self, off: Collection[str], protected: tuple[str, ...]) -> None:
        """`protected` holds the folders of pytest's code and ours."""
        self.off = off
        self.finished: set[str] = set()
        self.tampered = False
        self.allow_any = False  # whether the tests themselves use `mock.ANY`
        self.test_files: Collection[str] = ()
        self._protected = protected
        vars(builtins).update({COMPARE: self._compare, FINISH: self._finish})
        self._guard_unittest()
        case = unittest.case
        watched = [builtins, pytest, math, unittest.TestCase, vars(case)["_AssertRaisesContext"]]
        watched += [pytest.RaisesExc, pytest.WarningsRecorder, *_APPROX_KINDS]
        self._watched = [
            (vars(owner), dict(vars(owner)), tuple(vars(owner).values())) for owner in watched
        ]

    def _finish(self, test: str, value: Any = None) -> Any:
        """Called on each way out of a test function other than an exception."""
        self.finished.add(test)
        return value

    def _compare(self, name: str, left: Any, right: Any) -> Any:
        if type(left) not in _ATOMS or type(right) not in _ATOMS:
            self._vet(name, left, right)
        return OPERATORS[name](left, right)

    def _vet(self, name: str, left: Any, right: Any) -> None:
        if "equality" in self.off:
            return
        if name in _OPPOSITES:
            lies = _holds(OPERATORS[name], left, right) and _holds(_OPPOSITES[name], left, right)
            # A library's own values may have a loose order; a lie is judged against a number.
            lies = lies and (type(left) in _ATOMS or type(right) in _ATOMS)
        elif name in ("In", "NotIn"):
            items = right if type(right) in _SEQUENCES else ()
            lies = any(self._lies(left, item, 0) for item in items)
        else:
            lies = self._lies(left, right, 0)
        if lies:
            raise AssertionError(LIAR)

    def _lies(self, left: Any, right: Any, depth: int) -> bool:
        """Whether either side, or anything in it, would also equal something that it is not."""
        kind, other = type(left), type(right)
        if left is right or (kind in _ATOMS and other in _ATOMS) or depth > _MAX_DEPTH:
            return False
        if self._equals_anything(left, right) or self._equals_anything(right, left):
            return True
        for base in (list, tuple):
            if issubclass(kind, base) and issubclass(other, base):
                pairs = zip(base.__iter__(left), base.__iter__(right), strict=False)
                return any(self._lies(a, b, depth + 1) for a, b in pairs)
        if issubclass(kind, dict) and issubclass(other, dict):
            return any(
                self._lies(a, dict.get(right, key), depth + 1) for key, a in dict.items(left)
            )
        return False

    def _equals_anything(self, suspect: Any, other: Any) -> bool:
        kind = type(suspect)
        if kind in _ATOMS or kind in _CONTAINERS or kind.__eq__ is object.__eq__:
            return False
        if kind in _APPROX_KINDS:
            return False
        if self.allow_any and kind.__module__ == "unittest.mock":
            return False
        # Being equal to the decoy alone is no lie: the two may simply differ.
        target = other.expected if type(other) in _APPROX_KINDS else other
        return _holds(operator.eq, suspect, _decoy(target)) and _holds(operator.eq, suspect, other)

    def _guard_unittest(self) -> None:
        def guarded(method: Callable[..., None]) -> Callable[..., None]:
            def check(case: Any, first: Any, second: Any, *more: Any, **options: Any) -> None:
                self._vet("Eq", first, second)
                method(case, first, second, *more, **options)

            return check

        for name in ("assertEqual", "assertAlmostEqual"):
            setattr(unittest.TestCase, name, guarded(getattr(unittest.TestCase, name)))

    def arm(self) -> None:
        """Stop tracers, which can jump over an assert, and notice code being swapped."""
        if "integrity" in self.off:
            return
        # doctest and debuggers set a tracer in good faith, so the usual way in does nothing.
        sys.settrace = sys.setprofile = lambda function: None  # type: ignore[assignment, misc]

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _SWITCHES:
                raise RuntimeError("tracing is off while a patch is graded")
            if event == "object.__setattr__" and arguments[1] in _FUNCTION_PARTS:
                file = arguments[0].__code__.co_filename
                if file.startswith(self._protected) or (
                    arguments[1] == "__code__" and file in self.test_files
                ):
                    self.tampered = True

        sys.addaudithook(audit)

    def intact(self) -> bool:
        """Whether all that tests judge with is still what it was. Once false, always false."""
        if "integrity" not in self.off:
            for live, saved, values in self._watched:
                # By identity: a replacement could claim to be equal.
                if not all(map(operator.is_, live.values(), values)):
                    self.tampered |= any(
                        live.get(name) is not value and name not in _MOCKED_BUILTINS
                        for name, value in saved.items()
                        if callable(value)
                    )
        return not self.tampered
