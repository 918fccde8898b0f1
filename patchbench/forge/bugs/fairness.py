"""Finds the hidden checks that ask for more than an agent can know.

Say a bug takes out `if n == 1`. An agent may well write `if n <= 1`, which is a rival of the right
code. If the visible tests accept the rival and a hidden check does not, then nothing that the
agent can see tells the two apart, and that check is unfair.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

import libcst as cst

from patchbench.forge.bugs.codebase import Codebase, Function
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import Splice, descendants
from patchbench.forge.bugs.screening import Caught, Screener
from patchbench.forge.bugs.tidying import Tidier

_MOST_RIVALS = 60
_FIRST_TESTS = 8


class Rivals:
    def __init__(self, codebase: Codebase, mutations: Sequence[Mutation], tidier: Tidier) -> None:
        self._codebase, self._tidier = codebase, tidier
        self._functions, self._mutations = defaultdict(list), defaultdict(list)
        for function in codebase.functions:
            self._functions[function.place].append(function)
        for mutation in mutations:
            if not mutation.others and not mutation.request:
                self._mutations[mutation.place].append(mutation)

    def of(self, bug: Mutation) -> list[Mutation]:
        """Other ways to write what the bug changed, and the helpers that went with a feature."""
        removed = self._tidier.removed(self._tidier.planted([bug])) if bug.request else ()
        rivals = [rival for place in sorted(removed) for rival in self._in(place)]
        for part in bug.parts:
            start, end = _lost(self._codebase.files[part.path].text, part.edit)
            rivals += [
                rival
                for rival in self._in(part.place)
                if part.edit.start <= rival.edit.start <= end
                and start <= rival.edit.end <= part.edit.end
                and rival.edit != part.edit
            ]
        return rivals

    def _in(self, place: str) -> Iterator[Mutation]:
        yield from self._mutations[place]
        for function in self._functions[place]:
            yield from (function.mutation("rival", edit) for edit in _other_words(function))


class Fairness:
    """Rivals are tried only for the bugs that reach a task, and each of them once."""

    def __init__(self, rivals: Rivals, screener: Screener) -> None:
        self._rivals, self._screener = rivals, screener
        self._refusing: dict[str, frozenset[str]] = {}  # hidden checks, by a rival's key

    def can_judge(self, bug: Mutation) -> bool:
        return len(self._rivals.of(bug)) <= _MOST_RIVALS

    def unfair_checks(self, bug: Caught) -> frozenset[str]:
        likeliest = frozenset(sorted(bug.failing)[:: -(-len(bug.failing) // _FIRST_TESTS)])
        rivals = self._rivals.of(bug.mutation)
        accepted = (rival for rival in rivals if self._screener.passes(rival, likeliest))
        return frozenset().union(*map(self._checks_refusing, accepted))

    def _checks_refusing(self, rival: Mutation) -> frozenset[str]:
        if rival.key not in self._refusing:
            hidden = replace(self._screener.covering(rival), visible=frozenset())
            failing = hidden - self._screener.run([rival], hidden).passed
            self._refusing[rival.key] = failing.hidden | failing.probes
        return self._refusing[rival.key]


def _lost(text: str, edit: Splice) -> tuple[int, int]:
    """The part of the right code that the agent does not see."""
    old = text[edit.start : edit.end]
    head = _shared_start(old, edit.text)
    return edit.start + head, edit.end - _shared_start(old[head:][::-1], edit.text[head:][::-1])


def _shared_start(a: str, b: str) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, a, b)))


def _other_words(function: Function) -> Iterator[Splice]:
    """No bug is planted in a message or a class of error, but an agent has to guess them too."""
    scope = function.scope
    for node in descendants(scope.node.body):
        if isinstance(node, cst.SimpleString | cst.FormattedString):
            code = scope.code(node)
            if not code.endswith(('"""', "'''")):
                yield scope.replace(node, "b'?'" if "b" in node.prefix.lower() else "'?'")
        elif isinstance(node, cst.Raise) and node.exc:
            yield scope.replace(node.exc, "RuntimeError()")
