"""Chooses, among the requirements that a project declares, those that its tests need.

An import's name is never taken for a package's name. It can only pick among declared packages.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch

from packaging.requirements import Requirement

from patchbench.forge.packages.declared import Declared
from patchbench.venvs.lock import canonical
from patchbench.venvs.resolve import as_requirement

_FILLER = {"requirements", "requirement", "reqs"}
_TESTING = {"test", "tests", "testing", "unit", "unittest", "unittests", "pytest"}
_DEVELOPING = {"dev", "devel", "develop", "development", "ci"}
_RUNNING = {"base", "common", "main", "prod", "production", "runtime"}

# What checks, documents, publishes or measures a project, and what only changes how tests are run.
_TOOLS = """
    *flake* *lint* ruff black isort autopep8 yapf pycodestyle pydocstyle pep8* bandit codespell
    mypy pyright basedpyright pyrefly pytype ty pyre-check types-* *-stubs vulture deptry safety
    pre-commit* prek tox tox-* nox invoke twine bump* towncrier scriv check-* pip-tools pip-audit
    pip-compile-* hatch poetry pdm flit uv *sphinx* furo alabaster myst-* mkdocs* mkdocstrings* doc8
    pdoc* ipython ipdb pudb pdbpp jupyter* notebook asv coverage coverage-* coveralls codecov
    covdefaults diff-cover pytest-cov pytest-xdist pytest-randomly pytest-random-order pytest-sugar
    pytest-clarity pytest-icdiff pytest-pretty pytest-instafail pytest-html pytest-watch*
    pytest-mypy* pytest-black pytest-ruff pytest-isort pytest-pep8 pytest-pycodestyle
    pytest-checkdocs pytest-enabler pytest-github-*
""".split()  # noqa: SIM905

# pytest refuses to start with one of these options unless the plugin that adds it is installed.
_PLUGIN_OPTIONS = {
    "pytest-cov": r"--(no-)?cov\b",
    "pytest-xdist": r"(?<!\S)(-n\s*(\d|auto|logical)|--numprocesses|--dist\b)",
    "pytest-timeout": r"--timeout\b",
    "pytest-randomly": r"--randomly-",
    "pytest-random-order": r"--random-order",
}


@dataclass(frozen=True)
class Needs:
    """What the project's tests and pytest's settings are seen to use."""

    imports: Collection[str]
    options: str = ""  # pytest's `addopts`
    plugins: Collection[str] = ()  # its `required_plugins`


@dataclass(frozen=True)
class Choice:
    runtime: list[Requirement]
    for_tests: list[Requirement]
    links: list[str]  # lines that give a URL or a path, from which nothing is ever installed


def choose(declared: Declared, project: str, needs: Needs, widely: bool = False) -> Choice:
    """The lists for development are taken if there is none for tests, or if `widely`."""
    reader = _Reader(declared, project)
    named = [(name, [f".[{name}]"]) for name in declared.extras]
    named += [(name, [f"group:{name}"]) for name in declared.groups]
    named += declared.lists
    by_use: dict[str, list[str]] = {"test": [], "dev": [], "run": [], "other": []}
    for name, lines in named:
        by_use[_use_of(name)] += lines
    # Beside declared dependencies, a plain requirements.txt is the developers' own environment.
    developing = by_use["dev"] + (by_use["run"] if declared.runtime else [])
    lines = by_use["test"] + ([] if declared.runtime else by_use["run"])
    lines += developing if widely or not by_use["test"] else []

    runtime = list(reader.expand(declared.runtime))
    chosen = [r for r in reader.expand(lines) if not _is_tool(r) or _is_used(r, needs)]
    links = reader.links.copy()
    have = {canonical(r.name) for r in (*runtime, *chosen)}
    for requirement in reader.expand(line for _, lines in named for line in lines):
        if canonical(requirement.name) not in have and _is_used(requirement, needs):
            have |= {canonical(requirement.name)} if requirement.marker is None else set()
            chosen.append(requirement)
    plugins = [name for name, sign in _PLUGIN_OPTIONS.items() if re.search(sign, needs.options)]
    chosen += filter(None, map(as_requirement, [*plugins, *needs.plugins]))
    return Choice(runtime, list({str(r): r for r in chosen}.values()), links)


def _use_of(name: str) -> str:
    words = set(re.findall(r"[a-z0-9]+", name.lower())) - _FILLER
    if words <= _RUNNING:
        return "run"
    if words <= _TESTING | _DEVELOPING | _RUNNING:
        return "test" if words & _TESTING else "dev"
    return "other"


def _is_tool(requirement: Requirement) -> bool:
    return any(fnmatch(canonical(requirement.name), pattern) for pattern in _TOOLS)


def _is_used(requirement: Requirement, needs: Needs) -> bool:
    name = canonical(requirement.name)
    plugin = name.removeprefix("pytest-")
    if plugin != name and re.search(rf"(--|-p\s*(pytest_)?){re.escape(plugin)}\b", needs.options):
        return True
    short = re.sub(r"^(python-|py-?)|-?(python|py)$", "", name)
    spellings = {name, short, name.replace("-", "")}
    if not _is_tool(requirement) and not name.startswith(("pytest-", "python-")):
        spellings.add(name.partition("-")[0])  # as with railroad-diagrams, or zope.interface
    return any(canonical(module) in spellings for module in needs.imports)


class _Reader:
    """Expands the lines that refer to the project's own extras and groups."""

    def __init__(self, declared: Declared, project: str) -> None:
        self._project = canonical(project)
        self._lists = {f"extra:{canonical(k)}": lines for k, lines in declared.extras.items()}
        self._lists |= {f"group:{canonical(k)}": lines for k, lines in declared.groups.items()}
        self.links: list[str] = []

    def expand(self, lines: Iterable[str]) -> Iterator[Requirement]:
        pending, seen = list(lines), set()
        for line in pending:
            requirement = as_requirement(re.sub(r"^\./?(?=\[|$)", self._project, line))
            if line.startswith("group:"):
                inner = [canonical(line)]
            elif requirement is None:
                self.links += [line] * bool(re.search(r"[@/]", line) and line not in self.links)
                continue
            elif canonical(requirement.name) == self._project:
                inner = [f"extra:{canonical(extra)}" for extra in sorted(requirement.extras)]
            else:
                yield requirement
                continue
            pending += [
                each for key in inner if key not in seen for each in self._lists.get(key, ())
            ]
            seen.update(inner)
