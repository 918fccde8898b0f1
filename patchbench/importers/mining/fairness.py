"""Chooses which of a commit's failing tests can be hidden, without asking for what is not shown."""

from collections.abc import Collection, Mapping

from patchbench.forge.bugs.mutations import chance
from patchbench.forge.checks.hidden_tests import Group

_HIDDEN_FOR_EACH_SHOWN = 3


def choose_hidden(
    needs: Mapping[str, set[str]], groups: Collection[Group], told: Collection[str]
) -> frozenset[str]:
    """The names of the tests to hide.

    Args:
        needs: For each failing test, the new names and words that it relies on, and the changed
            functions that it runs. A hidden test may need only what a visible one needs too.
        groups: The sets of tests that can be cut out of their files.
        told: The words of the report.
    """
    units = [group for group in groups if group <= needs.keys()]
    pinned = needs.keys() - {name for group in units for name in group}
    shown = set(told).union(*(needs[name] for name in pinned))
    wants = {group: set().union(*(needs[name] for name in group)) for group in units}
    visible, hidden = len(pinned), set[str]()
    for group in sorted(units, key=lambda group: (-len(wants[group]), chance(sorted(group)))):
        if wants[group] <= shown and len(hidden) < _HIDDEN_FOR_EACH_SHOWN * visible:
            hidden |= group
        else:
            visible += 1
            shown |= wants[group]
    return frozenset(hidden)
