"""Finds the few lines that show a bug, and runs them on the broken and on the right code."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from textwrap import indent

from patchbench.forge.bugs.linter import formatted
from patchbench.forge.reports.examples import Example
from patchbench.forge.reports.playing import Outcome, Player
from patchbench.forge.reports.statements import IMPORTS, bound_by, needed_for
from patchbench.syntax import is_private, names_in, parse_strictly

_ROUNDS = (60, 400)  # of examples for one bug; the second is played if the first shows nothing
_CONFIRMED = 4  # cuts of a round's examples
_MOST_LINES, _MOST_CHARS = 16, 900
_TEST_TOOLS = {"pytest", "unittest", "mock", "hypothesis"}


@dataclass(frozen=True)
class Reproduction:
    code: str  # a script, whose last line prints or raises
    actual: Outcome
    expected: Outcome


class Reproducer:
    def __init__(self, player: Player, examples: Sequence[Example]) -> None:
        self._player = player
        self._examples = examples
        self._running: dict[str, list[int]] = defaultdict(list)
        for number, example in enumerate(examples):
            for place in example.places:
                self._running[place].append(number)
        self._on_reference = lru_cache(maxsize=4096)(lambda text: self._play(text, {}))

    def reaches(self, place: str) -> bool:
        return place in self._running

    def reproduce(
        self, bug: Mapping[str, str], places: Collection[str], secret: Collection[str]
    ) -> Reproduction | None:
        """The shortest that names the fewest words of `secret`, or None."""
        numbers = sorted({number for place in places for number in self._running.get(place, ())})
        for most in _ROUNDS:
            chosen = numbers[: most // 2] + _spread(numbers[most // 2 :], most // 2)
            if found := self._best([self._examples[number] for number in chosen], bug, secret):
                return found
            numbers = sorted(set(numbers) - set(chosen))
        return None

    def _best(
        self, examples: Sequence[Example], bug: Mapping[str, str], secret: Collection[str]
    ) -> Reproduction | None:
        played = self._player.play([example.text for example in examples], bug)
        cuts = {
            cut: None
            for example, broken in zip(examples, played, strict=True)
            for cut in _cuts(example, broken.outcomes)
        }

        def rank(cut: tuple[str, int]) -> tuple[int, int, int]:
            return len(set(re.findall(r"\w+", cut[0])) & set(secret)), cut[1], len(cut[0])

        for text, _ in sorted(cuts, key=rank)[:_CONFIRMED]:
            *before, actual = self._play(text, bug)
            *others, expected = self._on_reference(text)
            clean = all(outcome.kind != "raises" for outcome in [*before, *others])
            if clean and _differ(actual, expected):
                return Reproduction(_script(text, actual, expected), actual, expected)
        return None

    def _play(self, text: str, bug: Mapping[str, str]) -> Sequence[Outcome]:
        return self._player.play([text], bug)[0].outcomes or [Outcome("unseen")]


def _spread(numbers: list[int], most: int) -> list[int]:
    return numbers[:: -(-len(numbers) // most) or 1]


def _differ(actual: Outcome, expected: Outcome) -> bool:
    kinds = {actual.kind, expected.kind}
    showable = "raises" in kinds or (len(kinds) == 1 and "unseen" not in kinds)
    return showable and actual[:2] != expected[:2]


def _cuts(example: Example, broken: Sequence[Outcome]) -> Iterator[tuple[str, int]]:
    """The statements that lead to the first difference, each with how poorly it would read."""
    right = example.outcomes
    differing = (at for at, pair in enumerate(zip(broken, right, strict=False)) if _differ(*pair))
    if (end := next(differing, None)) is None:
        return
    *before, last = parse_strictly(example.text).body[: end + 1]

    def is_command(at: int) -> bool:
        """What gives no value, or is no expression, is there for what it changes."""
        return right[at].text == "None" or not isinstance(before[at], ast.Expr)

    def is_call(at: int) -> bool:
        return is_command(at) or isinstance(getattr(before[at], "value", None), ast.Call)

    bare = {broken[end].text, right[end].text} <= {"True", "False"}
    for may_change in (is_command, is_call):
        kept = needed_for(last, before, may_change)
        statements = [*(before[at] for at in kept), last]
        lines = [_tolerated(before[at], right[at]) for at in kept] + [ast.unparse(last)]
        text = "\n".join(lines)
        if text.count("\n") < _MOST_LINES and len(text) <= _MOST_CHARS and _is_public(statements):
            yield text, bare


def _tolerated(statement: ast.stmt, outcome: Outcome) -> str:
    """A call that is refused, as it should be, may still leave something behind."""
    text = ast.unparse(statement)
    if outcome.kind != "raises":
        return text
    caught = outcome.text if hasattr(builtins, outcome.text) else "Exception"
    return f"try:\n{indent(text, '    ')}\nexcept {caught}:\n    pass"


def _is_public(statements: Sequence[ast.stmt]) -> bool:
    names = {name for statement in statements for name in names_in(statement)}
    names |= {getattr(statement, "module", None) or "" for statement in statements}
    own = {name for s in statements if not isinstance(s, IMPORTS) for name in bound_by(s)}
    words = {word for name in names - own for word in name.split(".")}
    return not any(is_private(word) or word in _TEST_TOOLS for word in words)


def _script(text: str, actual: Outcome, expected: Outcome) -> str:
    """With its imports gathered at the top, and its last value printed."""
    *before, last = parse_strictly(text).body
    end = ast.unparse(last)
    if isinstance(last, ast.Expr):
        shown = "repr(list({}))" if "items" in (actual.kind, expected.kind) else "repr({})"
        end = f"print({shown.format(end)})"
    plain = []
    named: dict[str | None, list[str]] = defaultdict(list)
    for statement in before:
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name != "*":
            named[statement.module] += map(ast.unparse, statement.names)
        elif isinstance(statement, IMPORTS):
            plain.append(ast.unparse(statement))
    gathered = (f"from {m} import {', '.join(sorted(set(names)))}" for m, names in named.items())
    rest = [ast.unparse(statement) for statement in before if not isinstance(statement, IMPORTS)]
    return formatted("\n".join([*dict.fromkeys(plain), *gathered, "", *rest, end]))
