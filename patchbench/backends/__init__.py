"""The ways to run a project's checks. Grading knows them only through this module."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from patchbench.backends.child.channel import IMPORT
from patchbench.failure import Failure
from patchbench.tasks.task import Changes, Project, ReferenceRecord
from patchbench.verdict import Checks, Status

__all__ = ["IMPORT", "Backend", "Job", "Outcomes", "Selector"]

# Given the functions ("path::name") and files that differ from the reference, the checks to run.
Selector = Callable[[set[str]], Checks]


@dataclass(frozen=True, slots=True)
class Job:
    """Some checks to run on a project's reference, with `changes` laid over it."""

    project: Project
    changes: Changes
    checks: Checks | Selector | None  # None runs all that can be found
    record: ReferenceRecord | None  # None while a project is first recorded: limits are then loose
    seconds: float  # of wall time
    on_tick: Callable[[float], None] = lambda seconds_used: None
    for_author: bool = False  # explain hidden checks too, and keep answers and times
    trace: bool = False  # note which functions each check runs
    other_addresses: bool = False  # to find results that depend on where objects lie in memory


@dataclass
class Outcomes:
    """What came of a job. The fields after `changed` are for those who make tasks."""

    status: Status = "graded"
    passed: Checks = field(default_factory=Checks)
    failures: dict[str, Failure] = field(default_factory=dict)  # by check, or by unimportable file
    stopped: str = ""  # why the job ended early, if it did
    changed: set[str] = field(default_factory=set)  # what a selector was given
    found: Checks = field(default_factory=Checks)
    answers: dict[str, Any] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # of CPU, by check
    unfinished: set[str] = field(default_factory=set)  # passed without reaching their last line
    plain: bool = True  # whether the tests need none of pytest's optional plugins
    coverage: dict[str, Checks] = field(default_factory=dict)
    imported: set[str] = field(default_factory=set)  # functions that ran for all checks at once


class Backend(Protocol):
    """Runs jobs in confinement, from any thread. `tests/conformance` says what it must promise."""

    def run(self, job: Job) -> Outcomes:
        """Nothing that a patch does makes this raise. A fault of the host is a SandboxError."""

    def missing_guards(self) -> Mapping[str, str]:
        """The mechanisms of confinement that this host lacks, each with the reason."""

    def close(self) -> None:
        """Stop its processes once their jobs are done. A later job starts new ones."""

    def disown(self) -> None:
        """In a forked copy of this process, let go of what belongs to the original."""
