"""A child's directory: the files in it, and importing them from code compiled ahead."""

import _imp
import marshal
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW


class ProjectFolder:
    def __init__(self, home: str) -> None:
        self.home = home
        self.prefix = home + "/"
        self.files: dict[str, bytes] = {}
        self.code: dict[str, CodeType | bytes] = {}
        os.chdir(home)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = home
        sys.path_hooks.insert(0, self._finder)

    def add(self, files: Mapping[str, bytes], code: Mapping[str, bytes]) -> None:
        """Write `files`; `code` holds the marshalled code of those that are compiled already."""
        for folder in {path.rpartition("/")[0] for path in files} - {""}:
            os.makedirs(self.prefix + folder, exist_ok=True)
        for path, data in files.items():
            fd = os.open(self.prefix + path, _CREATE, 0o644)
            os.write(fd, data)
            os.close(fd)
        self.files.update(files)
        self.code.update(code)
        sys.path_importer_cache.pop(self.home, None)

    def expose(self, pythonpath: Iterable[str], shadowed: Iterable[str]) -> None:
        """Put the project on the path, and forget loaded packages that have its names."""
        sys.path[:0] = [self.home if path == "." else self.prefix + path for path in pythonpath]
        for top in shadowed:
            if top in sys.modules and top not in sys.stdlib_module_names:
                for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                    del sys.modules[name]

    def _finder(self, folder: str) -> FileFinder:
        folder = os.path.abspath(folder)  # Tests often put "tests/.." on the path.
        if not f"{folder}/".startswith(self.prefix):
            raise ImportError
        return FileFinder(folder, (lambda name, path: _Loader(name, path, self), [".py"]))  # type: ignore[arg-type]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, project: ProjectFolder) -> None:
        super().__init__(name, path)
        self._project = project

    def get_code(self, fullname: str) -> CodeType | None:
        ready = self._project.code.get(self.path.removeprefix(self._project.prefix))
        if ready is None:
            return super().get_code(fullname)
        code: CodeType = marshal.loads(ready) if isinstance(ready, bytes) else ready
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code
