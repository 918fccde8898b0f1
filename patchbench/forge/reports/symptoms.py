"""A task's description, and how far what an agent first sees points at its bugs."""

import re
import shlex
from collections.abc import Iterator, Sequence

from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.reports.playing import Outcome
from patchbench.forge.reports.reproducing import Reproduction
from patchbench.verdict import Verdict

STEPS = {"easy": 5, "medium": 8, "hard": 12}
UNSEEN_IF_HARD = 4
# By whether the broken code raises, and whether the right code does.
_OPENINGS = {
    (False, False): "I get a wrong result from this:",
    (True, False): "This should work, but it raises an exception:",
    (False, True): "This should be refused, but it goes through:",
    (True, True): "This raises the wrong exception:",
}
_ENDING = "It may not be the only fault. Please repair the sources."


def is_named(function: str, baseline: Verdict, report: str = "") -> bool:
    """Whether a failing test's name, the failure text or the report names the function."""
    owner, _, name = function.rpartition(".")
    shown = "\n".join([*baseline.failing.visible, baseline.output, report])
    if name in ("__init__", "__new__", "__post_init__") and owner:
        return _mentions(shown, owner.rpartition(".")[2]) or _mentions(shown, name)
    return _mentions(shown, name)


def _mentions(text: str, name: str) -> bool:
    """`parse_row` is named by `test_parse_row_empty`, `TestParseRow` and `in _parse_row`."""
    return bool(_words(name).strip()) and _words(name) in _words(text)


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+', text)).lower()} "


def difficulty(named: Sequence[bool], unseen: int, wide: bool) -> str:
    """`named`: for each bug, whether the failures name it.

    `unseen` counts the masked bugs that are unnamed, and not in the file of the first.
    `wide`: the failing tests run more code than an agent can read for free.
    """
    if unseen >= UNSEEN_IF_HARD and wide:
        return "hard"
    return "easy" if len(named) == 1 and named[0] else "medium"


def describe(
    reproduction: Reproduction | None, baseline: Verdict, mutations: Sequence[Mutation]
) -> str:
    """A user's report. The mutations only add a request, and keep their names out of it."""
    requests = [mutation.request for mutation in mutations if mutation.request]
    if reproduction is None:
        parts = ["Something that should work does not.", *_from_a_test(baseline)]
    else:
        actual, expected = reproduction.actual, reproduction.expected
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", reproduction.code))])
        places = {word for m in mutations for word in re.findall(r"\w+", m.function)}
        telling = places & set(re.findall(r"\w+", actual.message)) and not requests
        parts = [
            _OPENINGS[actual.kind == "raises", expected.kind == "raises"],
            f"{fence}python\n{reproduction.code}{fence}",
            f"Expected: {_said(expected, '')}\n"
            f"Actual: {_said(actual, '' if telling else actual.message)}",
        ]
    if requests:
        return "\n\n".join([*requests, "This should then work:", *parts[1:], _ENDING])
    return "\n\n".join([*parts, _ENDING])


def _said(outcome: Outcome, message: str) -> str:
    if outcome.kind == "raises":
        return f"raises {': '.join(filter(None, [outcome.text, message]))}"
    return "no exception" if outcome.kind == "unseen" else outcome.text


def _from_a_test(baseline: Verdict) -> Iterator[str]:
    """For a project whose tests give no script of their own."""
    test = min(baseline.failing.visible, key=lambda name: (len(name), name))
    yield f"```\npython -m pytest {shlex.quote(test)}\n```"
    yield "Expected: the test passes\nActual: it fails"


def recounted(report: str, baseline: Verdict) -> str:
    """A report of PatchBench 0.1, which counts the failures, for the same bug among other tests."""
    count = len(baseline.failing.visible)
    words = "1 visible test fails" if count == 1 else f"{count} visible tests fail"
    return re.sub(r"(?<=^This code has a regression, and )\d+ visible tests? fails?", words, report)
