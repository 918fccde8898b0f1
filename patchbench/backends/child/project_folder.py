"""A child's directory: the files in it, and importing them from code compiled ahead."""

from __future__ import annotations

import _imp
import errno
import marshal
import os
import sys
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
)
from types import CodeType

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW


def lacks_space(error: BaseException | None) -> bool:
    """Whether a full disk is behind `error`."""
    for _ in range(5):  # A chain of causes may be a loop.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return True
        error = error.__context__ if error is not None else None
    return False


class ProjectFolder:
    def __init__(self, home: str) -> None:
        self.home = home
        self.prefix = home + "/"
        self.files: dict[str, bytes] = {}
        self.code: dict[str, CodeType | bytes] = {}
        os.chdir(home)
        sys.path_hooks.insert(0, self._finder)

    def add(
        self,
        files: Mapping[str, bytes],
        code: Mapping[str, bytes],
        executable: Collection[str] = (),
    ) -> None:
        """Write `files`; `code` holds the marshalled code of those that are compiled already."""
        for folder in {path.rpartition("/")[0] for path in files} - {""}:
            os.makedirs(self.prefix + folder, exist_ok=True)
        for path, data in files.items():
            fd = os.open(self.prefix + path, _CREATE, 0o755 if path in executable else 0o644)
            while data:  # A disk that fills takes only a part.
                data = data[os.write(fd, data) :]
            os.close(fd)
        self.files.update(files)
        self.code.update(code)
        sys.path_importer_cache.pop(self.home, None)

    def expose(self, pythonpath: Iterable[str], shadowed: Iterable[str]) -> None:
        """Put the project on the path, and forget loaded packages that have its names."""
        roots = [self.home if path == "." else self.prefix + path for path in pythonpath]
        sys.path[:0] = roots
        for root in roots:  # Python may have looked there before the files came.
            sys.path_importer_cache.pop(root, None)
        for top in shadowed:
            if top in sys.modules and top not in getattr(sys, "stdlib_module_names", ()):
                for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                    del sys.modules[name]

    def compiled(self, path: str) -> CodeType:
        ready = self.code[path]
        code: CodeType = marshal.loads(ready) if isinstance(ready, bytes) else ready
        return code

    def relative(self, path: str) -> str:
        return path[len(self.prefix) :] if path.startswith(self.prefix) else path

    def _finder(self, folder: str) -> FileFinder:
        folder = os.path.abspath(folder)  # Tests often put "tests/.." on the path.
        if not f"{folder}/".startswith(self.prefix):
            raise ImportError
        try:
            os.stat(f"{folder}/")
        except NotADirectoryError:  # A zip archive, which is for Python's own hook.
            raise ImportError from None
        except OSError:
            pass
        loader = partial(_Loader, project=self)
        return FileFinder(folder, (loader, [".py"]), (ExtensionFileLoader, EXTENSION_SUFFIXES))  # type: ignore[arg-type]


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, project: ProjectFolder) -> None:
        super().__init__(name, path)
        self._project = project

    def get_code(self, fullname: str) -> CodeType | None:
        path = self._project.relative(self.path)
        if path not in self._project.code:
            return super().get_code(fullname)
        code = self._project.compiled(path)
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code
