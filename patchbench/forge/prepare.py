"""Readies a project for forging: checks its suite, derives probes and cuts hidden tests out."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from patchbench import limits
from patchbench.errors import InputError, UnsoundTaskError
from patchbench.forge import cut
from patchbench.forge.dependencies import plugins_used
from patchbench.forge.probes import derive_probes
from patchbench.forge.tree import matches
from patchbench.grading.build import UNSTABLE, record_reference
from patchbench.grading.grader import Grader
from patchbench.grading.run import Run
from patchbench.tasks.task import Project, Record
from patchbench.verdict import Checks

_STOPPED = re.compile("E   (timeout: the test used up|the run ended during this test)")


@dataclass(frozen=True)
class Prepared:
    project: Project
    record: Record
    left_out: Mapping[str, str]  # tests and test files that are not graded, and why


def prepare(
    grader: Grader, project: Project, skip: Sequence[str], announce: Callable[[str], None]
) -> Prepared:
    """`skip` holds patterns of the names of tests to do without."""
    announce("running the suite")
    project = _without(
        project,
        {n for n in cut.functions_in(project.support) if n.startswith("test") and matches(n, skip)},
    )
    first = grader.run(project, project.reference)
    left_out = _check_suite(project, first)
    project = _without_failures(project, first)

    announce("deriving probes")
    probes, answers = derive_probes(grader, project)

    announce("cutting out hidden tests")
    traced = grader.run(project, project.reference, trace=True)
    passing = traced.passed.visible & first.passed.visible
    hidden = cut.choose_hidden(cut.groups(project.support, passing), traced.coverage)
    project = replace(project, probes=probes)

    announce("recording the reference")
    for candidate in (_hide(project, hidden, passing), project):
        try:
            record, unsteady = record_reference(grader, candidate, lenient=True, coverage=True)
        except UnsoundTaskError as error:
            raise InputError(
                f"The suite cannot be graded, because {error}. Leave out tests that sleep or vary, "
                "with --skip."
            ) from error
        # A cut that loses a test, or breaks one that stays, is not used.
        found = record.checks.visible | record.checks.hidden
        lost = {test for test in passing - found if test not in unsteady}
        if not lost and len(passing - found) <= len(passing) // 20:
            break
    left_out |= {t: _last_line(unsteady.get(t, UNSTABLE)) for t in passing - found}

    # If one case of a test varies, the others may only have been lucky so far.
    varying = {cut.definition_of(test) for test, why in unsteady.items() if why == UNSTABLE}
    tests = {test for test in found if cut.definition_of(test) in varying}
    tests |= cut.numbered_by_chance(project.support, found)
    left_out |= dict.fromkeys(tests, UNSTABLE)
    changed = {name for name in record.checks.probes if record.answers[name] != answers.get(name)}
    # The original files hold the visible tests too, and those are not hidden.
    gone = Checks(frozenset(tests), record.checks.visible | tests, frozenset(changed))
    return Prepared(candidate, _without_checks(record, gone), dict(sorted(left_out.items())))


def _check_suite(project: Project, run: Run) -> dict[str, str]:
    """Refuse a suite that mostly fails or is too slow. Return the rest of its failures."""
    if run.status != "graded":
        culprits = [name for name, text in run.failures.items() if _STOPPED.search(text)]
        cause = run.stopped.replace("the patch", "it").partition("\n")[0] or "a test is too slow"
        skips = "".join(f" --skip {shlex.quote(cut.name_of(test))}" for test in culprits)
        remedy = f" To forge without the tests that were stopped:{skips}" if skips else ""
        raise InputError(f"The suite does not run to its end: {cause}.{remedy}")
    failed = run.found.visible - run.passed.visible
    reasons = {name: _last_line(text) for name, text in run.failures.items()}
    broken = {n: why for n, why in reasons.items() if not re.match("Skip|XFail", why)}
    files = [name for name in broken if name not in run.found.visible]
    if (
        not run.passed.visible
        or len(broken) > len(run.passed.visible)
        or 2 * len(files) >= len(project.settings.tests)
    ):
        raise InputError(_why_it_cannot_run(project, broken or reasons, len(run.passed.visible)))

    seconds: Counter[str] = Counter()
    for test, spent in run.seconds.items():
        if test not in failed:
            seconds[cut.name_of(test)] += spent  # type: ignore[assignment]
    total = rest = sum(seconds.values())
    if total > limits.SUITE_SECONDS:
        slowest = []
        for name, spent in seconds.most_common():
            if name and rest > limits.SUITE_SECONDS / 2:
                slowest.append(f"--skip {shlex.quote(name)}")
                rest -= spent
        advice = " ".join(slowest) if len(slowest) <= 60 else "--skip PATH, for files or folders"
        raise InputError(
            f"The suite takes {total:.0f} s, and the limit is {limits.SUITE_SECONDS:.0f} s: "
            f"a patch must pass all of it in one step. To forge without its slowest tests: {advice}"
        )
    return reasons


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


def _last_line(failure: str) -> str:
    lines = re.findall(r"^E   (.*)", failure, re.MULTILINE) or failure.splitlines()[-1:]
    return "".join(lines[:1]).rstrip(". ")[:200]


def _without_failures(project: Project, run: Run) -> Project:
    """Drop what the reference cannot pass, so that the agent reads no test that is not graded."""
    working = {test.partition("::")[0] for test in run.passed.visible}
    unused = set(project.settings.tests) - working
    imported = b"\n".join(v for path, v in project.support.items() if path not in unused)
    gone = {path for path in unused if path.split("/")[-1][:-3].encode() not in imported}
    project = replace(
        project,
        support={path: data for path, data in project.support.items() if path not in gone},
        settings=replace(project.settings, tests=tuple(sorted(working))),
    )
    passing = set(map(cut.name_of, run.passed.visible))
    groups = cut.groups(project.support, run.found.visible)
    return _without(project, {name for group in groups if not group & passing for name in group})


def _without(project: Project, names: Collection[str]) -> Project:
    return replace(project, support={**project.support, **cut.cut(project.support, names)})


def _hide(project: Project, names: Collection[str], tests: Collection[str]) -> Project:
    visible = cut.cut(project.support, names)
    files = sorted({test.partition("::")[0] for test in tests if cut.name_of(test) in names})
    return replace(
        project,
        support={**project.support, **visible},
        hidden={path: project.support[path] for path in visible},
        settings=replace(project.settings, hidden_tests=tuple(files)),
    )


def _without_checks(record: Record, gone: Checks) -> Record:
    coverage = {place: checks - gone for place, checks in (record.coverage or {}).items()}
    answers = {name: answer for name, answer in record.answers.items() if name not in gone.probes}
    return replace(record, checks=record.checks - gone, answers=answers, coverage=coverage)
