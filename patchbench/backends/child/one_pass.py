"""Running a test's set-up, call and teardown in one pass through pytest's wrappers.

For each of those three phases, pytest switches its capture of output and of logs on and off, and
writes a report. That takes longer than most tests do. Here the same hook functions run in the same
order, but all within the wrappers of the set-up, and only a phase that fails is reported. Whatever
could tell the difference goes the usual way.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    Phase = tuple[str, Sequence[Any]]  # its name, and its hook's functions without the wrappers

_FIRST_VERSION = (7,)
_HOOKS = ("setup", "call", "teardown", "makereport")
# The plugins whose part in a test is known. A newer pytest may have others, and then goes its way.
_KNOWN_PLUGINS = frozenset(
    {"capture", "logging", "runner", "skipping", "threadexception", "tmpdir", "unittest"}
    | {"nose", "unraisableexception"}
)
# Of pytest's own fixtures, those from these modules need neither a report nor a phase of their own.
_SIMPLE_FIXTURES = frozenset({"fixtures", "monkeypatch", "python", "recwarn", "unittest"})


class OnePass:
    """A pytest plugin."""

    def __init__(self, listener: object) -> None:
        """`listener` is a plugin that hears reports, but does nothing with those that pass."""
        self._ours = (self, listener)
        self._suited: dict[pytest.Item, Sequence[Phase]] = {}
        self._pending: list[Phase] = []
        self._arguments: dict[str, Any] = {}

    def choose(self, items: Iterable[pytest.Item]) -> None:
        """Find the tests that can be run so."""
        if getattr(pytest, "version_tuple", ()) >= _FIRST_VERSION:
            phases = lru_cache(None)(self._later_phases)
            self._suited = {item: phases(item.ihook) for item in items if _is_simple(item)}

    def pytest_plugin_registered(self) -> None:
        self._suited = {}

    def _later_phases(self, hooks: Any) -> Sequence[Phase]:
        """The call and the teardown; nothing if another plugin has a part in any phase."""
        found = {name: getattr(hooks, f"pytest_runtest_{name}").get_hookimpls() for name in _HOOKS}
        for each in (each for functions in found.values() for each in functions):
            if each.plugin not in self._ours and _home(each.function) not in _KNOWN_PLUGINS:
                return ()
        return [
            (name, [each for each in reversed(found[name]) if not _is_wrapper(each)])
            for name in ("call", "teardown")
        ]

    def run(self, item: Any, following: pytest.Item | None) -> bool:
        """Run a test, or return False if it must go the usual way."""
        # A test that is expected to fail has an outcome that only its report tells.
        if not self._suited.get(item) or item.get_closest_marker("xfail") or not item._request:
            return False
        hooks, self._pending = item.ihook, list(self._suited[item])
        self._arguments = {"item": item, "nextitem": following}
        try:
            if not self._attempt("setup", partial(hooks.pytest_runtest_setup, item=item)):
                del self._pending[:-1]
            for name, _ in self._pending:
                arguments = self._arguments if name == "teardown" else {"item": item}
                self._attempt(name, partial(getattr(hooks, f"pytest_runtest_{name}"), **arguments))
        finally:
            self._pending, item._request, item.funcargs = [], False, None
        return True

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Generator[None, Any, None]:
        """The innermost wrapper. It leaves to `run` the phases that need wrappers of their own."""
        before = _surroundings()
        if not (yield).excinfo:
            while self._pending and _surroundings() == before:
                name, functions = self._pending.pop(0)
                self._attempt(name, partial(self._call_each, functions))

    def _call_each(self, functions: Sequence[Any]) -> None:
        for each in functions:
            each.function(*map(self._arguments.__getitem__, each.argnames))

    def _attempt(self, phase: Any, action: Callable[[], None]) -> bool:
        item, call = self._arguments["item"], pytest.CallInfo.from_call(action, phase)
        # A unittest case does not raise its errors, but leaves them on its item.
        if call.excinfo or getattr(item, "_excinfo", None):
            item.ihook.pytest_runtest_makereport(item=item, call=call)
        return not call.excinfo


def _surroundings() -> tuple[Any, ...]:
    """What the wrappers put back between two phases."""
    return sys.stdin, sys.stdout, sys.stderr, logging.root.level, *logging.root.handlers


def _home(thing: Any) -> str | None:
    """The module of pytest that defines it, if any."""
    package, _, module = (getattr(thing, "__module__", None) or "").partition(".")
    return module if package == "_pytest" else None


def _is_wrapper(function: Any) -> bool:
    return bool(function.hookwrapper or getattr(function, "wrapper", False))


def _is_simple(item: Any) -> bool:
    if _home(type(item)) not in ("python", "unittest"):
        return False
    info = item._fixtureinfo
    fixtures = [fixture for found in info.name2fixturedefs.values() for fixture in found]
    others = [fixture for fixture in fixtures if _home(fixture.func) not in _SIMPLE_FIXTURES]
    # Through `request`, a test can add a mark or ask for any fixture.
    return not any(_home(fixture.func) for fixture in others) and not any(
        "request" in asker.argnames for asker in (info, *others)
    )
