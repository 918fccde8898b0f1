"""A project to plant bugs in, and the count of what came of it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from patchbench.forge.bugs.reach import Reach
from patchbench.tasks.task import Project, ReferenceRecord

TRAITS = (
    "several bugs",
    "bugs in several files",
    "a bug that shows only after another is mended",
    "a place that no failure names",
    "a report with a script",
    "a failing probe",
    "hidden checks that are waived",
)


@dataclass(frozen=True)
class TargetProject:
    """What all the tasks of a project have in common."""

    program: str
    project: Project
    record: ReferenceRecord
    split_of: Callable[[str], str]  # a function's place
    category: str = "general"
    origin: Mapping[str, Any] = field(default_factory=dict)
    slow: frozenset[str] = frozenset()  # tests
    specified: bool = False  # whether its specification states all that the hidden checks ask
    spared: frozenset[str] = frozenset()  # the places that get no bug
    only_hard: bool = False
    has_manual: bool = False  # among its files, of which no task may lose a page

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.project, self.record)

    @property
    def may_be_hard(self) -> bool:
        return self.reach.is_wide(self.record.checks.visible)


@dataclass
class Tally:
    """What was kept, and why the rest was dropped."""

    tried: int = 0
    kept: Counter[str] = field(default_factory=Counter)  # by difficulty
    splits: Counter[str] = field(default_factory=Counter)
    traits: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.tried += other.tried
        self.kept += other.kept
        self.splits += other.splits
        self.traits += other.traits
        self.dropped += other.dropped
