"""Which of a project's files pytest would collect tests from, given its options."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from posixpath import basename
from typing import Any

from patchbench.forge.discovery.tree import folder_of, matches

Options = Mapping[str, Any]

_CUSTOMARY = ("test*.py", "*_test.py", "*_tests.py", "test/*.py", "tests/*.py")


def name_patterns(options: Options) -> list[str]:
    """A pattern that every source matches tells nothing, so customary names stand in for it."""
    patterns = options.get("python_files") or ["test_*.py", "*_test.py"]
    return [each for p in patterns for each in (_CUSTOMARY if p in ("*", "*.py") else [p])]


def is_named_like_a_test(path: str, options: Options) -> bool:
    patterns = name_patterns(options)
    names = (
        fnmatch(f"/{path}", f"*/{p}") if "/" in p else fnmatch(basename(path), p) for p in patterns
    )
    return (
        path.endswith(".py") and basename(path) not in ("__init__.py", "conftest.py") and any(names)
    )


def find_tests(paths: Sequence[str], options: Options) -> list[str]:
    tests = [p for p in paths if is_named_like_a_test(p, options) and _is_visited(p, options)]
    testpaths = options.get("testpaths", ())
    named = [path for path in paths if path in testpaths and path.endswith(".py")]
    stated = sorted({*named, *(path for path in tests if matches(path, testpaths))})
    # Suites from before pytest's naming rules are run as `pytest tests.py`.
    return stated or tests or [path for path in paths if basename(path) in ("test.py", "tests.py")]


def find_doctest_files(paths: Sequence[str], options: Options) -> list[str]:
    """The text files that `--doctest-glob` or `testpaths` tells pytest to run."""
    globs = re.findall(r"--doctest-glob[= ](\S+)", " ".join(options.get("addopts", ())))
    testpaths = options.get("testpaths", ())
    return [
        path
        for path in paths
        if not path.endswith(".py")
        and (
            (path in testpaths and path.endswith((".rst", ".txt")))
            or (
                any(fnmatch(basename(path), glob) for glob in globs)
                and matches(path, testpaths or ["."])
                and _is_visited(path, options)
            )
        )
    ]


def _is_visited(path: str, options: Options) -> bool:
    ignored = re.findall(r"--ignore(?:-glob)?[= ](\S+)", " ".join(options.get("addopts", ())))
    unvisited = options.get("norecursedirs", ())
    return not (
        matches(path, ignored)
        or (folder_of(path) != "." and matches(folder_of(path), unvisited))
        or any(matches(part, unvisited) for part in path.split("/")[:-1])
    )
