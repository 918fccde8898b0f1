"""Finds the sources, tests and data of a project folder. It only reads, and runs nothing.

A task holds what the tests need and no more, since the agent may read all of it: builds,
documentation, version history and private dotfiles are left behind.
"""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from posixpath import basename
from typing import Any

from patchbench.errors import InputError
from patchbench.forge.discovery import dependencies, metadata
from patchbench.forge.discovery.imports import ImportFollower
from patchbench.forge.discovery.tree import (
    TEST_FOLDERS,
    copies_of,
    decode,
    folder_of,
    is_under,
    join,
    list_files,
    matches,
    read_files,
)
from patchbench.syntax import parse
from patchbench.tasks.task import Project, SuiteSettings

_KEPT_OPTIONS = {"python_files", "python_classes", "python_functions", "markers", "usefixtures"}
_KEPT_OPTIONS |= {"filterwarnings", "xfail_strict", "strict_xfail", "asyncio_mode", "trio_mode"}


def find_project(root: Path, identity: metadata.Identity, skip: Sequence[str] = ()) -> Project:
    """The project in `root`, with every test visible. `skip` holds patterns of test paths."""
    options = metadata.pytest_options(root)
    paths = list_files(root)
    if _is_imported_whole(root, paths):
        root, paths = root.parent, [f"{root.name}/{path}" for path in paths]
    suite = _find_tests(paths, options)
    _check_skips(root, suite, skip)
    tests = [path for path in suite if not matches(path, skip)]
    if not tests:
        patterns = " or ".join(_test_patterns(options))
        raise InputError(f"{root} has no tests to forge with: pytest looks for {patterns}.")

    folders = {str(parent) for test in tests for parent in PurePosixPath(test).parents}
    conftests = [p for p in paths if basename(p) == "conftest.py" and folder_of(p) in folders]
    stated = [os.path.normpath(path) for path in options.get("pythonpath", ())]
    finder = ImportFollower(
        root, paths, [*(p for p in stated if not p.startswith(("..", "/"))), "."]
    )
    finder.follow([*tests, *conftests], identity.name)

    others = {p for p in paths if _is_named_like_a_test(p, options)} - {*tests}
    imported_tests = {path for path in others if PurePosixPath(path).stem in finder.mentioned}
    chosen = finder.chosen | _data_files(paths, tests, finder.strings)
    files = read_files(root, sorted(chosen - (others - imported_tests)))
    reference = {
        path: text
        for path, data in files.items()
        if _is_source(path, tests, others, finder) and (text := decode(data)) is not None
    }
    # One that is for another Python stays as data. If none compiles, the first run will say why.
    reference = {path: text for path, text in reference.items() if parse(text)} or reference
    if not reference:
        raise InputError(
            f"The tests in {root} import no Python source of the project. Give the folder that "
            "holds both the code and its tests."
        )
    copies = copies_of(
        reference, {path: files[path] for path in files.keys() - {*tests, *conftests}}
    )
    support = {path: data for path, data in files.items() if path not in reference.keys() | copies}

    roots = [r for r in finder.roots if any(is_under(path, r) for path in reference)]
    # Test helpers that only pytest's `pythonpath` option makes importable.
    roots += [r for r in stated if r in finder.own.values() and r not in roots]
    test_text = "\n".join(
        data.decode(errors="replace") for p, data in support.items() if p.endswith(".py")
    )
    if re.search(r"importlib[._]metadata|import metadata", test_text + "".join(reference.values())):
        support |= _own_metadata(identity, roots[0])
    own = finder.own.keys()
    if clash := sorted(own & dependencies.PYTEST_ITSELF):
        raise InputError(f"{clash[0]} cannot be forged: pytest itself has it loaded as it grades.")
    plugin_packages, plugins = dependencies.find_plugins(f"{test_text}\n{options}")
    settings = SuiteSettings(
        tests=tuple(tests),
        pythonpath=tuple(roots),
        packages=tuple(sorted(dependencies.find_packages(finder.imports, own) | plugin_packages)),
        plugins=tuple(sorted(plugins)),
        pytest=_kept_options(options),
    )
    return Project(reference, support, settings=settings)


def _is_imported_whole(root: Path, paths: Sequence[str]) -> bool:
    """Whether the folder is itself the package, and not a project with a stray `__init__.py`."""
    if "__init__.py" not in paths or not root.name.isidentifier():
        return False
    if any(path == f"{root.name}.py" or is_under(path, root.name) for path in paths):
        return False
    own_import = re.compile(rf"^(from \.|(from|import) {root.name}\b)".encode(), re.MULTILINE)
    near = (
        path for path in paths if path.endswith(".py") and folder_of(path) in {".", *TEST_FOLDERS}
    )
    return any(own_import.search((root / path).read_bytes()) for path in near)


def _check_skips(root: Path, suite: Sequence[str], skip: Sequence[str]) -> None:
    texts = ((root / path).read_text("utf-8", "replace") for path in suite if skip)
    known = [*suite, *(name for text in texts for name in re.findall(r"def (test\w*)", text))]
    for pattern in skip:
        if not any(matches(name, [pattern]) for name in known):
            raise InputError(
                f"--skip {pattern} matches no test. Give a path from the project's top folder, or "
                "the bare name of a test function."
            )


def _test_patterns(options: Mapping[str, Any]) -> list[str]:
    return list(options.get("python_files") or ["test_*.py", "*_test.py"])


def _is_named_like_a_test(path: str, options: Mapping[str, Any]) -> bool:
    patterns = _test_patterns(options)
    names = (
        fnmatch(f"/{path}", f"*/{p}") if "/" in p else fnmatch(basename(path), p) for p in patterns
    )
    return (
        path.endswith(".py") and basename(path) not in ("__init__.py", "conftest.py") and any(names)
    )


def _find_tests(paths: Sequence[str], options: Mapping[str, Any]) -> list[str]:
    words = " ".join(options.get("addopts", ()))
    ignored = re.findall(r"--ignore(?:-glob)?[= ](\S+)", words)
    unvisited = options.get("norecursedirs", ())
    tests = [
        path
        for path in paths
        if _is_named_like_a_test(path, options)
        and not matches(path, ignored)
        and not matches(folder_of(path), unvisited)
        and not any(matches(part, unvisited) for part in path.split("/")[:-1])
    ]
    testpaths = options.get("testpaths", ())
    named = [path for path in paths if path in testpaths and path.endswith(".py")]
    stated = sorted({*named, *(path for path in tests if matches(path, testpaths))})
    # Suites from before pytest's naming rules are run as `pytest tests.py`.
    return stated or tests or [path for path in paths if basename(path) in ("test.py", "tests.py")]


def _is_source(
    path: str, tests: Collection[str], others: Collection[str], finder: ImportFollower
) -> bool:
    helper = TEST_FOLDERS & set(path.split("/")[:-1]) or path.startswith("testing/")
    test = path in tests or path in others or basename(path) == "conftest.py"
    return path.endswith(".py") and path in finder.chosen and not test and not helper


def _data_files(paths: Sequence[str], tests: Sequence[str], strings: Collection[str]) -> set[str]:
    """What lies among the tests, what the code names, the README and the licence."""
    beside = {folder_of(test) for test in tests} - {"."}
    named = {part for text in strings if len(text) < 200 for part in re.split(r"[/\\]", text)}
    named -= {"setup.py", "conftest.py", "doc", "docs", "src", "lib"}
    return {
        path
        for path in paths
        if any(is_under(path, folder) for folder in beside)
        or path.split("/")[0] in TEST_FOLDERS | named
        or (basename(path) in named and "." in basename(path) and not path.endswith(".py"))
        or re.fullmatch(r"readme(\.\w+)?|licenses/.*", path, re.IGNORECASE)
        or ("/" not in path and metadata.LICENCE_FILE.fullmatch(path))
    }


def _own_metadata(identity: metadata.Identity, root: str) -> dict[str, bytes]:
    """Lets `importlib.metadata.version` answer for a project that is not installed."""
    name, version = re.sub(r"\W+", "_", identity.name), identity.version or "0"
    text = f"Metadata-Version: 2.1\nName: {identity.name}\nVersion: {version}\n"
    return {join(root, f"{name}.dist-info/METADATA"): text.encode()}


def _kept_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """`addopts` never survives, so neither do coverage, doctests or parallel runs."""
    kept = {name: value for name, value in sorted(options.items()) if name in _KEPT_OPTIONS}
    for name in kept.keys() & {"xfail_strict", "strict_xfail", "trio_mode"}:
        kept[name] = str(kept[name]).lower() in ("true", "1", "yes", "on")
    return kept
