"""Compiled files, kept in the cache by their content.

The commits of a repository share most of their files, and so do the processes that grade it.
"""

import hashlib
import marshal
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from patchbench.tasks.files import write_file
from patchbench.venvs import cache


class Code(NamedTuple):
    data: bytes  # marshalled; empty if the file does not compile
    digests: dict[str, str] | None = None  # None if nobody asked for them


class CodeStore:
    def __init__(self, compiler: str) -> None:
        """`compiler` stands for everything that ran in the process that compiled the files."""
        self._root, self._compiler = cache.root() / cache.PROJECT_CODE, compiler

    def _file(self, path: str, source: bytes) -> Path:
        name = hashlib.sha256(ascii([self._compiler, path]).encode() + source).hexdigest()[:32]
        return self._root / name[:2] / name[2:]

    def get(self, path: str, source: bytes) -> Code | None:
        try:
            return Code(*marshal.loads(zlib.decompress(self._file(path, source).read_bytes())))
        except (OSError, zlib.error):
            return None

    def put(self, path: str, source: bytes, code: Code) -> None:
        with suppress(OSError):  # A cache that is full or read-only only makes the next run slower.
            write_file(
                self._file(path, source), zlib.compress(marshal.dumps((code.data, code.digests)), 1)
            )
