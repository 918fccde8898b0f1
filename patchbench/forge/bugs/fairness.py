"""Finds the hidden checks that ask for more than an agent can know.

Say a bug takes out `if n == 1`. An agent may well write `if n <= 1`, which is a rival of the right
code. If the visible tests accept the rival and a hidden check does not, then nothing that the
agent can see tells the two apart, and that check is unfair.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from operator import eq

import libcst as cst

from patchbench.forge.bugs.codebase import Codebase, Function
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import Splice, descendants
from patchbench.forge.bugs.screening import Caught, Screener
from patchbench.verdict import Checks

_MOST_RIVALS = 60
_FIRST_TESTS = 8


class Rivals:
    def __init__(self, codebase: Codebase, mutations: Sequence[Mutation]) -> None:
        self._codebase = codebase
        self._functions, self._mutations = defaultdict(list), defaultdict(list)
        for function in codebase.functions:
            self._functions[function.place].append(function)
        for mutation in mutations:
            if not mutation.others and not mutation.request:
                self._mutations[mutation.place].append(mutation)

    def of(self, bug: Mutation, removed: Collection[str] = ()) -> list[Mutation]:
        """Other ways to write what the bug changed, and the functions that it `removed`."""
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


def unfair_checks(screener: Screener, bug: Caught, rivals: Sequence[Mutation]) -> set[str] | None:
    """None if there are too many rivals to try."""
    if len(rivals) > _MOST_RIVALS:
        return None
    likeliest = Checks(frozenset(sorted(bug.failing)[:: -(-len(bug.failing) // _FIRST_TESTS)]))
    unfair: set[str] = set()
    for rival in rivals:
        if likeliest - screener.run([rival], likeliest).passed:
            continue
        visible = Checks(screener.plan(rival).visible) - likeliest
        if visible and visible - screener.run([rival], visible).passed:
            continue
        hidden = replace(screener.covering(rival), visible=frozenset())
        failing = hidden - screener.run([rival], hidden).passed
        unfair |= failing.hidden | failing.probes
    return unfair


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
