"""Judges a project's first run, and says what to do about a suite that cannot be used."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping

from patchbench import limits
from patchbench.backends.child.channel import IMPORT
from patchbench.backends.runner import Run
from patchbench.errors import InputError
from patchbench.forge.checks.hidden_tests import name_of
from patchbench.forge.discovery.dependencies import plugins_used
from patchbench.tasks.task import Project

_STOPPED = re.compile("E   (timeout: the test used up|the run ended during this test)")
_MOST_SKIPS = 80


def check_suite(project: Project, run: Run) -> dict[str, str]:
    """Refuse a suite that is too slow or mostly fails. Return the rest of its failures."""
    stopped = [name_of(test) for test, text in run.failures.items() if _STOPPED.search(text)]
    _check_speed(run, stopped)
    if run.status != "graded":
        cause = run.stopped.replace("the patch", "it").partition("\n")[0] or "a test is too slow"
        remedy = f" To forge without what was stopped: {_skips(stopped)}" if stopped else ""
        raise InputError(f"The suite does not run to its end: {cause}.{remedy}")

    reasons = {name: cause_of(text) for name, text in run.failures.items()}
    broken = {name: why for name, why in reasons.items() if not re.match("Skip|XFail", why)}
    files = broken.keys() - run.found.visible
    passing = len(run.passed.visible)
    if not passing or len(broken) > passing or 2 * len(files) >= len(project.settings.tests):
        raise InputError(_why_it_cannot_run(project, broken or reasons, passing))
    return reasons


def _check_speed(run: Run, stopped: list[str]) -> None:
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


def _why_it_cannot_run(project: Project, reasons: Mapping[str, str], passing: int) -> str:
    if not reasons:
        return f"pytest found no test in {', '.join(project.settings.tests[:5])}. Add some."
    [(why, _)] = Counter(reasons.values()).most_common(1)
    where = min(name for name, reason in reasons.items() if reason == why)
    return f"The suite does not run ({passing} tests pass). {where}: {why}. {advice(project, why)}"


def advice(project: Project, why: str) -> str:
    """What to do about a test that fails on the untouched project."""
    if missing := re.search(r"No module named '([\w.]+)'", why):
        top = missing[1].partition(".")[0]
        if "." in missing[1] and any(top in path.split("/") for path in project.reference):
            return "If the project's build generates that file, build it in place first."
        return f"Install the package that provides {top} beside PatchBench, and forge again."
    if re.search(r"fixture '\w+' not found|async def functions", why):
        tests = b"\n".join(project.support[path] for path in project.settings.tests)
        plugins = " or ".join(plugins_used(tests.decode(errors="replace"))) or "the pytest plugin"
        return f"Install {plugins} beside PatchBench, and forge again."
    if "PermissionError" in why:
        return "Tests run with no network, no subprocesses and no files outside the project."
    return "Make it pass under plain pytest, or leave tests out with --skip."


def cause_of(failure: str) -> str:
    lines = re.findall(r"^E   (.*)", failure, re.MULTILINE) or failure.splitlines()[-1:]
    return "".join(lines[:1]).rstrip(". ")[:200]
