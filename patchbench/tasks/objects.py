"""The `_files` folder of a tasks directory, which holds each distinct content once.

An object is a gzip file that is named by the SHA-256 of its content. It is checked against that
name when it is read, so a stranger's directory cannot make us take in any other file. Git treats
gzip as binary, so no checkout changes its line ends.
"""

import gzip
import hashlib
import json
import os
import re
import stat
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from cachetools import LRUCache, cached

from patchbench import limits
from patchbench.errors import TaskError
from patchbench.tasks import files

FOLDER = "_files"
_HASH = re.compile("[0-9a-f]{64}")
# The usual part fills about one block of a disk.
_FEWEST_LINES, _USUAL_LINES, _MOST_LINES = 8, 64, 128


def is_hash(value: Any) -> bool:
    return isinstance(value, str) and bool(_HASH.fullmatch(value))


@dataclass(frozen=True, slots=True)
class Objects:
    """The objects of the tasks directory `directory`, as the project in `user` needs them."""

    directory: Path
    user: Path

    @classmethod
    def above(cls, folder: Path) -> Self:
        """The nearest ones. No path to them is stored, so there is none to go stale or astray."""
        folder = Path(os.path.abspath(folder))
        for directory in (folder, *folder.parents):
            if (directory / FOLDER).is_dir():
                return cls(directory, folder)
        raise TaskError(
            f"{folder} keeps its files in a folder named {FOLDER}, and there is none above it; "
            f"copy the whole tasks directory, with its {FOLDER}"
        )

    def _path(self, name: str) -> str:
        return f"{self.directory}/{FOLDER}/{name[:2]}/{name[2:]}"

    def get(self, name: str, what: str) -> bytes:
        """The content with this hash. An error calls it `what`."""
        if not is_hash(name):
            raise self.damaged(f"{what} has {name!r:.80} for a hash")
        path = self._path(name)
        try:
            status = os.stat(path)
            data = _read(path, name, status.st_ctime_ns) if stat.S_ISREG(status.st_mode) else None
        except FileNotFoundError:
            raise self.damaged(f"{path}, which holds {what}, is missing") from None
        except OSError as error:
            raise TaskError(f"cannot read {path}, which holds {what}: {error.strerror}") from None
        if data is None:
            raise self.damaged(f"{path}, which holds {what}, is damaged")
        return data

    def put(self, data: bytes) -> str:
        """Store `data`, or mend a damaged copy of it. Two writers at once write the same."""
        name = hashlib.sha256(data).hexdigest()
        with suppress(TaskError):
            self.get(name, "")
            return name
        path = Path(self._path(name))
        if path.parent.is_symlink() or path.parent.parent.is_symlink():
            raise TaskError(f"{path.parent} leads out through a link; put a copy there instead")
        files.write_file(path, gzip.compress(data, compresslevel=6, mtime=0))
        return name

    def get_json(self, name: str, what: str) -> dict[str, Any]:
        parts, size = [], 0
        for part in self.get(name, what).decode(errors="replace").split():
            parts.append(self.get(part, what))
            size += len(parts[-1])
            if size > limits.PROJECT_BYTES:
                raise self.damaged(f"{what} is over {limits.PROJECT_BYTES // limits.MIB} MiB")
        try:
            return files.parse_object(b"".join(parts).decode(errors="replace"), what)
        except TaskError as error:
            raise self.damaged(str(error)) from None

    def put_json(self, value: dict[str, Any]) -> str:
        """Store a long document in parts, so that a similar one adds only the parts that differ."""
        names = (self.put(part) for part in _parts(json.dumps(value, indent=0).encode()))
        return self.put("\n".join(names).encode())

    def damaged(self, problem: str) -> TaskError:
        return TaskError(
            f"{problem}; copy the whole tasks directory again, "
            f"or remove {self.user} and make its tasks again"
        )


def _parts(text: bytes) -> Iterator[bytes]:
    """A line's own content decides if a part ends there, so an insertion moves few of the cuts."""
    part = []
    for line in text.splitlines(keepends=True):
        part.append(line)
        ends = len(part) >= _FEWEST_LINES and zlib.crc32(line) % _USUAL_LINES == 0
        if ends or len(part) == _MOST_LINES:
            yield b"".join(part)
            part = []
    if part:
        yield b"".join(part)


# The projects of one repository's history share most of their files, and so one copy in memory.
@cached(LRUCache(limits.PROJECT_BYTES, lambda data: len(data or "") + 1), lock=threading.Lock())
def _read(path: str, name: str, changed: int) -> bytes | None:
    """None unless the file unpacks, within the limit, to the content that `name` promises."""
    unpacker = zlib.decompressobj(wbits=31)
    with open(path, "rb", buffering=0) as file:
        packed = file.read(min(os.fstat(file.fileno()).st_size, 2 * limits.PROJECT_BYTES))
    try:
        data = unpacker.decompress(packed, limits.PROJECT_BYTES)
    except zlib.error:
        return None
    return data if hashlib.sha256(data).hexdigest() == name else None
