"""The studies that a grader has: made once, and kept in the cache for other graders."""

import logging
import marshal
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

from cachetools import LRUCache

from patchbench import limits
from patchbench.backends.interface import Background, CheckJob, Outcomes, Studied, child_modules
from patchbench.errors import SandboxError
from patchbench.grading.imports import watched_modules
from patchbench.grading.study import Study
from patchbench.tasks.files import write_file
from patchbench.tasks.task import digest
from patchbench.venvs import cache as disk
from patchbench.verdict import Checks

GROUPS = ("visible", "hidden")
# A study costs a few runs of the suite, which one prediction or a quick suite would not repay.
STUDY_AFTER_RUNS = 3
QUICK_SECONDS = 0.1
FEW_TESTS = 30
SWITCH = "PATCHBENCH_SPARE_TESTS"
_REMEMBERED = 512

log = logging.getLogger("patchbench")

_Key = tuple[str, str, frozenset[str]]  # a project, a group and its tests


class Studies:
    def __init__(self, run: Callable[[CheckJob], Outcomes]) -> None:
        self._run = run
        self._lock = threading.Lock()
        self._known: LRUCache[_Key, Study | None] = LRUCache(_REMEMBERED)
        self._wanted: LRUCache[_Key, int] = LRUCache(_REMEMBERED)
        self._background = Background()

    def get(self, job: CheckJob, group: str) -> Study | None:
        key = _key(job, group)
        if not _is_on():
            return None
        with self._lock:
            if key in self._known:
                return self._known[key]
        study = None
        with suppress(OSError, EOFError, ValueError):
            tests, reach = marshal.loads(_file(key).read_bytes())
            study = Study({name: Studied(*test) for name, test in tests.items()}, reach)
        with self._lock:
            return self._known.setdefault(key, study)

    def make(self, job: CheckJob) -> None:
        """Those of the job's record that are missing."""
        for key in self._missing(job):
            assert job.record
            project, group, names = job.project, *key[1:]
            record = replace(job.record, cpu_limits={"": limits.RECORDING_CHECK_SECONDS})
            seconds, checks = limits.PROJECT_RECORDING_SECONDS, Checks(**{group: names})
            work = CheckJob(project, {}, checks, record, seconds, job.on_tick, for_author=True)
            imports = watched_modules(project, {})
            try:
                outcomes = self._run(replace(work, trace=True, study=True, imports=imports))
            except SandboxError as error:
                log.info("a project's tests could not be studied, because %s", error)
                return
            study = Study.of(group, outcomes)
            if study.why_unknown:
                log.info("not every test of a project can be spared, since %s", study.why_unknown)
            with self._lock:
                self._known[key] = study
            if study.tests:  # A failure may have been the host's.
                tests = {name: tuple(test) for name, test in study.tests.items()}
                with suppress(OSError):  # A cache that is full only makes the next grader slower.
                    write_file(_file(key), marshal.dumps((tests, dict(study.reach))))

    def _missing(self, job: CheckJob) -> list[_Key]:
        project, record = job.project, job.record
        assert record
        is_pytest = {"_pytest", "pluggy"} & set(project.top_level_names)
        if record.coverage is None or project.settings.runner or is_pytest or not _is_on():
            return []
        if (
            len(record.checks.visible) + len(record.checks.hidden) < FEW_TESTS
            and not record.seconds
        ):
            return []
        # Hidden tests that share a process with the others do not start as they would alone.
        groups = [g for g in GROUPS[: 1 + project.hidden_tests_apart] if getattr(record.checks, g)]
        return [_key(job, group) for group in groups if self.get(job, group) is None]

    def note_run(self, job: CheckJob, seconds: float) -> None:
        """A run of every check took this long. After a few, study them in the background."""
        missing = self._missing(job) if seconds >= QUICK_SECONDS else []
        with self._lock:
            for key in missing:
                self._wanted[key] = self._wanted.get(key, 0) + 1
            is_due = any(self._wanted[key] >= STUDY_AFTER_RUNS for key in missing)
        if is_due:
            self._background.start_if_idle(self.make, job)

    def close(self) -> None:
        self._background.close()


def _is_on() -> bool:
    return os.environ.get(SWITCH, "").strip() != "0"


def _key(job: CheckJob, group: str) -> _Key:
    assert job.record
    return job.project.fingerprint, group, getattr(job.record.checks, group)


def _file(key: _Key) -> Path:
    return disk.root() / disk.STUDIES / digest(_tools(), *key[:2], sorted(key[2]))


@cache
def _tools() -> str:
    """Stands for all else on which a study depends."""
    own = [Path(__file__).with_name(name).read_bytes() for name in ("imports.py", "study.py")]
    return digest(dict(child_modules()), own, sys.version, version("pytest"))
