"""Finds the tests that a row lists. Its names were read from logs, and so come in many forms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from posixpath import basename, dirname, join

# As unittest prints a test: `test_a (package.module.Class)`, with `.test_a` too from Python 3.11.
_UNITTEST = re.compile(r"(\w+) \((\w+(?:\.\w+)+)\)")
_TEST_FILE = re.compile(r"(test.*|.*_tests?)\.py")


def is_unittest_line(listed: str) -> bool:
    return bool(_UNITTEST.match(listed))


def files_of(
    listed: Collection[str], files: Collection[str], patched: Collection[str], runner: str
) -> tuple[str, ...]:
    """The test files to collect. A name that gives none is looked for in the `patched` ones."""
    found = {_file_of(name, files, [dirname(runner), "tests", "", "src"]) for name in listed}
    if None in found:
        found |= {path for path in patched if _TEST_FILE.fullmatch(basename(path))}
    return tuple(sorted(filter(None, found)))


def _file_of(listed: str, files: Collection[str], roots: Collection[str]) -> str | None:
    if line := _UNITTEST.match(listed):
        parts = line[2].split(".")
        stems = ("/".join(parts[:end]) for end in range(len(parts) - 1, 0, -1))
        paths = (join(root, f"{stem}.py") for stem in stems for root in roots)
        return next((path for path in paths if path in files), None)
    path = listed.partition("::")[0]
    return path if path in files else None


def match(listed: Collection[str], titles: Mapping[str, str]) -> dict[str, frozenset[str]]:
    """The tests that each listed name stands for. `titles` has every test that was found."""
    by_name = defaultdict(set)
    for test, title in titles.items():
        for name in _names(test, title):
            by_name[name].add(test)

    def tests(name: str) -> Collection[str]:
        name = name.replace("::()::", "::")
        if name in titles:
            return [name]
        if line := _UNITTEST.match(name):
            return by_name.get(name) or by_name.get(line[0], ())
        if name.count("[") > name.count("]") and name not in by_name:
            return [test for test in titles if test.startswith(name)]
        return by_name.get(name, ())

    return {name: frozenset(tests(name)) for name in listed}


def _names(test: str, title: str) -> Iterator[str]:
    definition, bracket, case = test.partition("[")
    path, *classes, function = definition.split("::") if "::" in definition else (test, test)
    yield from (function, test.partition(" ")[0], *filter(None, [title.strip()]))
    if case.startswith("/"):  # One of SWE-bench's parsers keeps only the end of a path.
        yield f"{definition}{bracket}/{case.rpartition('/')[2]}".partition(" ")[0]
    parts = [*path.removesuffix(".py").split("/"), *classes]
    for start in range(len(parts) - 1) if classes else ():
        owner = ".".join(parts[start:])
        yield from (f"{function} ({owner})", f"{function} ({owner}.{function})")
