"""Keeps one function, file or kind from filling a set, and near-copies out of different splits."""

import ast
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import TypeVar

from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.newer_syntax import parse
from patchbench.syntax import Function, outermost

Item = TypeVar("Item")
Key = tuple[str, str]  # what is capped, and which one

EASY: Key = ("difficulty", "easy")
FUNCTION_SHARE, FILE_SHARE, KIND_SHARE, EASY_SHARE = 0.1, 0.4, 0.25, 0.5
TASKS_A_BUG = 3
_WIDER_IF_HARD = 2  # A hard task has five to seven bugs, where most have one.
_ALWAYS_ALLOWED = 4  # tasks for each function, file and kind, however small the set
_SMALLEST_COPY = 20  # syntax nodes; all getters are alike


class Caps:
    """A project with few functions, or with most of them in one file, gets larger shares."""

    def __init__(self, places: Collection[str], only_hard: bool = False) -> None:
        """`places` are the functions that a bug can be planted in."""
        self._only_hard = only_hard
        self._functions = max(1, len(places))
        self._in_file = Counter(place.partition("::")[0] for place in places)

    def most(self, key: Key, tasks: int) -> float:
        """How many of so many tasks may have `key`, before rounding up."""
        match key:
            case "bug", _:
                return TASKS_A_BUG
            case "difficulty", _:
                return EASY_SHARE * tasks
            case "function", _:
                share = max(FUNCTION_SHARE, 5 / self._functions)
            case "file" | "kind", _ if self._only_hard:  # A long chain caps these among its bugs.
                return tasks
            case "file", path:
                share = max(FILE_SHARE, 3 * self._in_file[path] / self._functions)
            case _:
                share = KIND_SHARE
        return max(_ALWAYS_ALLOWED, share * tasks * (_WIDER_IF_HARD if self._only_hard else 1))


def keys_of(mutations: Iterable[Mutation]) -> set[Key]:
    return {
        key
        for m in mutations
        for key in (("bug", m.key), ("function", m.place), ("file", m.path), ("kind", m.kind))
    }


def spread_out(
    items: Iterable[Item], keys: Callable[[Item], set[Key]], caps: Caps, waiting: list[Item]
) -> Iterator[Item]:
    """The items, so that the caps hold at every count. Those that never fit are left `waiting`."""
    uses: Counter[Key] = Counter()
    count = 0

    def fits(item: Item) -> bool:
        return all(uses[key] < caps.most(key, count + 1) for key in keys(item))

    for item in items:
        if not fits(item):
            waiting.append(item)
            continue
        waiting.insert(0, item)
        while (at := next((i for i, each in enumerate(waiting) if fits(each)), None)) is not None:
            uses.update(keys(waiting[at]))
            count += 1
            yield waiting.pop(at)


def shapes_of(sources: Mapping[str, str]) -> dict[str, str]:
    """By place, what is left of each function's body without its names, values and docstring."""
    shapes = {
        f"{path}::{name}": _shape(function)
        for path, text in sorted(sources.items())
        for name, function in outermost(parse(text) or ast.Pass())
    }
    return {place: shape for place, shape in shapes.items() if shape.count(" ") >= _SMALLEST_COPY}


def _shape(function: Function) -> str:
    body = function.body[ast.get_docstring(function) is not None :]
    nodes = (node for statement in body for node in ast.walk(statement))
    blind = ast.expr_context | ast.operator | ast.cmpop
    return " ".join(type(node).__name__ for node in nodes if not isinstance(node, blind))


def copies_elsewhere(shapes: Mapping[str, str], split_of: Callable[[str], str]) -> set[str]:
    """The places that are near-copies of an earlier one in another split."""
    first: dict[str, str] = {}
    return {p for p, shape in shapes.items() if first.setdefault(shape, split_of(p)) != split_of(p)}
