"""Building a task: running its reference and its bug, and refusing what cannot be trusted."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from patchbench import limits
from patchbench.backends.interface import IMPORT, Outcomes
from patchbench.errors import SandboxError, UnsoundTaskError
from patchbench.grading.feedback import short_name
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Changes, Entry, Project, ReferenceRecord, Task
from patchbench.text import printable
from patchbench.verdict import Checks, Verdict

# A check that flips a coin gets through twelve runs once in two thousand builds. A slow suite is
# run twice at least, and again only while that stays quick.
MAX_RUNS, MIN_RUNS = 12, 2
REPEAT_SECONDS = 2.0
ONCE_SECONDS = 10.0  # A suite this slow is repeated only once.
UNSTABLE = "its results differ between runs"


def _names(checks: Checks) -> list[str]:
    return sorted(checks.visible | checks.hidden | checks.probes)


def _cause(run: Outcomes, name: str) -> str:
    failure = run.failures.get(name)
    return printable(failure.headline if failure else run.stopped or "it did not run")


def _enough(runs: int, started: float, wanted: int | None) -> bool:
    if wanted is not None:
        return runs >= wanted
    return runs >= MAX_RUNS or (runs >= MIN_RUNS and time.monotonic() - started > REPEAT_SECONDS)


def record_reference(
    grader: Grader,
    project: Project,
    *,
    lenient: bool = False,
    coverage: bool = False,
    survey: Outcomes | None = None,
    runs: int | None = None,
) -> tuple[ReferenceRecord, dict[str, str]]:
    """Find the project's checks and the reference's answers; return them and what was left out.

    A check that the reference fails, or whose results differ, is an UnsoundTaskError unless
    `lenient`, which leaves it out instead. A skipped or xfailed test is always left out.
    `survey` is a run of all that can be found, if the caller has made one already. After it, the
    reference must pass `runs` times in a row, or as often as is quick.
    """
    survey = survey or grader.run(project, project.reference, trace=coverage)
    if survey.status == "invalid_python":
        raise UnsoundTaskError(f"the reference does not compile: {_one_line(survey.stopped)}")
    files = [name for name in survey.failures if name not in _names(survey.found)]
    left_out = {name: _cause(survey, name) for name in files + _names(survey.found - survey.passed)}
    skipped = {name for name, failure in survey.failures.items() if failure.kind == "skipped"}
    for name in () if lenient else (name for name in left_out if name not in skipped):
        raise UnsoundTaskError(f"the reference fails {short_name(name)}: {left_out[name]}")
    if survey.stopped:
        raise UnsoundTaskError(f"the reference fails: {survey.stopped}")
    plain = survey.plain and not project.settings.pytest and not project.settings.plugins
    record = ReferenceRecord(
        survey.passed, survey.answers, plain=plain, unfinished=frozenset(survey.unfinished)
    )
    record = _repeat(grader, project, record, survey, left_out if lenient else None, runs)
    if not record.checks:
        cause = "".join(f"; {name}: {why}" for name, why in list(left_out.items())[:1])
        raise UnsoundTaskError(f"no test or probe was found that the reference passes{cause}")
    answers = {name: record.answers[name] for name in sorted(record.checks.probes)}
    record = replace(record, answers=answers, left_out=dict(left_out))
    if coverage:
        dropped = survey.found - record.checks
        covered = {unit: checks - dropped for unit, checks in survey.coverage.items()}
        record = replace(record, coverage=covered | dict.fromkeys(survey.imported, record.checks))
    return record, left_out


def _repeat(
    grader: Grader,
    project: Project,
    record: ReferenceRecord,
    survey: Outcomes,
    left_out: dict[str, str] | None,
    wanted: int | None,
) -> ReferenceRecord:
    """Run the reference as patches are run, until it has passed often enough in a row."""
    seconds, wall = dict(survey.seconds), survey.wall_seconds
    runs, started = 0, time.monotonic()
    while record.checks and not (_enough(runs, started, wanted) or (runs and wall > ONCE_SECONDS)):
        record = _with_limits(project, record, seconds, wall)
        run = grader.run(
            project, project.reference, record.checks, record=record, other_addresses=runs == 1
        )
        if run.stopped:
            raise UnsoundTaskError(f"the reference fails, or {UNSTABLE}: {run.stopped}")
        seconds = {name: min(time, run.seconds.get(name, time)) for name, time in seconds.items()}
        failed = record.checks - run.passed
        if not failed:
            wall = min(wall, run.wall_seconds)
            runs += 1
            continue
        runs, started = 0, time.monotonic()
        if record.plain and not failed.probes and _general_way_passes(grader, project, record):
            record = replace(record, plain=False)
        elif left_out is None:
            name = _names(failed)[0]
            raise UnsoundTaskError(f"{UNSTABLE}: {short_name(name)}: {_cause(run, name)}")
        else:
            left_out |= dict.fromkeys(_names(failed), UNSTABLE)
            record = replace(record, checks=record.checks - failed)
    return _with_limits(project, record, seconds, wall)


def _general_way_passes(grader: Grader, project: Project, record: ReferenceRecord) -> bool:
    run = grader.run(project, project.reference, record.checks, record=replace(record, plain=False))
    return run.passed == record.checks


def _with_limits(
    project: Project, record: ReferenceRecord, seconds: Mapping[str, float], wall: float
) -> ReferenceRecord:
    """The limits are whole seconds, so that building again seldom changes them."""
    allowed = {name: limits.CPU_FACTOR * time for name, time in seconds.items()}
    least = limits.MIN_CPU_SECONDS
    if project.lock:
        # In a selection, any test may be the first to need a slow import or a shared fixture.
        slowest = max((time for name, time in seconds.items() if name != IMPORT), default=0.0)
        least = max(least, 2 * slowest + 1)
    cpu = {name: float(math.ceil(time)) for name, time in allowed.items() if time > least}
    return replace(
        record,
        cpu_limits=cpu | ({"": float(math.ceil(least))} if project.lock else {}),
        seconds=float(round(wall)) if wall >= limits.LONG_SUITE_SECONDS else 0.0,
        time_limit=max(limits.WALL_SECONDS, float(math.ceil(limits.WALL_FACTOR * wall))),
    )


def _one_line(text: str) -> str:
    return printable(text).partition("\n")[0]


def _grade(grader: Grader, task: Task, sources: Mapping[str, str]) -> Verdict:
    verdict = grader.grade(task, sources)
    if verdict.status == "grader_error":
        raise SandboxError(verdict.output)
    if verdict.status == "invalid_python":  # A syntax error is a bug like another.
        return Verdict("graded", task.record.checks, verdict.output)
    return verdict


def build_task(
    grader: Grader,
    entry: Entry,
    report: str,
    project: Project,
    record: ReferenceRecord,
    bug: Changes,
    *,
    reward_mode: str = "progress",
    origin: Mapping[str, Any] | None = None,
    waived: Iterable[str] = (),
    runs: int | None = None,
) -> Task:
    """Grade the bug for the baseline: `runs` times, or as often as is quick."""
    task = Task(entry, report, reward_mode, project, record, bug, Verdict("graded"), origin or {})
    task = task.waiving(waived)
    started, done = time.monotonic(), 1
    task = replace(task, baseline=_grade(grader, task, task.sources))
    if not task.baseline.failing:
        raise UnsoundTaskError("no check catches the bug: the buggy code passes them all")
    while not _enough(done, started, runs):
        _check_baseline(grader, task, UNSTABLE)
        done += 1
    return task


def _check_baseline(grader: Grader, task: Task, complaint: str) -> None:
    before, now = task.baseline.failing, _grade(grader, task, task.sources).failing
    if before != now:
        name = short_name(_names((before - now) | (now - before))[0])
        raise UnsoundTaskError(f"{complaint}: {name} on the buggy code")


def verify_reference(grader: Grader, task: Task) -> None:
    """Raise UnsoundTaskError unless the reference passes every check here."""
    checks = task.record.checks
    run = grader.run(task.project, task.reference, checks, record=task.record)
    for name in _names(checks - run.passed):
        raise UnsoundTaskError(f"the reference fails {short_name(name)}: {_cause(run, name)}")


def verify_baseline(grader: Grader, task: Task) -> None:
    """Raise UnsoundTaskError unless the bug fails just the checks that it failed at build."""
    _check_baseline(grader, task, "the result is not the one recorded at build")
