"""How much code some tests run, counted in the reads that it takes an agent to see it.

A strong model that can read all of that code for free finds even the bugs that show no symptom.
"""

from collections import defaultdict
from collections.abc import Iterable

from patchbench import limits
from patchbench.tasks.task import Project, ReferenceRecord


def reads_for(texts: Iterable[str]) -> int:
    return sum(-(-len(text) // limits.LOOKUP_CHARS) for text in texts)


def is_large(texts: Iterable[str]) -> bool:
    return reads_for(texts) > limits.FREE_LOOKUPS


class Reach:
    def __init__(self, project: Project, record: ReferenceRecord) -> None:
        self._sources = project.reference
        self._tests: dict[str, set[str]] = defaultdict(set)  # that run a function, by its file
        for place, checks in (record.coverage or {}).items():
            path = place.partition("::")[0]
            if path in self._sources and checks != record.checks:  # Or it runs at import.
                self._tests[path] |= checks.visible

    def is_wide(self, tests: frozenset[str]) -> bool:
        """Whether the files that these tests run take more than an episode's free reads."""
        paths = (path for path, running in self._tests.items() if not running.isdisjoint(tests))
        return is_large(map(self._sources.__getitem__, paths))
