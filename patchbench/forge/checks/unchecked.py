"""Finds the functions that nothing checks because their tests were left out."""

from collections import Counter
from collections.abc import Collection

from patchbench.forge.checks import hidden_tests
from patchbench.forge.checks.survey import Survey
from patchbench.forge.newer_syntax import parse
from patchbench.syntax import names_in, outermost, strings_in
from patchbench.tasks.task import ReferenceRecord


def unchecked_functions(
    found: Survey, record: ReferenceRecord, left_out: Collection[str]
) -> list[str]:
    """Those that no check runs, and that a left-out test ran, or names, or reaches by names.

    Coverage alone would miss most: a test that lacks a package ends before it calls anything.
    """
    project, coverage = found.project, record.coverage or {}
    functions = {
        f"{path}::{name}": function
        for path, text in project.reference.items()
        if (tree := parse(text))
        for name, function in outermost(tree)
    }
    unreached = {place: f for place, f in functions.items() if not coverage.get(place)}
    if not (unreached and left_out):
        return []
    uses, words = hidden_tests.functions_in(project.support), set()
    for name in left_out:
        if name in project.support and (tree := parse(project.support[name])):
            words |= names_in(tree) | strings_in(tree)
        for used in uses.get(hidden_tests.name_of(name) or name, ()):
            words |= {used, *uses.get(used, ())}  # A helper or a fixture may make the call.
    ran = found.run.coverage.keys() & unreached.keys()
    namesakes = Counter(function.name for function in functions.values())

    def is_named(place: str) -> bool:
        """A method that shares its name with others counts only beside its class's name."""
        *owners, name = place.partition("::")[2].split(".")
        by_class = bool(owners) and owners[-1] in words
        if name.startswith("__"):
            return by_class
        return name in words and (by_class or not owners or namesakes[name] == 1)

    lost: set[str] = set()
    while more := {place for place in unreached.keys() - lost if place in ran or is_named(place)}:
        lost |= more
        words.update(*(names_in(unreached[place]) for place in more))
    return sorted(lost)
