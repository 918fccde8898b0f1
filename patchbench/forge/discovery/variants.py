"""A layout as a project to run: on the fork server, or in its own Python with its own pytest."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from patchbench import syntax
from patchbench.forge import newer_syntax
from patchbench.forge.discovery import dependencies, warning_filters
from patchbench.forge.discovery.layout import Layout
from patchbench.forge.discovery.tree import join
from patchbench.forge.newer_syntax import OUR_VERSION
from patchbench.tasks.task import Project, SuiteSettings
from patchbench.venvs.lock import Lock

_FAIR_NOTICE = (
    "Hidden checks hold the project to its documented and existing behaviour, on other inputs than "
    "the visible tests use. Only what is broken may behave differently afterwards."
)
_KEPT_OPTIONS = {"python_files", "python_classes", "python_functions", "markers", "usefixtures"}
_KEPT_OPTIONS |= {"filterwarnings", "xfail_strict", "strict_xfail", "asyncio_mode", "trio_mode"}


def for_fork_server(layout: Layout, packages: Collection[str] | None = ()) -> Project:
    """It may import these `packages`; with None, all that it uses of those beside PatchBench."""
    reference, support = _split(layout, OUR_VERSION)
    test_text = "\n".join(
        data.decode(errors="replace") for path, data in support.items() if path.endswith(".py")
    )
    if re.search(r"importlib[._]metadata|import metadata", test_text + "".join(reference.values())):
        support |= _own_metadata(layout)
    plugins: Collection[str] = ()
    if packages is None:
        packages, plugins = dependencies.find_plugins(f"{test_text}\n{layout.options}")
        packages |= dependencies.find_packages(layout.imports, layout.own)
    importable = layout.own | dependencies.provided_by(packages)
    options = {**layout.options, **warning_filters.overrides(layout.options, importable)}
    settings = SuiteSettings(
        tests=layout.tests,
        pythonpath=layout.roots,
        packages=tuple(sorted(packages)),
        plugins=tuple(sorted(plugins)),
        pytest=_kept_options(options),
    )
    return Project(reference, support, settings=settings, spec=_FAIR_NOTICE)


def with_lock(layout: Layout, lock: Lock, installed: Collection[str]) -> Project:
    """`installed` holds the top-level names that the lock's packages provide."""
    reference, support = _split(layout, (3, int(lock.python.partition(".")[2])))
    options = {} if layout.settings_files else _kept_options(layout.options)
    options |= warning_filters.overrides(layout.options, {*installed, *layout.own})
    tests = tuple(sorted({*layout.tests, *layout.doctest_files}))
    settings = SuiteSettings(tests=tests, pythonpath=layout.roots, pytest=options)
    support |= {**layout.settings_files, **layout.doctest_files}
    project = Project(reference, support, settings=settings, spec=_FAIR_NOTICE, lock=lock)
    return replace(project, executable=layout.executable & {*reference, *support})


def with_generated(layout: Layout, files: Mapping[str, bytes]) -> Layout:
    return replace(layout, support={**layout.support, **files})


def _split(layout: Layout, python: tuple[int, int]) -> tuple[dict[str, str], dict[str, bytes]]:
    """A source that is for another Python stays as data. If all are, the first run says why."""
    fit = {path: text for path, text in layout.sources.items() if _compiles(text, python)}
    reference = fit or dict(layout.sources)
    rest = {path: text.encode() for path, text in layout.sources.items() if path not in reference}
    return reference, {**layout.support, **rest}


def _compiles(text: str, python: tuple[int, int]) -> bool:
    if python > OUR_VERSION:
        return newer_syntax.parse(text) is not None
    tree = syntax.parse(text)
    matching = python < (3, 10) and tree and any(isinstance(n, ast.Match) for n in ast.walk(tree))
    return tree is not None and not matching


def _own_metadata(layout: Layout) -> dict[str, bytes]:
    """Lets `importlib.metadata.version` answer for a project that is not installed."""
    identity = layout.identity
    name, version = re.sub(r"\W+", "_", identity.name), identity.version or "0"
    text = f"Metadata-Version: 2.1\nName: {identity.name}\nVersion: {version}\n"
    return {join(layout.roots[0], f"{name}.dist-info/METADATA"): text.encode()}


def _kept_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """`addopts` never survives, so neither do coverage, doctests or parallel runs."""
    kept = {name: value for name, value in sorted(options.items()) if name in _KEPT_OPTIONS}
    for name in kept.keys() & {"xfail_strict", "strict_xfail", "trio_mode"}:
        kept[name] = str(kept[name]).lower() in ("true", "1", "yes", "on")
    return kept
