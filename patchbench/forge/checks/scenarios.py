"""Turns the calls that tests made into scenarios that no test has: same calls, other values."""

import ast
import random
import re
import string
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from patchbench.syntax import parse

Scenario = tuple[str, ...]  # steps of the form `v0 = call`
_VARIABLE = re.compile(r"v\d+")
_MAX_STEPS = 14
_TRIES = 4


def scenarios(tests: Sequence[Sequence[Sequence[Any]]]) -> list[Scenario]:
    """Split each test's steps into those that share an object. A step that raised ends a copy."""
    found: dict[Scenario, None] = {}
    for steps in tests:
        trees = {name: tree for name, call, _ in steps if (tree := parse(f"{name} = {call}"))}
        group: dict[str, list[str]] = {}
        for name, _, raised in steps:
            used = _variables(trees[name]) - {name} if name in trees else {name}
            if not used <= group.keys():
                continue
            members = [*sorted({m for v in used for m in group[v]}, key=lambda v: int(v[1:])), name]
            if raised or len(members) > _MAX_STEPS:
                if len(members) <= _MAX_STEPS:
                    found[_renamed([trees[member] for member in members])] = None
                continue
            group.update(dict.fromkeys(members, members))
        for whole in dict.fromkeys(map(tuple, group.values())):
            found[_renamed([trees[member] for member in whole])] = None
    return list(found)


def _variables(tree: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and _VARIABLE.fullmatch(n.id)}


def _renamed(trees: list[ast.Module]) -> Scenario:
    """Number the variables from zero, so that equal scenarios have equal text."""
    tree = ast.parse("\n".join(map(ast.unparse, trees)))
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and _VARIABLE.fullmatch(node.id):
            node.id = names.setdefault(node.id, f"v{len(names)}")
    return tuple(map(ast.unparse, tree.body))


def variations(originals: Sequence[Scenario], keywords: Collection[str]) -> list[Scenario]:
    """Altered scenarios, taking turns by what they call, so that any first part is a fair sample.

    `keywords` are the strings that the sources spell out; a misspelt one would be garbage.
    """
    seen_at: dict[str, dict[str, ast.expr]] = defaultdict(dict)
    by_calls: dict[frozenset[str], list[Scenario]] = defaultdict(list)
    for scenario in originals:
        tree = ast.parse("\n".join(scenario))
        for slot, node in _arguments(tree):
            if isinstance(node, ast.Constant):
                seen_at[slot][ast.unparse(node)] = node
        by_calls[frozenset(slot for slot, _ in _arguments(tree))].append(scenario)

    known = set(originals)
    turns: list[tuple[int, Scenario]] = []
    for alike in by_calls.values():
        random.Random(0).shuffle(alike)
        made = 0
        for attempt in range(max(2, _TRIES * 2 // len(alike))):
            for scenario in alike[:40]:
                altered = _alter(scenario, random.Random(f"{attempt}{scenario}"), seen_at, keywords)
                if altered not in known:
                    known.add(altered)
                    turns.append((made, altered))
                    made += 1
    return [scenario for _, scenario in sorted(turns, key=lambda turn: turn[0])]


def _arguments(tree: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each argument, with a name for the parameter that it fills."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            name = _VARIABLE.sub("", ast.unparse(call.func))
            if name not in ("_module", "float"):
                yield from ((f"{name}:{i}", value) for i, value in enumerate(call.args))
                yield from ((f"{name}:{kw.arg}", kw.value) for kw in call.keywords)


def _data(node: ast.AST) -> Iterator[ast.Constant | ast.List]:
    if isinstance(node, ast.Constant | ast.List):
        yield node
    if isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.UnaryOp):
        for child in ast.iter_child_nodes(node):
            yield from _data(child)


def _alter(
    scenario: Scenario,
    rng: random.Random,
    seen_at: Mapping[str, Mapping[str, ast.expr]],
    keywords: Collection[str],
) -> Scenario:
    """Change one or two values, each wherever it occurs, so that a key still finds its entry."""
    tree = ast.parse("\n".join(scenario))
    spots = [(slot, value, node) for slot, value in _arguments(tree) for node in _data(value)]
    spots = [spot for spot in spots if getattr(spot[2], "value", 0) is not None]
    for slot, argument, node in rng.sample(spots, min(len(spots), rng.choice((1, 2)))):
        if isinstance(node, ast.List):
            if len(node.elts) > 2 and rng.random() < 0.5:
                node.elts.pop(rng.randrange(len(node.elts)))
            elif node.elts:
                node.elts.append(node.elts[-1])
            continue
        old = node.value
        others = [n.value for n in seen_at[slot].values() if isinstance(n, ast.Constant)]
        others = [v for v in others if type(v) is type(old) and v != old and node is argument]
        if isinstance(old, str) and old in keywords:
            others = [value for value in others if value in keywords]
            new = rng.choice(others) if others else old
        else:
            new = (
                rng.choice(others) if others and rng.random() < 0.25 else _near(old, rng, keywords)
            )
        everywhere = isinstance(old, str | bytes) or rng.random() < 0.6
        for _, _, other in spots if everywhere else [(slot, argument, node)]:
            if isinstance(other, ast.Constant) and (type(other.value), other.value) == (
                type(old),
                old,
            ):
                other.value = new
    return tuple(map(ast.unparse, tree.body))


def _near(value: Any, rng: random.Random, keywords: Collection[str]) -> Any:
    """A value of the same type, sign and shape."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + rng.choice((1, 1, 2, 3, -1) if value > 1 else (1, 2))
    if isinstance(value, float):
        return round(value * rng.choice((0.5, 0.75, 1.25)), 6) or 0.5
    if isinstance(value, bytes):
        return _near(value.decode("latin-1"), rng, keywords).encode("latin-1")
    if not isinstance(value, str):
        return value
    words = re.finditer(r"(?<![%\\])([A-Za-z]+|[0-9]+)", value)
    free = [
        w for w in words if w[0].isdigit() or not (w[0] in keywords or w[0].upper() in keywords)
    ]
    if not free:
        return value
    word = rng.choice(free)[0]
    alphabets = ("123456789", string.ascii_lowercase, string.ascii_uppercase)
    alphabet = next((a for a in alphabets if word[-1] in a), alphabets[0])
    changed = word[:-1] + rng.choice(alphabet[:6].replace(word[-1], ""))
    return re.sub(rf"(?<![A-Za-z%\\]){word}(?![A-Za-z])", changed, value)
