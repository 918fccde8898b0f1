"""What grading asks of a backend, and what it gets back."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from patchbench.backends.child.cases import definition, stem
from patchbench.backends.child.channel import ANYTHING, IMPORT, OUTLINE, SEEDED, SOCKETS, Mark
from patchbench.errors import UnmetNeedError
from patchbench.failure import Failure
from patchbench.tasks.task import Changes, Project, ReferenceRecord
from patchbench.verdict import Checks, Status

__all__ = [
    "ANYTHING",
    "IMPORT",
    "OUTLINE",
    "SEEDED",
    "SOCKETS",
    "Backend",
    "Background",
    "CalledOff",
    "Cases",
    "CheckJob",
    "Mark",
    "OnTick",
    "Outcomes",
    "Selector",
    "Studied",
    "child_modules",
    "definition",
    "stem",
]

# Given the functions ("path::name") and files that differ from the reference, the checks to run.
Selector = Callable[[set[str]], Checks]
# Told the seconds that a job has taken, and whether it has slept since the last call. It may raise.
OnTick = Callable[[float, bool], None]


@cache
def child_modules() -> Mapping[str, bytes]:
    """The code of a child. A jail cannot read PatchBench's folder, and so is sent it."""
    files = Path(__file__).with_name("child").glob("*.py")
    return {f"<child>/{path.name}": path.read_bytes() for path in files}


class CalledOff(Exception):
    """A job's hook raises it when the outcomes are no longer wanted. Nothing has gone wrong."""


@dataclass(frozen=True, slots=True)
class CheckJob:
    """Some checks to run on a project's reference, with `changes` laid over it."""

    project: Project
    changes: Changes
    checks: Checks | Selector | None  # None runs all that can be found
    record: ReferenceRecord | None  # None while a project is first recorded: limits are then loose
    seconds: float  # of wall time
    on_tick: OnTick = lambda seconds, asleep: None
    on_progress: Callable[[int, int], None] | None = None  # checks that have ended, of how many
    for_author: bool = False  # explain hidden checks too, and keep answers and times
    listing: bool = False  # find the tests and their titles, and run none
    trace: bool = False  # note which functions each check runs
    other_addresses: bool = False  # to find results that depend on where objects lie in memory
    warm: bool = False  # may start from a process that has imported the project already
    study: bool = False  # note what each test leaves for those after it
    # By group, for each test in order: a `Mark`, or the footprint to expect of it.
    marks: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    imports: frozenset[str] = frozenset()  # the modules that the sources use, for either of those
    named: frozenset[str] = frozenset()  # with marks: more modules to watch, which the patch names
    on_group: Callable[[str, "Outcomes"], None] | None = None  # before a child is sent any of it
    on_result: Callable[[str, bool], None] | None = None  # a check, and whether it passed

    def differing_paths(self) -> set[str]:
        """The files that are not as the reference has them."""
        reference, support = self.project.reference, self.project.support
        changes = self.changes.items()
        return {path for path, text in changes if text != reference.get(path) or path in support}


@dataclass(frozen=True, slots=True)
class Cases:
    """The cases that one parametrised test was found to have."""

    ids: tuple[str, ...]  # in the order of running
    distinct: int  # how many, without those whose values are another's


class Studied(NamedTuple):
    """One test of the reference."""

    footprint: str | None  # a digest of what it leaves changed: empty if nothing, None if unknown
    is_routine: bool  # It changes no object but those that earlier tests have changed.
    is_exposed: bool  # to any patch: it reads a source, or starts with a file or a socket open
    seconds: float
    look_seconds: float  # to take its footprint
    start_seconds: float  # to start watching, before the first test
    why_unknown: str


@dataclass
class Outcomes:
    """What came of a job. The fields after `spared` are for those who make tasks."""

    status: Status = "graded"
    asked: Checks = field(default_factory=Checks)  # the job's checks, or its selector's choice
    passed: Checks = field(default_factory=Checks)
    failures: dict[str, Failure] = field(default_factory=dict)  # by check, or by unimportable file
    # Of a hidden check that fails, only this is kept. A patch may have forged it.
    kinds: dict[str, str] = field(default_factory=dict)
    stopped: str = ""  # why the job ended early, if it did
    doubtful: bool = False  # the host may have caused a failure, so the job should be run again
    changed: set[str] = field(default_factory=set)  # what a selector was given
    # By group and test, for the tests that were asked for and have other cases too.
    cases: dict[tuple[str, str], Cases] = field(default_factory=dict)
    wall_seconds: float = 0.0  # without the waits for a CPU
    spared: int = 0  # of the tests that passed, those that did not have to run
    found: Checks = field(default_factory=Checks)
    titles: dict[str, str] = field(default_factory=dict)  # of a listing; most are empty
    answers: dict[str, Any] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # of CPU, by check
    unfinished: set[str] = field(default_factory=set)  # passed without reaching their last line
    plain: bool = True  # whether the tests need none of pytest's optional plugins
    coverage: dict[str, Checks] = field(default_factory=dict)
    imported: set[str] = field(default_factory=set)  # functions that ran for all checks at once

    studied: dict[str, Studied] = field(default_factory=dict)  # in the order of running


class Backend(Protocol):
    """Runs jobs in confinement, from any thread. `tests/conformance` says what it must promise."""

    def run(self, job: CheckJob) -> Outcomes:
        """Nothing that a patch does makes this raise. A fault of the host is a SandboxError."""

    def prepare(self, project: Project) -> None:
        """Do the slow work ahead of a first job. Raises UnmetNeedError if none can run here."""

    def warm(self, job: CheckJob) -> str:
        """Make later jobs of its project as quick as they can be. If they stay slow, say why."""

    def close(self) -> None:
        """Stop its processes once their jobs are done. A later job starts new ones."""

    def disown(self) -> None:
        """In a forked copy of this process, let go of what belongs to the original."""


class Background:
    """Work that makes later steps quick, one job at a time.

    Closing calls it off, and a later one may still start.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()

    def start_if_idle(self, work: Callable[[CheckJob], object], job: CheckJob) -> None:
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                arguments = (work, job, self._stop)
                self._thread = threading.Thread(target=_until, args=arguments, daemon=True)
                self._thread.start()

    def close(self) -> None:
        with self._lock:
            thread, stop, self._stop = self._thread, self._stop, threading.Event()
        stop.set()
        if thread:
            thread.join()


def _until(work: Callable[[CheckJob], object], job: CheckJob, stop: threading.Event) -> None:
    def on_tick(seconds: float, asleep: bool) -> None:
        if stop.is_set():
            raise CalledOff

    with suppress(CalledOff, UnmetNeedError):
        work(replace(job, on_tick=on_tick))
