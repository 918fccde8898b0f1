"""Which of a project's files its own Python asks for, by an import or by name."""

import ast
import posixpath
from collections.abc import Mapping

from patchbench.syntax import names_in, parse, strings_in
from patchbench.tasks.task import Project

PROBES = "probes.py"
_LOADERS = {"import_module", "__import__", "importorskip", "run_module", "pytest_plugins", "-m"}


def python_files(project: Project) -> list[tuple[str, str | bytes]]:
    """A list, since a hidden file may have a visible one's path."""
    trees: list[Mapping[str, str | bytes]] = [project.reference, project.support, project.hidden]
    files = [(path, code) for tree in trees for path, code in tree.items() if path.endswith(".py")]
    return [*files, (PROBES, project.probes)]


class Mentions:
    def __init__(self, project: Project) -> None:
        self._modules: dict[str, set[str]] = {}
        self._names: dict[str, set[str]] = {}
        for path, code in python_files(project):
            modules, names = _mentioned(parse(code) or ast.Module([], []))
            self._modules.setdefault(path, set()).update(modules)
            self._names.setdefault(path, set()).update(names)

    def has_name(self, name: str, but: str = "") -> bool:
        """Whether a string is this name, or a path with it, in a file other than `but`."""
        return any(name in names for path, names in self._names.items() if path != but)

    def asks_for(self, path: str) -> bool:
        """Whether another file imports this one, or names it in a string."""
        name = posixpath.basename(path)
        if self.has_name(name, but=path) and not self._has_namesake(path):
            return True
        parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
        # backup/lib.py is not what `import lib` means, unless `backup` is named as well.
        wanted = parts[-2:] if self._has_namesake(path) else parts[-1:]
        others = [modules for other, modules in self._modules.items() if other != path]
        return name.endswith(".py") and all(any(p in found for found in others) for p in wanted)

    def _has_namesake(self, path: str) -> bool:
        name = posixpath.basename(path)
        return any(other != path and posixpath.basename(other) == name for other in self._modules)


def _mentioned(tree: ast.Module) -> tuple[set[str], set[str]]:
    """The parts of every module's name, and the parts of every path in a string."""
    strings = strings_in(tree)
    imported = [node.name for node in ast.walk(tree) if isinstance(node, ast.alias)]
    imported += [node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    # A plain word in a string is taken for a module only where modules are loaded by name.
    by_name = not _LOADERS.isdisjoint(names_in(tree) | strings)
    imported += [s for s in strings if (by_name or "." in s) and not s.endswith(".py")]
    modules = {part for name in imported for part in name.partition(":")[0].split(".")}
    return modules, {part for string in strings for part in string.split("/")}
