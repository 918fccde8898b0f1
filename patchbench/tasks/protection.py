"""Which paths a graded change may touch.

No answer depends on a project's hidden files, so a refusal says nothing about them.
"""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from patchbench.tasks.installed import installed_names
from patchbench.tasks.task import Project

_LITTER = re.compile(
    r"__pycache__|__macosx|thumbs\.db|desktop\.ini|nohup\.out|#.*#|.*~"
    r"|\.(?:git|hg|svn|tox|nox|venv|idea|vscode|hypothesis|ipynb_checkpoints|ds_store|benchmarks)"
    r"|\.(?:pytest|mypy|ruff)_cache|\.coverage(?:\..*)?|\.[_#].*|\.aider\..*"
    r"|.*\.(?:py[co]|orig|rej|bak|sw[mnop])|.*\.py\.(?:backup|old|save)"
)
# What pytest or Python reads without being asked, and code that no one can read.
_LOADED_UNASKED = re.compile(
    r"(?:conftest|sitecustomize|usercustomize)(?:\.py)?|\.?pytest\.(?:ini|toml)"
    r"|pyproject\.toml|setup\.cfg|tox\.ini|pyvenv\.cfg|\.coveragerc|\.env|(?:site|dist)-packages"
    r"|.*\.(?:pth|dist-info|egg-info|egg-link|egg|so|pyd|dylib)"
)
_TEST_FILE = re.compile(r"(?:test_.*|.*_tests?|tests?)\.py")
_TEST_FOLDER = re.compile(r"_*(?:tests?(?:[_-].*|ing|data|suite)?|.*[_-]tests?|snapshots)_*")
_DOCUMENT = re.compile(
    r"docs?/.*|(?:readme|change|history|news|licen[cs]e|copying|authors|contribut|release).*"
    r"|[^/]*\.(?:md|rst)|manifest\.in|makefile|requirements[^/]*|\.git.*"
)
_IMPORT = re.compile(r"^[ \t]*+(?:from (\w++)[\w.]*+ import\b|import ([\w., ]++))", re.MULTILINE)
_QUOTED = re.compile(r"""["'/]([\w.][\w. +-]*+)(?=["'/])""")
_NAME_BYTES, _PATH_BYTES = 255, 1024


def is_litter(path: str) -> bool:
    """Whether `path` is a cache, a backup, or something that an editor or a desktop drops."""
    return any(map(_LITTER.fullmatch, _folded(path).split("/")))


def has_protected_name(path: str) -> bool:
    """Whether `path` is a test file, pytest's settings, or loaded unasked, in any project."""
    parts = _folded(path).split("/")
    return bool(_TEST_FILE.fullmatch(parts[-1])) or any(map(_LOADED_UNASKED.fullmatch, parts))


def is_protected(project: Project, path: str) -> bool:
    """Whether a graded change may not write or remove `path`, which is relative to the project."""
    if path in project.reference:
        return False
    if project.one_file or not is_plain(path) or has_protected_name(path):
        return True
    return _layout(project).protects(path)


def displaces_hidden_file(project: Project, path: str) -> bool:
    """Whether a new file would keep a hidden one from being written, or be imported in its place.

    Callers leave such a file out without a word.
    """
    stem = path.removesuffix(".py")
    return any(
        hidden.startswith((f"{path}/", f"{stem}/"))
        or path.startswith((f"{hidden}/", f"{hidden.removesuffix('.py')}/"))
        for hidden in project.hidden
    ) and not any(source.startswith(f"{stem}/") for source in project.reference)


def _folded(path: str) -> str:
    # A file system may ignore case, and Python normalises the names that it imports.
    return unicodedata.normalize("NFKC", path).casefold()


def is_plain(path: str) -> bool:
    """Whether `path` stays in the folder, and names the same file on every file system."""
    if not path.isprintable() or "\\" in path or len(path.encode()) > _PATH_BYTES:
        return False
    parts = path.split("/")
    return all(p and p == p.strip().rstrip(".") and len(p.encode()) <= _NAME_BYTES for p in parts)


def _folders(path: str) -> list[str]:
    """The folders that hold `path`, outermost first, without the project's own."""
    return [path[:at] for at, char in enumerate(path) if char == "/"]


def _all_folders(paths: Iterable[str]) -> set[str]:
    return {folder for path in paths for folder in _folders(path)}


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _quoted_names(texts: Iterable[str]) -> set[str]:
    """Each part of each string in some code that could be the name of a file or a folder."""
    return set(map(_folded, {name for text in texts for name in _QUOTED.findall(text)}))


class _Layout:
    """Where a project keeps its sources and its visible tests. Every path in it is folded."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources = set(map(_folded, project.reference))
        self._support = set(map(_folded, project.support))
        self._source_folders = _all_folders(self._sources)
        self._support_folders = _all_folders(self._support)
        patterns = project.settings.pytest.get("python_files", ())
        self._test_patterns = patterns.split() if isinstance(patterns, str) else patterns
        self._tests = set(map(_folded, project.settings.tests))
        self._tests |= set(filter(self._is_named_as_test, self._support))
        self._above_tests = _all_folders(self._tests)
        self._beside_tests = {test.rpartition("/")[0] for test in self._tests}
        # pytest puts a test's folder on the import path, or the one above the test's package.
        roots = {*map(_folded, project.settings.pythonpath), *self._above_tests} - {"."}
        self._roots = {""} | {
            f"{root}/"
            for root in roots
            if f"{root}/__init__.py" not in self._sources or root in project.settings.pythonpath
        }

    def protects(self, path: str) -> bool:
        folded = _folded(path)
        if folded in self._tests or self._is_in_the_way(folded) or self._is_among_tests(folded):
            return True
        if not folded.endswith(".py"):
            return self._is_test_data(path)
        # Python that is in the project but is no source is there for the tests.
        if folded in self._support or self._is_named_as_test(folded):
            return True
        # This would change the names under which pytest imports the tests.
        if _name(folded) == "__init__.py" and folded[:-12] in {"", *self._above_tests}:
            return True
        return self._hides_a_module(folded)

    def _is_named_as_test(self, path: str) -> bool:
        name = _name(path)
        matches = (fnmatchcase(name, pattern.casefold()) for pattern in self._test_patterns)
        return bool(_TEST_FILE.fullmatch(name)) or any(matches)

    def _is_in_the_way(self, path: str) -> bool:
        """Whether it is a file where a folder is, or lies in a folder where a file is."""
        if path in self._source_folders or path in self._support_folders:
            return True
        return any(folder in self._sources or folder in self._support for folder in _folders(path))

    def _is_among_tests(self, path: str) -> bool:
        """A folder with sources, such as django/test, is no folder of tests, whatever its name."""
        return any(
            _TEST_FOLDER.fullmatch(_name(folder)) or folder in self._beside_tests
            for folder in _folders(path)
            if folder not in self._source_folders
        )

    def _is_test_data(self, path: str) -> bool:
        """Whoever names the file, or else the nearest of its folders, is taken to own it."""
        folded = _folded(path)
        own_folders = [f for f in _folders(folded) if f not in self._source_folders]
        for name in map(_name, [folded, *reversed(own_folders)]):
            if name in self._named_by_tests:
                return True
            if name in self._named_by_sources:
                return False
        in_package = folded.partition("/")[0] in self._source_folders
        beside_tests = any(folder in self._beside_tests for folder in _folders(folded))
        is_free = _DOCUMENT.fullmatch(folded) or (in_package and not beside_tests)
        return folded in self._support and not is_free

    def _hides_a_module(self, path: str) -> bool:
        module = path.removesuffix(".py")
        is_helpers_folder = module in self._support_folders and module not in self._source_folders
        if is_helpers_folder and any(
            other.startswith(f"{module}/") and other.endswith(".py") for other in self._support
        ):
            return True
        if any(f"{folder}.py" in self._support for folder in _folders(path)):
            return True
        for root in filter(path.startswith, self._roots):
            name = module.removeprefix(root).partition("/")[0]
            is_own = root + name in self._source_folders or f"{root}{name}.py" in self._sources
            if not is_own and name in self._importable:
                return True
        return False

    def _support_code(self) -> dict[str, str]:
        return {_folded(p): text for p, text in self._project.readable.items() if p[-3:] == ".py"}

    @cached_property
    def _named_by_tests(self) -> set[str]:
        return _quoted_names(
            text
            for path, text in self._support_code().items()
            if path in self._tests or _name(path) == "conftest.py" or self._is_among_tests(path)
        )

    @cached_property
    def _named_by_sources(self) -> set[str]:
        return _quoted_names(self._project.reference.values())

    @cached_property
    def _importable(self) -> set[str]:
        """The top-level names that are taken: installed, the project's own, or imported by it."""
        names = {*installed_names(self._project), *self._project.top_level_names}
        for code in (*self._support_code().values(), *self._project.reference.values()):
            for package, modules in _IMPORT.findall(code):
                names.update([package] if package else re.findall(r"(?:^|,) *+(\w+)", modules))
        return set(map(_folded, names))


_layout = lru_cache(maxsize=8)(_Layout)
