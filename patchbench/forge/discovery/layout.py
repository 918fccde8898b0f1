"""Finds the sources, tests and data of a project folder. It only reads, and runs nothing.

A task holds what the tests need and no more, since the agent may read all of it: builds,
documentation, version history and private dotfiles are left behind.
"""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from posixpath import basename
from typing import Any

from patchbench.errors import InputError
from patchbench.forge.discovery import metadata
from patchbench.forge.discovery.imports import ImportFollower
from patchbench.forge.discovery.suite_files import (
    find_doctest_files,
    find_tests,
    is_named_like_a_test,
    name_patterns,
)
from patchbench.forge.discovery.tree import (
    TEST_FOLDERS,
    decode,
    folder_of,
    in_utf8,
    is_under,
    list_files,
    matches,
    read_files,
)
from patchbench.tasks.leaks import copies_of

# Tests may import these, but they are not the code under repair.
_SHOWCASES = {"example", "examples", "doc", "docs"}


class NoTestsError(InputError):
    """pytest would find no test file in the folder."""


@dataclass(frozen=True)
class Layout:
    """A project's files, by what they are for. Every test is still visible."""

    identity: metadata.Identity
    options: Mapping[str, Any]  # pytest's
    sources: Mapping[str, str]
    support: Mapping[str, bytes]
    tests: tuple[str, ...]
    roots: tuple[str, ...]
    own: frozenset[str]  # the top-level names that the project's files provide
    imports: frozenset[str]  # the other top-level names that they import
    test_imports: frozenset[str]  # those that the tests themselves import
    # These two are for the project's own pytest alone.
    settings_files: Mapping[str, bytes]
    doctest_files: Mapping[str, bytes]
    executable: frozenset[str]  # the scripts, told by their first line since archives lose modes


def find_layout(root: Path, skip: Sequence[str] = ()) -> Layout:
    """`skip` holds patterns of the paths of tests to do without."""
    identity, options = metadata.identify(root), metadata.pytest_options(root)
    targets = [target for _, _, target in metadata.entry_points(root)]
    targets += re.findall(r"(?<!\S)-p ?(?!no:)(\w+)", " ".join(options.get("addopts", ())))
    modules = [re.sub(r"[-. ]", "_", identity.name.lower())]
    modules += [re.split(r"\W", target)[0] for target in targets]
    settings = [name for name in metadata.SETTINGS_FILES if metadata.is_own_file(root / name)]
    paths = list_files(root)
    if _is_imported_whole(root, paths):
        root, paths = root.parent, [f"{root.name}/{path}" for path in paths]
        settings = []
    suite, doctests = find_tests(paths, options), find_doctest_files(paths, options)
    _check_skips(root, [*suite, *doctests], skip)
    tests = [path for path in suite if not matches(path, skip)]
    if not tests:
        patterns = " or ".join(name_patterns(options))
        raise NoTestsError(f"{root} has no tests to forge with: pytest looks for {patterns}.")

    folders = {str(parent) for test in tests for parent in PurePosixPath(test).parents}
    conftests = [p for p in paths if basename(p) == "conftest.py" and folder_of(p) in folders]
    stated = [os.path.normpath(path) for path in options.get("pythonpath", ())]
    finder = ImportFollower(
        root, paths, [*(p for p in stated if not p.startswith(("..", "/"))), "."]
    )
    finder.follow([*tests, *conftests], filter(None, modules))
    others = {p for p in paths if is_named_like_a_test(p, options)} - {*tests}
    if not any(_is_source(path, tests, others, finder) for path in finder.chosen):
        # The tests may reach the code only by starting it, as with `python -m tool`.
        words = {word for text in finder.strings for word in re.findall(r"\w+", text[:500])}
        finder.follow(
            [], sorted(words & {re.split(r"\W", p.removeprefix("src/"))[0] for p in paths})
        )

    imported_tests = {path for path in others if PurePosixPath(path).stem in finder.mentioned}
    chosen = finder.chosen | _data_files(paths, tests, finder.strings)
    files = read_files(root, sorted(chosen - (others - imported_tests)))
    code = {p: in_utf8(data) for p, data in files.items() if _is_source(p, tests, others, finder)}
    reference = {path: text for path, data in code.items() if (text := decode(data)) is not None}
    reference = {
        p: text for p, text in reference.items() if p.partition("/")[0] not in _SHOWCASES
    } or reference
    if not reference:
        raise InputError(
            f"The tests in {root} import no Python source of the project. Give the folder that "
            "holds both the code and its tests."
        )
    # Bugs go only into functions, so a module that defines none gives no answer away.
    telling = {p for p, data in files.items() if not p.endswith(".py") or b"def " in data}
    copies = copies_of(reference, {path: files[path] for path in telling - {*tests, *conftests}})
    support = {path: data for path, data in files.items() if path not in reference.keys() | copies}

    roots = [r for r in finder.roots if any(is_under(path, r) for path in reference)]
    # Test helpers that only pytest's `pythonpath` option makes importable.
    roots += [r for r in stated if r in finder.own.values() and r not in roots]
    foreign = {path: names - finder.own.keys() for path, names in finder.imports.items()}
    return Layout(
        identity,
        options,
        reference,
        support,
        tuple(tests),
        tuple(roots),
        own=frozenset(finder.own),
        imports=frozenset().union(*foreign.values()),
        test_imports=frozenset().union(*(foreign[p] for p in foreign if _is_of_tests(p, suite))),
        settings_files=read_files(root, sorted(settings)),
        doctest_files=read_files(root, [path for path in doctests if not matches(path, skip)]),
        executable=frozenset(p for p, data in files.items() if data.startswith(b"#!")),
    )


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


def _is_of_tests(path: str, tests: Collection[str]) -> bool:
    helper = TEST_FOLDERS & set(path.split("/")[:-1]) or path.startswith("testing/")
    return bool(helper) or path in tests or basename(path) == "conftest.py"


def _is_source(
    path: str, tests: Collection[str], others: Collection[str], finder: ImportFollower
) -> bool:
    test = path in others or _is_of_tests(path, tests)
    return path.endswith(".py") and path in finder.chosen and not test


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
