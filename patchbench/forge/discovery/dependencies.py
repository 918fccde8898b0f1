"""Finds the installed packages and pytest plugins that a project's code and tests need."""

import ast
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib import metadata
from itertools import pairwise

from packaging.utils import canonicalize_name

# Loaded before any project code runs, so a project cannot put its own in their place.
PYTEST_ITSELF = frozenset({"pytest", "_pytest", "pluggy", "iniconfig", "pygments", "py"})

# A plugin is loaded only if the tests use it: coverage, timing and ordering plugins never are.
PLUGIN_SIGNS = {
    "pytest-mock": r"[(,]\s*(\w+_)?mocker\b",
    "pytest-asyncio": r"mark\.asyncio|pytest_asyncio|asyncio_mode",
    "anyio": r"mark\.anyio",
    "pytest-trio": r"mark\.trio|trio_mode",
    "pytest-freezer": r"[(,]\s*freezer\b|mark\.freeze_time",
    "time-machine": r"[(,]\s*time_machine\b",
    "requests-mock": r"[(,]\s*requests_mock\b",
    "pyfakefs": r"def test\w*\((self, )?fs\b",
    "syrupy": r"== snapshot\b",
    "pytest-datadir": r"[(,]\s*(shared_)?datadir\b",
    "pytest-lazy-fixtures": r"pytest_lazy_fixtures",
}


def imported_names(tree: ast.AST) -> Iterator[str]:
    """The top-level names that the code may import as it runs."""
    for node in ast.iter_child_nodes(tree):
        match node:
            case ast.Import():
                yield from (alias.name.partition(".")[0] for alias in node.names)
            case ast.ImportFrom(module=str(module), level=0):
                yield module.partition(".")[0]
            case ast.If(test=ast.Name("TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING")):
                yield from imported_names(ast.Module(node.orelse, []))
            case ast.Call(args=[ast.Constant(value=str(module)), *_]) if ast.unparse(
                node.func
            ).endswith(("importorskip", "import_module", "__import__")):
                yield module.partition(".")[0]
            case _:
                yield from imported_names(node)


def find_packages(names: Iterable[str], own: Collection[str]) -> set[str]:
    """The installed distributions that provide `names`, but for any that bundles the project."""
    wanted = set(names) - set(own) - sys.stdlib_module_names - PYTEST_ITSELF - {"patchbench"}
    found = {provider for name in wanted for provider in installed_providers(name)}
    return {name for name in found if not _bundles(name, own)}


def installed_providers(module: str) -> list[str]:
    """The distributions beside PatchBench that provide a top-level module."""
    return sorted(set(map(canonicalize_name, _providers().get(module, ()))))


def provided_by(packages: Collection[str]) -> set[str]:
    modules = _providers() if packages else ()
    return {module for module in modules if set(installed_providers(module)) & set(packages)}


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _bundles(distribution: str, own: Collection[str]) -> bool:
    """A vendored copy would let a patch read or import the answer."""
    for file in metadata.files(distribution) or ():
        parts = file.with_suffix("").parts if file.suffix == ".py" else ()
        for parent, name in pairwise(parts):
            if name in own and re.search("vendor|extern|third_party|bundled", parent):
                return True
    return False


def find_plugins(test_text: str) -> tuple[set[str], set[str]]:
    """The installed plugin distributions that the tests use, and their modules."""
    packages, modules = set(), set()
    for name in plugins_used(test_text):
        try:
            entry_points = metadata.distribution(name).entry_points
        except metadata.PackageNotFoundError:
            continue
        packages.add(name)
        modules |= {entry.module for entry in entry_points.select(group="pytest11")}
    return packages, modules


def plugins_used(test_text: str) -> list[str]:
    return [name for name, sign in PLUGIN_SIGNS.items() if re.search(sign, test_text)]
