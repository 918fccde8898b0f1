"""Judges a project's first run, and says what to do about a suite that cannot be used."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping

from patchbench import limits
from patchbench.backends.interface import IMPORT, Outcomes
from patchbench.errors import InputError
from patchbench.failure import Failure
from patchbench.forge.checks.hidden_tests import name_of
from patchbench.forge.discovery.dependencies import plugins_used
from patchbench.tasks.task import Project

_MOST_SKIPS = 80


def check_suite(project: Project, run: Outcomes) -> dict[str, str]:
    """Refuse a suite that is too slow or mostly fails. Return the rest of its failures."""
    stopped = [name_of(test) for test, why in run.failures.items() if why.kind == "stopped"]
    _check_speed(run, stopped)
    if run.status != "graded":
        cause = run.stopped.replace("the patch", "it").partition("\n")[0] or "a test is too slow"
        remedy = f" To forge without what was stopped: {_skips(stopped)}" if stopped else ""
        raise InputError(f"The suite does not run to its end: {cause}.{remedy}")

    broken = {name: why for name, why in run.failures.items() if why.kind != "skipped"}
    files = broken.keys() - run.found.visible
    passing = len(run.passed.visible)
    if not passing or len(broken) > passing or 2 * len(files) >= len(project.settings.tests):
        raise InputError(_why_it_cannot_run(project, broken or run.failures, passing))
    return {name: _reason(project, failure) for name, failure in run.failures.items()}


def _check_speed(run: Outcomes, stopped: list[str]) -> None:
    seconds: dict[str, float] = defaultdict(float)
    for test in run.passed.visible:
        seconds[name_of(test)] += run.seconds[test]
    total = rest = sum(seconds.values()) + run.seconds.get(IMPORT, 0.0)
    if total <= limits.SUITE_SECONDS:
        return
    slowest = list(stopped)
    # Well under the limit, so that the next attempt does not just miss it.
    for name in sorted(seconds, key=lambda name: -seconds[name]):
        if rest > limits.SUITE_SECONDS / 2:
            slowest.append(name)
            rest -= seconds[name]
    skips = _skips(slowest) if len(slowest) <= _MOST_SKIPS else "--skip PATH, for files or folders"
    raise InputError(
        f"The suite takes {total:.0f} s{' or more' if stopped else ''}, and the limit is "
        f"{limits.SUITE_SECONDS:.0f} s, since a patch must pass all of it in one step. "
        f"To forge without its slowest tests: {skips}"
    )


def _skips(names: list[str]) -> str:
    return " ".join(f"--skip {shlex.quote(name)}" for name in dict.fromkeys(names))


def _why_it_cannot_run(project: Project, failures: Mapping[str, Failure], passing: int) -> str:
    if not failures:
        return f"pytest found no test in {', '.join(project.settings.tests[:5])}. Add some."
    [(why, _)] = Counter(map(_cause, failures.values())).most_common(1)
    where = min(name for name, failure in failures.items() if _cause(failure) == why)
    advice = _advice(project, failures[where])
    return f"The suite does not run ({passing} tests pass). {where}: {why}. {advice}"


def _cause(failure: Failure) -> str:
    return failure.headline.rstrip(". ")[:200]


def _reason(project: Project, failure: Failure) -> str:
    """Why a test is left out, with advice where installing something would bring it in."""
    advice = f". {_advice(project, failure)}".removesuffix(".") if failure.missing else ""
    return _cause(failure) + advice


def _advice(project: Project, failure: Failure) -> str:
    """What to do about a test that fails on the untouched project."""
    if failure.kind == "missing_module":
        top, dot, _ = failure.missing.partition(".")
        if dot and any(top in path.split("/") for path in project.reference):
            return "If the project's build generates that file, build it in place first."
        return f"Install the package that provides {top} beside PatchBench, and forge again."
    tests = b"\n".join(project.support[path] for path in project.settings.tests)
    plugins = " or ".join(plugins_used(tests.decode(errors="replace")))
    if failure.kind == "missing_fixture" or (failure.error == "Failed" and plugins):
        return f"Install {plugins or 'the pytest plugin'} beside PatchBench, and forge again."
    if failure.error == "PermissionError":
        return "Tests run with no network, no subprocesses and no files outside the project."
    return "Make it pass under plain pytest, or leave tests out with --skip."
