"""What a commit's own files say of it as a package. It is built only if they do not say enough."""

import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from patchbench.confinement import jail
from patchbench.forge.discovery import metadata
from patchbench.forge.discovery.fetching import Checkout
from patchbench.forge.packages.declared import Declared, read_declared
from patchbench.forge.packages.distribution import Distribution, distribution_of
from patchbench.importers.history.layout import Broken
from patchbench.tasks.files import check_paths
from patchbench.tasks.task import digest

_CONFIGURATION = re.compile(r"[^/]+|.*req.*\.(txt|in|pip)", re.DOTALL)
_COMPILED_SOURCE = re.compile(r".*\.(c|cc|cpp|h|pyx|pxd|rs|f|f90)", re.DOTALL)
_COMPILES = re.compile(rb"ext_modules|cythonize|add_extension|numpy\.distutils|mesonpy|maturin")
_GENERATES = re.compile(rb"write_to|version[-_]file\b|(?s:dynamic *= *\[[^\]]*dependencies)")
_COMPUTES_EXTRAS = re.compile(rb"(?i)extras\w*(\[[^\]]+\] *\+?=|\.update\()")


@dataclass(frozen=True)
class Packaging:
    distribution: Distribution
    trouble: str = ""  # why it could not be built


class Configuration:
    def __init__(self, name: str, broken: Broken, version: Callable[[], str]) -> None:
        """`version` is asked for only if the project's files state none."""
        self._name, self._broken, self._version = name, broken, version
        paths = sorted(filter(_CONFIGURATION.fullmatch, broken.files))
        self._files = {path: broken.files[path] for path in paths}
        with _written(name, self._files) as root:
            self.declared: Declared = read_declared(root, paths)
            self.options: Mapping[str, Any] = metadata.pytest_options(root)
            self.identity = metadata.identify(root)
            self._entry_points = metadata.entry_points(root)
        self._scripts = b"\n".join(
            self._files.get(name, b"") for name in ("setup.py", "setup.cfg", "pyproject.toml")
        )

    @property
    def lacks_compiler(self) -> bool:
        found = (shutil.which(name, path=jail.SYSTEM_PATH) for name in ("cc", "gcc"))
        return bool(_COMPILES.search(self._scripts)) and not any(found)

    def packaging(self, python: str) -> Packaging:
        computed = b"install_requires" in self._scripts and not self.declared.runtime
        signs = (_COMPILES, _GENERATES, _COMPUTES_EXTRAS)
        build = computed or any(sign.search(self._scripts) for sign in signs)
        version, project = self.identity.version or self._version(), self._broken.project

        def make() -> Packaging:
            notes: list[str] = []
            with _written(self._name, self._broken.files if build else self._files) as root:
                checkout = Checkout(root, self._name)
                found = distribution_of(
                    checkout,
                    project,
                    self.declared,
                    python,
                    notes.append,
                    build=build,
                    version=version,
                )
            return Packaging(found, "".join(notes[1:]).partition(", since ")[2])

        native = [data for p, data in self._broken.files.items() if _COMPILED_SOURCE.fullmatch(p)]
        stated = [self._name, asdict(self.declared), self._entry_points, project.top_level_names]
        return _shared(digest(python, version, stated, native if build else build), make)


@cached(LRUCache(256), key=lambda key, _: key, condition=threading.Condition())
def _shared(key: str, make: Callable[[], Packaging]) -> Packaging:
    """Commits that state the same are built once."""
    return make()


@contextmanager
def _written(name: str, files: Mapping[str, bytes]) -> Iterator[Path]:
    check_paths(files, "the repository")
    with tempfile.TemporaryDirectory(prefix="patchbench-source-") as scratch:
        root = Path(scratch, name)
        root.mkdir()
        for path, data in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
        yield root
