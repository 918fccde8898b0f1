"""Runs examples in the sandbox, on the right code or on broken code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import resources
from typing import Literal, NamedTuple

from patchbench.backends.interface import IMPORT
from patchbench.forge.checks.probes import without_tests
from patchbench.forge.discovery.tree import join
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks

_CPU_SECONDS, _IMPORT_SECONDS = 0.5, 30.0


class Outcome(NamedTuple):
    """What one statement showed."""

    kind: Literal["value", "items", "raises", "unseen"]  # "items" are those of an iterator
    text: str = ""  # a repr, or an exception's class
    message: str = ""


@dataclass(frozen=True)
class Played:
    outcomes: tuple[Outcome, ...]  # none if the example did not run to its end
    places: frozenset[str]  # the functions that it ran, if that was asked for


class Player:
    def __init__(self, grader: Grader, project: Project) -> None:
        script = resources.files(__package__).joinpath("player.py").read_text("utf-8")
        self._grader, self._project = grader, replace(without_tests(project), probes=script)
        self._path = join(project.settings.pythonpath[0], "patchbench_examples.py")

    def play(
        self, texts: Sequence[str], bug: Mapping[str, str], *, trace: bool = False
    ) -> list[Played]:
        """They share one process. A traced run has other addresses than the rest."""
        if not texts:
            return []
        names = [f"probe_{number}" for number in range(len(texts))]
        plan = Checks(probes=frozenset(names))
        cpu = dict.fromkeys(names, _CPU_SECONDS) | {IMPORT: _IMPORT_SECONDS}
        run = self._grader.run(
            self._project,
            {**bug, self._path: f"TEXTS = {list(texts)!a}\n"},
            plan,
            record=ReferenceRecord(plan, {}, cpu),
            trace=trace,
            other_addresses=trace,
        )
        return [
            Played(
                tuple(Outcome(*each) for each in run.answers.get(name, {}).get("value", ())),
                frozenset(place for place, by in run.coverage.items() if name in by.probes),
            )
            for name in names
        ]
