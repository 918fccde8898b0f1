"""Judges a project's first run, and says what to do about the tests that cannot be used."""

import shlex
import sys
from collections import Counter
from collections.abc import Mapping

from patchbench.confinement import jail
from patchbench.errors import InputError
from patchbench.failure import Failure
from patchbench.forge.checks.hidden_tests import name_of
from patchbench.forge.checks.survey import Survey, missing_module
from patchbench.forge.discovery.dependencies import installed_providers, plugins_used
from patchbench.tasks.task import Project


def refusal(found: Survey) -> InputError | None:
    """Why a suite that stops early or mostly fails cannot be forged."""
    project, run = found.project, found.run
    if run.status != "graded":
        stopped = [name_of(test) for test, why in run.failures.items() if why.kind == "stopped"]
        cause = run.stopped.replace("the patch", "it").partition("\n")[0] or "a test is too slow"
        skips = " ".join(f"--skip {shlex.quote(name)}" for name in dict.fromkeys(stopped))
        remedy = f" To forge without what was stopped: {skips}" if stopped else ""
        if run.status == "invalid_python":
            remedy = " If it is written for another Python, name that one with --python."
        return InputError(f"The suite does not run to its end: {cause}.{remedy}")
    files, passing = found.broken.keys() - run.found.visible, len(found.passed)
    if not passing or len(found.broken) > passing or 2 * len(files) > len(project.settings.tests):
        return InputError(_why_it_cannot_run(project, found.broken or run.failures, passing))
    return None


def reasons(found: Survey) -> dict[str, str]:
    """Why each test or file is left out, with advice where a package would bring it in."""
    advice = {}
    for failure in found.run.failures.values():
        if (missing := failure.missing or missing_module(failure)) and missing not in advice:
            advice[missing] = f". {_advice(found.project, failure)}".removesuffix(".")
    return {
        name: _cause(why) + advice.get(why.missing or missing_module(why), "")
        for name, why in found.run.failures.items()
    } | dict.fromkeys(found.doctests, "it runs doctests, which a patch could edit")


def _why_it_cannot_run(project: Project, failures: Mapping[str, Failure], passing: int) -> str:
    if not failures:
        return f"pytest found no test in {', '.join(project.settings.tests[:5])}. Add some."
    [(why, _)] = Counter(map(_cause, failures.values())).most_common(1)
    where = min(name for name, failure in failures.items() if _cause(failure) == why)
    advice = _advice(project, failures[where])
    return f"The suite does not run ({passing} tests pass). {where}: {why}. {advice}"


def _cause(failure: Failure) -> str:
    return failure.headline.rstrip(". ")[:200]


def _advice(project: Project, failure: Failure) -> str:
    """What to do about a test that fails on the untouched project."""
    if module := missing_module(failure):
        return _for_module(project, module)
    tests = b"\n".join(project.support[path] for path in project.settings.tests)
    locked = {pin.partition("==")[0] for pin in (project.lock.packages if project.lock else ())}
    plugins = [name for name in plugins_used(tests.decode(errors="replace")) if name not in locked]
    if failure.kind == "missing_fixture" or (failure.error == "Failed" and plugins):
        options = " ".join(f"--with {name}" for name in plugins) or "--with PLUGIN"
        return f"Add the pytest plugin that provides it, with {options}."
    if failure.error == "UsageError":
        return "If a pytest plugin adds that option, name the plugin with --with."
    if failure.error in ("SyntaxError", "ImportError"):
        return "Try another Python with --python, or other versions with --with 'NAME==VERSION'."
    if failure.error == "PermissionError" and not (project.lock and jail.support().namespaces):
        kind = "sockets, which need user namespaces" if project.lock else "sockets or processes"
        return f"Here tests can use no {kind}, and no files outside the project."
    return (
        "Tests run with no network and no files outside the project. Make it pass that way under "
        "plain pytest, or leave tests out with --skip."
    )


def _for_module(project: Project, module: str) -> str:
    top, dot, _ = module.partition(".")
    if dot and top in project.top_level_names:
        return "If the project's build generates that file, build it in place first."
    if top in sys.stdlib_module_names:
        return f"This Python has no {module}. Name one that has, with --python."
    if dot:
        return f"Name a version of the package that has {module}, with --with 'NAME==VERSION'."
    [provider, *_] = [*installed_providers(top), "PACKAGE"]
    return f"Name the package that provides {top}, with --with {provider}."
