"""Compiles every module under a folder, sharing the results: `bytecode.py FOLDER STORE`.

It runs in the project's Python, which may be 3.8, and it runs none of the code that it compiles.
A source is compiled once for all environments, which then hold hard links to the stored file.
"""

import contextlib
import hashlib
import importlib.util
import os
import py_compile
import shutil
import sys
import warnings
from pathlib import Path


def stored_path(source: Path, store: Path) -> Path:
    name = hashlib.sha256(importlib.util.MAGIC_NUMBER + source.read_bytes()).hexdigest()[:32]
    return store / name[:2] / f"{name}.pyc"


def compile_one(source: Path, stored: Path) -> None:
    # The file's name is no part of what is shared: Python puts the real one in as it imports.
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    with contextlib.suppress(py_compile.PyCompileError, FileExistsError):
        py_compile.compile(str(source), str(stored), source.name, True, invalidation_mode=mode)


def main(folder: Path, store: Path) -> None:
    warnings.simplefilter("ignore")
    # A package's own tests can be most of its code, and nothing imports them.
    sources = [p for p in folder.rglob("*.py") if "tests" not in p.relative_to(folder).parts]
    for source in filter(Path.is_file, sources):
        path = stored_path(source, store)
        if not path.exists():
            compile_one(source, path)
        cached = Path(importlib.util.cache_from_source(str(source)))
        if path.exists() and not cached.exists():
            cached.parent.mkdir(exist_ok=True)
            try:
                os.link(path, cached)
            except OSError:  # The file system has no hard links, or this file has too many.
                shutil.copyfile(path, cached)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
