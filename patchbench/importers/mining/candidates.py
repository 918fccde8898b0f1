"""Reads a commit, and says whether it is worth running. This costs no environment and no test."""

import ast
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from posixpath import basename

from patchbench import limits
from patchbench.forge.newer_syntax import parse
from patchbench.importers.history.batch import Dropped
from patchbench.importers.history.layout import is_of_tests
from patchbench.importers.history.patching import FileChanges
from patchbench.importers.history.repository import Commit, Repository
from patchbench.importers.mining.novelty import Novelty, novelty_of
from patchbench.syntax import Function, outermost

# These stay as the parent has them. A changelog or a manual would describe the fix.
_BESIDE_THE_CODE = re.compile(
    r"(docs?|examples?|bench(mark)?s?|performance|scripts|tools|bin|ci|changes|changelog.*|news"
    r"|requirements|\..*)/.*|(setup|noxfile|tasks|fabfile)\.py|[^/]*(?<!\.py)|.*\.(md|rst)",
    re.DOTALL | re.IGNORECASE,
)


@dataclass(frozen=True)
class Candidate:
    commit: Commit
    fix: FileChanges
    tests: FileChanges
    novelty: Novelty
    # By name, the test functions that the commit adds or changes. Several may share a name.
    written: Mapping[str, list[Function]]
    private: frozenset[str]  # the names of those that use a new private helper


def changes_both(commit: Commit) -> bool:
    python = [path for path in commit.changes if path.endswith(".py")]
    return any(map(_is_code, python)) and any(map(is_of_tests, python))


def _is_code(path: str) -> bool:
    return not (is_of_tests(path) or _BESIDE_THE_CODE.fullmatch(path))


def read_candidate(repository: Repository, commit: Commit) -> Candidate:
    """Raises Dropped if no fair task can come of it."""
    if len(commit.changes) > limits.MINED_FILES:
        raise Dropped("it is too large")
    blobs = repository.blobs(filter(None, (b for pair in commit.changes.values() for b in pair)))
    before, after = (
        {path: blobs.get(pair[side] or "") for path, pair in commit.changes.items()}
        for side in (0, 1)
    )
    fix = {path: data for path, data in after.items() if _is_code(path) and data != before[path]}
    if sum(_changed_lines(before[path], data) for path, data in fix.items()) > limits.MINED_LINES:
        raise Dropped("it is too large")
    novelty = novelty_of({path: (before[path], data) for path, data in fix.items()})
    tests = {path: data for path, data in after.items() if is_of_tests(path)}
    written: dict[str, list[Function]] = {}
    for path, data in list(tests.items()):
        if not (data and path.endswith(".py") and (tree := parse(data))):
            continue
        functions = _tests_in(tree)
        if novelty.private_in(tree, outside=functions.values()):
            del tests[path]  # With another fix, the whole file would fail to load.
        elif basename(path) != "conftest.py":
            old, lines = (before[path] or b"").replace(b"\r", b""), data.splitlines()
            for function in functions.values():
                first = min(node.lineno for node in [function, *function.decorator_list])
                text = b"\n".join(lines[first - 1 : function.end_lineno])
                if text not in old:
                    written.setdefault(function.name, []).append(function)
    private = {name for name, found in written.items() if any(map(novelty.private_in, found))}
    if len(written.keys() - private) < 2:
        raise Dropped("it writes fewer than two tests of public behaviour")
    return Candidate(commit, fix, tests, novelty, written, frozenset(private))


def _tests_in(tree: ast.Module) -> dict[str, Function]:
    return {name: found for name, found in outermost(tree) if found.name.startswith("test")}


def _changed_lines(before: bytes | None, after: bytes | None) -> int:
    old, new = (Counter((data or b"").splitlines()) for data in (before, after))
    return (old - new).total() + (new - old).total()
