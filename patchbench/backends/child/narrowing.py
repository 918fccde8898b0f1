"""Collecting only the tests that are asked for. pytest itself makes a node for every other, too."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import pytest

from .cases import definition
from .session import only_pytest_hears

# A plugin that has one of these may rename tests, or need to see them all.
_HOOKS = ("pycollect_makeitem", "itemcollected", "collection_modifyitems", "collection_finish")


class Narrowing:
    """A pytest plugin, for a session that is given files and never a folder."""

    def __init__(self) -> None:
        self._wanted: set[str] | None = None  # test functions, and the classes around them

    def choose(self, config: pytest.Config, wanted: Collection[str] | None) -> None:
        """Call this once the files' conftests are loaded. None is every test."""
        if wanted is None or not only_pytest_hears(config, _HOOKS, besides=self):
            self._wanted = None
            return
        ids = (test.split("::") for test in set(map(definition, wanted)))
        self._wanted = {"::".join(parts[: end + 1]) for parts in ids for end in range(len(parts))}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self) -> bool | None:
        """pytest does not ask this of the files that it was given, or of their folders."""
        return None if self._wanted is None else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str) -> list[Any] | None:
        if self._wanted is None or definition(f"{collector.nodeid}::{name}") in self._wanted:
            return None
        return []
