"""Collecting ahead: pytest nodes made in the fork server, and bound to functions in a child.

Collection costs more than running small tests, yet the tests cannot be imported before the patch
arrives: they may use it at import. What can be done ahead is the part that does not depend on
them. The node of a test that has no argument, mark or fixture is the same whatever it calls.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, CO_VARARGS, CO_VARKEYWORDS
from types import FunctionType, ModuleType

import pytest

READY_NODES = 64
_NOT_SIMPLE = CO_ASYNC_GENERATOR | CO_COROUTINE | CO_GENERATOR | CO_VARARGS | CO_VARKEYWORDS
# In a module, any of these changes how its tests are collected or set up.
_SPECIAL_NAMES = frozenset({
    "__test__", "pytest_generate_tests", "pytestmark", "setUpModule", "setup_function",
    "setup_module", "tearDownModule", "teardown_function", "teardown_module",
})  # fmt: skip
_FIXTURE = type(pytest.fixture(lambda: None))


def _blank() -> None:
    """Stands in a node until a test takes its place."""


class Nodes:
    def __init__(self, session: pytest.Session) -> None:
        self._session = session
        self._ready: list[pytest.Function] = []

    def _make(self) -> pytest.Function:
        return pytest.Function.from_parent(self._session, name="test", callobj=_blank)

    def stock(self) -> None:
        self._ready = [self._make() for _ in range(READY_NODES)]

    def bind(self, name: str, function: Callable[[], None]) -> pytest.Function:
        node = self._ready.pop() if self._ready else self._make()
        node.name = node.originalname = name
        node.obj = function
        return node

    def collect(
        self, module: ModuleType, file: str, wanted: Collection[str]
    ) -> dict[str, pytest.Item] | None:
        """The tests of `module` that are `wanted`, by id; None unless all of them are simple."""
        members, prefix = vars(module), f"{file}::"
        names = {name.removeprefix(prefix) for name in wanted if name.startswith(prefix)}
        if not _SPECIAL_NAMES.isdisjoint(members) or _FIXTURE in map(type, members.values()):
            return None
        functions = {name: member for name, member in members.items() if name in names}
        if len(functions) < len(names) or not all(map(_is_simple, functions.values())):
            return None
        return {prefix + name: self.bind(name, function) for name, function in functions.items()}


def _is_simple(function: object) -> bool:
    if type(function) is not FunctionType or function.__dict__:  # marks, or a decorator's traces
        return False
    code = function.__code__
    return not (code.co_argcount or code.co_kwonlyargcount or code.co_flags & _NOT_SIMPLE)
