"""Works out from the imports of the tests which files make up the project."""

import ast
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from patchbench.forge.discovery import dependencies
from patchbench.forge.discovery.tree import TEST_FOLDERS, folder_of, is_under, join
from patchbench.forge.newer_syntax import parse
from patchbench.syntax import strings_in

_SCRIPTS = {"setup", "conftest", "noxfile"}


class ImportFollower:
    """Follows imports from the tests, taking in each of the project's top-level packages whole."""

    def __init__(self, root: Path, paths: Sequence[str], roots: Sequence[str]) -> None:
        self.root, self.paths = root, paths
        self.roots = list(dict.fromkeys(roots))
        self.own: dict[str, str] = {}  # a top-level name, and the folder that it is imported from
        self.chosen: set[str] = set()
        self.imports: dict[str, set[str]] = {}  # by file, the top-level names that it imports
        self.strings: set[str] = set()
        self.mentioned: set[str] = set()  # every part of every imported name

    def follow(self, start: Iterable[str], modules: Iterable[str]) -> None:
        """Take in the files of `start`, these top-level `modules`, and all that they import."""
        pending = list(start)
        for path in list(pending):
            pending += self._package_around(path)
        for module in modules:
            pending += self._resolve(module, ["src", "."])
        while pending:
            path = pending.pop()
            if path in self.chosen:
                continue
            self.chosen.add(path)
            tree = parse((self.root / path).read_bytes()) if path.endswith(".py") else None
            if tree is None:
                continue
            self.strings |= strings_in(tree)
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom | ast.Import):
                    self.mentioned.update(re.findall(r"\w+", ast.unparse(node)))
            names = {*dependencies.imported_names(tree), *_plugin_names(tree)}
            self.imports[path] = names
            for name in sorted(names - self.own.keys()):
                # A script's or a test's own folder is on the path; a package's is not.
                beside = [] if self._package_around(path) else [folder_of(path)]
                pending += self._resolve(name, [*self.roots, "src", "lib", *beside])
                if name not in self.own and name not in sys.stdlib_module_names:
                    pending += self._resolve(name, self._far_roots(name))

    def _resolve(self, name: str, roots: Iterable[str]) -> list[str]:
        for root in roots:
            base = join(root, name)
            found = [p for p in self.paths if p == f"{base}.py" or p.startswith(f"{base}/")]
            regular = f"{base}.py" in found or f"{base}/__init__.py" in found
            namespace = name not in sys.stdlib_module_names and any(
                p.endswith(".py") for p in found
            )
            if name not in _SCRIPTS and (regular or namespace):
                self.own[name] = root
                self.roots += [root] * (root not in self.roots)
                return found
        return []

    def _far_roots(self, name: str) -> list[str]:
        """Folders such as `python/` or `packages/x/src/` that an install would put on the path."""
        ends = (f"/{name}.py", f"/{name}/__init__.py")
        roots = {p.removesuffix(end) for p in self.paths for end in ends if p.endswith(end)}
        aside = TEST_FOLDERS | {"doc", "docs", "examples"}
        return sorted(
            root
            for root in roots
            if not aside & set(root.split("/")) and not self._package_around(f"{root}/-")
        )

    def _package_around(self, path: str) -> list[str]:
        """The files of the outermost package that holds `path`."""
        parents = [str(parent) for parent in PurePosixPath(path).parents][:-1]
        top = next((p for p in reversed(parents) if f"{p}/__init__.py" in self.paths), None)
        return [other for other in self.paths if top and is_under(other, top)]


def _plugin_names(tree: ast.Module) -> set[str]:
    lists = [s for s in tree.body if isinstance(s, ast.Assign)]
    named = [s.value for s in lists if ast.unparse(s.targets[0]) == "pytest_plugins"]
    return {module.partition(".")[0] for value in named for module in strings_in(value)}
