"""A task as a value: a project, a bug in it, and what running both showed."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from patchbench import limits
from patchbench.rewards import Standing
from patchbench.verdict import Checks, Verdict

if TYPE_CHECKING:  # The fork server imports this module, and has none of the packages of venvs.
    from patchbench.venvs.lock import Lock

ONE_FILE_SOURCE = "buggy_code.py"
ONE_FILE_TESTS = "test_code.py"
ONE_FILE_HIDDEN = "test_hidden.py"
NEEDS = frozenset({"loopback"})  # what a project can ask of a host

# New texts by path, to lay over some files. None removes the file.
Changes = Mapping[str, str | None]


def digest(*parts: Any) -> str:
    """A short, stable hash of JSON values in which bytes may also appear."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class SuiteSettings:
    """How a project's tests are run. Paths are relative to the project, with forward slashes."""

    tests: tuple[str, ...] = ()  # files to collect for the visible tests
    hidden_tests: tuple[str, ...] = ()  # files to collect once the hidden files are laid over
    pythonpath: tuple[str, ...] = (".",)
    packages: tuple[str, ...] = ()  # installed distributions that the code may import
    plugins: tuple[str, ...] = ()  # modules of pytest plugins, from those packages
    pytest: Mapping[str, Any] = field(default_factory=dict)  # ini options, as lists or booleans
    runner: str = ""  # a script that runs unittest cases in place of pytest, as Django has


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """A codebase when it is right, with its checks. Many tasks can share one."""

    reference: Mapping[str, str]  # the editable sources
    support: Mapping[str, bytes]  # visible tests, conftest.py, data: readable, never editable
    hidden: Mapping[str, bytes] = field(default_factory=dict)  # laid over for the hidden tests
    probes: str = ""
    settings: SuiteSettings = SuiteSettings()
    spec: str = ""
    # With a lock it runs in its own Python and pytest, and without one on the fork server.
    lock: "Lock | None" = None
    needs: frozenset[str] = frozenset()  # of the host; so far only "loopback"
    executable: frozenset[str] = frozenset()  # the paths that are written with the executable bit

    @cached_property
    def fingerprint(self) -> str:
        """Covers whatever can change a verdict."""
        # Defaults are left out, so that a new setting does not make every stored task stale.
        defaults = asdict(SuiteSettings())
        settings = {k: v for k, v in asdict(self.settings).items() if v != defaults[k]}
        files = [dict(self.reference), dict(self.support), dict(self.hidden)]
        own = [self.lock.to_json(), sorted(self.needs)] if self.lock else []
        own += [sorted(self.executable)] if self.executable else []
        return digest(*files, self.probes, settings, *own)

    @cached_property
    def size(self) -> int:
        """About the bytes of all its files."""
        files = (*self.reference.values(), *self.support.values(), *self.hidden.values())
        return sum(map(len, files))

    @property
    def one_file(self) -> bool:
        return self.reference.keys() == {ONE_FILE_SOURCE}

    @cached_property
    def hidden_tests_apart(self) -> bool:
        """Whether the hidden tests need a process of their own.

        A project's own pytest starts once in a process. And imported files cannot be replaced.
        """
        return bool(self.lock or self.hidden.keys() & self.support.keys())

    @cached_property
    def top_level_names(self) -> tuple[str, ...]:
        """The names by which the sources are imported."""
        roots = ["" if root == "." else f"{root}/" for root in self.settings.pythonpath]
        paths = (p.removeprefix(r) for p in self.reference for r in roots if p.startswith(r))
        return tuple(sorted({path.partition("/")[0].removesuffix(".py") for path in paths}))

    @cached_property
    def readable(self) -> Mapping[str, str]:
        """The support files that are text."""
        texts = {}
        for path, data in self.support.items():
            try:
                texts[path] = data.decode()
            except UnicodeDecodeError:
                continue
        return {path: text for path, text in texts.items() if "\0" not in text}


@dataclass(frozen=True, eq=False, repr=False)
class ReferenceRecord:
    """What running a project's reference showed."""

    checks: Checks
    answers: Mapping[str, Any]  # by probe, in the encoding of `backends.child.answers`
    # CPU seconds for the checks (and for "<import>") that are allowed more than the minimum.
    cpu_limits: Mapping[str, float] = field(default_factory=dict)
    plain: bool = False  # the tests need none of pytest's optional plugins
    # Tests that the reference passes without reaching their last line, as under a decorator that
    # expects an error, or by way of an object that agrees with anything.
    unfinished: frozenset[str] = frozenset()
    # By "path::function", the checks that run it; None where every step runs every check.
    # A function that runs at import is listed as run by every check.
    coverage: Mapping[str, Checks] | None = None
    seconds: float = 0.0  # that the whole suite takes; 0 for a quick one
    time_limit: float = limits.WALL_SECONDS
    left_out: Mapping[str, str] = field(default_factory=dict)  # tests that are no checks, and why

    def without(self, gone: Checks) -> "ReferenceRecord":
        if not gone:
            return self
        coverage = self.coverage and {unit: runs - gone for unit, runs in self.coverage.items()}
        answers = {name: answer for name, answer in self.answers.items() if name not in gone.probes}
        return replace(self, checks=self.checks - gone, answers=answers, coverage=coverage)


@dataclass(frozen=True, slots=True)
class Entry:
    """The public facts of a task, as listings show them."""

    id: str
    split: str = "custom"
    difficulty: str = "unknown"
    category: str = "general"
    max_steps: int = 8
    program: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """A broken program with its checks."""

    entry: Entry
    report: str  # the description, without the project's specification
    reward_mode: str
    project: Project
    record: ReferenceRecord
    bug: Changes  # which turn the reference into the broken program
    baseline: Verdict
    origin: Mapping[str, Any] = field(default_factory=dict)  # never shown to an agent
    withheld: tuple[str, ...] = ()  # the files left out of `project`, as they give the fix away
    waived: frozenset[str] = frozenset()  # the project's hidden checks that are not in `record`

    def __repr__(self) -> str:
        return f"<Task {self.id}>"

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def split(self) -> str:
        return self.entry.split

    @property
    def difficulty(self) -> str:
        return self.entry.difficulty

    @property
    def category(self) -> str:
        return self.entry.category

    @property
    def max_steps(self) -> int:
        return self.entry.max_steps

    @property
    def program(self) -> str:
        return self.entry.program

    @property
    def description(self) -> str:
        return f"{self.report}\n\n{self.project.spec}".strip()

    @property
    def sources(self) -> dict[str, str]:
        """The broken program, by path."""
        texts: dict[str, Any] = {**self.project.reference, **self.bug}
        for path in (path for path, text in self.bug.items() if text is None):
            del texts[path]
        return texts

    @property
    def solution(self) -> Changes:
        """The changes that turn the broken program into the reference."""
        return {path: self.project.reference.get(path) for path in self.bug}

    @property
    def reference(self) -> dict[str, str]:
        """The right program, by path."""
        return dict(self.project.reference)

    @property
    def path(self) -> str | None:
        """The file that an observation shows: None unless this is a one-file task."""
        return ONE_FILE_SOURCE if self.project.one_file else None

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever an agent could see or earn something else."""
        rules = [self.description, self.entry.max_steps, self.reward_mode, *sorted(self.waived)]
        return digest(self.project.fingerprint, dict(self.bug), rules)

    def waiving(self, names: Iterable[str]) -> "Task":
        """The task without these hidden tests and probes."""
        waived = frozenset(names)
        gone = Checks(hidden=waived, probes=waived)
        baseline = replace(self.baseline, failing=self.baseline.failing - gone)
        record = self.record.without(gone)
        return replace(self, record=record, baseline=baseline, waived=self.waived | waived)

    def standing(self, verdict: Verdict) -> Standing:
        return Standing(self.record.checks, self.baseline.failing, verdict.failing)
