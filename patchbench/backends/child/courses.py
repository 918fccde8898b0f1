"""How a child goes through a group of tests: studying each, or sparing those that must pass."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from .channel import Mark
from .footprints import Footprints, SourceReads
from .project_folder import ProjectFolder

_UNWATCHED = frozenset({Mark.SPARE, Mark.RUN})
# Watching may take as long as the tests, and besides this much in all and this much for each.
_FIRST_SECONDS, _LOOK_SECONDS = 5.0, 0.01
_now = time.perf_counter  # Bound now, so that a test that mocks `time` changes nothing here.


class Course:
    """Every test runs, and nothing is watched."""

    def start(self, names: Sequence[str], items: Sequence[Any], fixtures: Collection[Any]) -> None:
        """Call this just before the first test."""

    def spared(self, at: int) -> int:
        """How many tests, from this place on, need not run."""
        return 0

    def note(self, at: int) -> dict[str, Any]:
        """Call this after each test that ran. It returns what to add to the test's result."""
        return {}


class Study(Course):
    """For the reference. Make it before the tests are collected."""

    def __init__(
        self, folder: ProjectFolder, imports: Collection[str], sources: Collection[str]
    ) -> None:
        self._folder, self._imports = folder, imports
        self._reads = SourceReads(folder, sources)
        self._blind = ""  # why no more footprints can be taken
        self._allowance = _FIRST_SECONDS

    def start(self, names: Sequence[str], items: Sequence[Any], fixtures: Collection[Any]) -> None:
        self._names, started = names, _now()
        self._all_read = self._reads.take()
        if self._all_read:
            self._blind = "collecting its tests reads its source"
        try:
            self._footprints = Footprints(self._folder, self._imports, items, fixtures)
        except Exception as error:
            self._blind = str(error)
        self._reads.of_code = True
        self._since = _now()
        self._start_seconds = self._since - started

    def note(self, at: int) -> dict[str, Any]:
        ended, is_exposed = _now(), self._reads.take() or self._all_read
        footprint, is_routine = None, False
        try:
            if not self._blind:
                is_routine = not self._footprints.look(self._names[at])
                footprint = self._footprints.last()
                is_exposed |= self._footprints.was_open
        except Exception as error:
            self._blind = str(error)
        self._reads.take()
        began, self._since = self._since, _now()
        seconds = [ended - began, self._since - ended, self._start_seconds]
        self._allowance += seconds[0] - seconds[1] + _LOOK_SECONDS
        if self._allowance < 0:
            self._blind = self._blind or "watching its tests takes longer than running them"
        return {"study": [footprint, is_routine, is_exposed, *seconds, self._blind]}


class Sparing(Course):
    """Spares tests for as long as those that run leave just what they leave with the reference.

    After the first that does not, all are run. So this is a run of the whole group, either way.
    """

    def __init__(
        self,
        folder: ProjectFolder,
        imports: Collection[str],
        named: Collection[str],
        marks: Mapping[str, str],
    ) -> None:
        """`marks` has, for each test in order, a mark or the footprint to expect."""
        self._folder, self._imports, self._named = folder, imports, named
        self._names, self._marks = list(marks), [*marks.values(), Mark.RUN]
        self._is_on_course = False

    def start(self, names: Sequence[str], items: Sequence[Any], fixtures: Collection[Any]) -> None:
        if list(names) != self._names:
            return
        with suppress(Exception):
            if not _UNWATCHED.issuperset(self._marks):
                folder, imports = self._folder, self._imports
                self._footprints = Footprints(folder, imports, items, fixtures, self._named)
            self._is_on_course = True

    def spared(self, at: int) -> int:
        end = at
        while self._is_on_course and self._marks[end] == Mark.SPARE:
            end += 1
        return end - at

    def note(self, at: int) -> dict[str, Any]:
        mark = self._marks[at] if self._is_on_course else Mark.RUN
        # Tests in a row that should leave nothing are looked at together.
        if mark != Mark.RUN and (mark or self._marks[at + 1]):
            self._is_on_course = False
            with suppress(Exception):
                self._footprints.look(self._names[at], everywhere=mark != Mark.GLANCE)
                is_compared = mark not in (Mark.LOOK, Mark.GLANCE)
                self._is_on_course = not is_compared or mark == self._footprints.last()
        return {}


def course_of(folder: ProjectFolder, order: Mapping[str, Any] | None) -> Course:
    return (Sparing if "marks" in order else Study)(folder, **order) if order else Course()
