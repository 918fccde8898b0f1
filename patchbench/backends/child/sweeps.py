"""Finding which of many objects hold other parts than before, with few steps in Python."""

from __future__ import annotations

import gc
from collections.abc import Callable
from itertools import chain, compress
from operator import is_, is_not
from typing import Any

from .forms import ATOMS, title

BLOCK = 64  # objects that are compared in one sweep
_GAP = (None, ...)  # Between two objects' parts, so that one that moves to the next shows.
# Python, pytest and unittest keep these in a namespace for their own ends.
_NOTES = frozenset(
    {"__slotnames__", "__warningregistry__", "_name_sequence", "tearDown_exceptions"}
    | {"last_exc", "last_traceback", "last_type", "last_value"}
)


class Node:
    """An object that can change, with the parts that it had at the last look."""

    __slots__ = ("is_namespace", "own", "parts", "read", "thing")

    def __init__(
        self, thing: Any, read: Callable[[Any], list[Any]], own: bool, is_namespace: bool = False
    ) -> None:
        self.thing, self.read, self.own, self.is_namespace = thing, read, own, is_namespace
        self.parts = self.now()

    def now(self) -> list[Any]:
        thing = self.thing
        if self.is_namespace and not thing.keys().isdisjoint(_NOTES):
            thing = {name: value for name, value in thing.items() if name not in _NOTES}
        return self.read(thing)

    def differs_from(self, parts: list[Any]) -> bool:
        """An atom that was replaced by its equal is no change, and nor is the order of a set."""
        old = self.parts
        if _same(old, parts):
            return False
        if issubclass(type(self.thing), set):
            return set(map(_key, old)) != set(map(_key, parts))
        pairs = compress(zip(old, parts), map(is_not, old, parts))
        return len(old) != len(parts) or any(_key(was) != _key(new) for was, new in pairs)

    def news(self, parts: list[Any]) -> list[Any]:
        """What tells `parts` to one who knows the old. A dictionary's are its keys and values."""
        old = self.parts
        if type(self.thing) is not dict or len(parts) < len(old):
            return ["all", *parts]
        news = []
        for old_key, old_value, key, value in zip(old[::2], old[1::2], parts[::2], parts[1::2]):
            if key is not old_key and _key(key) != _key(old_key):
                return ["all", *parts]
            if value is not old_value and _key(value) != _key(old_value):
                news += [key, value]
        return ["some", *news, *parts[len(old) :]]


class Block:
    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self._things = [each for node in nodes for each in (node.thing, _GAP)]
        # The collector is not shown keys that are strings. A namespace's follow from its values.
        self._tables = [n.thing for n in nodes if type(n.thing) is dict and not n.is_namespace]
        self.renew()

    def renew(self) -> None:
        self._parts = self._list()

    def _list(self) -> list[Any]:
        parts = gc.get_referents(*self._things)
        parts += chain.from_iterable(self._tables)
        return parts

    def may_have_changed(self) -> bool:
        return not _same(self._parts, self._list())


def _same(old: list[Any], new: list[Any]) -> bool:
    return len(old) == len(new) and all(map(is_, old, new))


def _key(part: Any) -> str | int:
    return title(part) if id(type(part)) in ATOMS else id(part)
