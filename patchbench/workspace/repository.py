"""A git repository with one commit, written directly, in the formats of git's `gitformat-pack`
and `gitformat-index`. That needs no git, and takes a fraction of the time of `git add`.
"""

import hashlib
import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

_TYPES = {"commit": 1, "tree": 2, "blob": 3}
_REGULAR = 0o100000
_AUTHOR = "PatchBench <patchbench@localhost>"
# The index is made before any folder exists, so git must go by a file's size and time alone.
_CONFIG = b"""[core]
\trepositoryformatversion = 0
\tfilemode = true
\tlogallrefupdates = true
\tcheckStat = minimal
\ttrustctime = false
[gc]
\tauto = 0
[user]
\tname = Agent
\temail = agent@localhost
"""
_EXCLUDE = b"__pycache__/\n.pytest_cache/\n.hypothesis/\n.coverage\n"
# The commit holds each file byte for byte, whatever the project's own attributes ask for.
_ATTRIBUTES = b"* -text -ident -filter -working-tree-encoding\n"


class Packed(NamedTuple):
    name: bytes  # the object's SHA-1
    entry: bytes  # as it stands in a pack
    checksum: int


class Tracked(NamedTuple):
    path: str
    mode: int
    time: int
    size: int
    blob: Packed


def blob(data: bytes) -> Packed:
    return _packed("blob", data)


def files(tracked: Sequence[Tracked], time: int) -> dict[str, bytes]:
    """Everything in `.git`, by its path in the project."""
    tracked = sorted(tracked, key=lambda file: file.path.encode())
    trees = _trees(tracked)
    stamp = f"{_AUTHOR} {time} +0000"
    text = f"tree {trees[-1].name.hex()}\nauthor {stamp}\ncommitter {stamp}\n\nInitial commit\n"
    commit = _packed("commit", text.encode())
    pack, lookup = _pack([commit, *trees, *(file.blob for file in tracked)])
    stem = f".git/objects/pack/pack-{pack[-20:].hex()}"
    return {
        ".git/HEAD": b"ref: refs/heads/main\n",
        ".git/config": _CONFIG,
        ".git/index": _index(tracked),
        ".git/info/exclude": _EXCLUDE,
        ".git/info/attributes": _ATTRIBUTES,
        ".git/refs/heads/main": f"{commit.name.hex()}\n".encode(),
        f"{stem}.pack": pack,
        f"{stem}.idx": lookup,
    }


def _packed(kind: str, data: bytes) -> Packed:
    head, rest = [_TYPES[kind] << 4 | len(data) & 0xF], len(data) >> 4
    while rest:
        head[-1] |= 0x80
        head.append(rest & 0x7F)
        rest >>= 7
    entry = bytes(head) + zlib.compress(data, 1)
    return Packed(_sha1(f"{kind} {len(data)}\0".encode() + data), entry, zlib.crc32(entry))


def _trees(tracked: Iterable[Tracked]) -> list[Packed]:
    """The project's own tree comes last. Sorted paths are already in the order that trees want."""
    trees: list[Packed] = []
    names: list[str] = []  # the folders that are open, outermost first
    rows: list[list[bytes]] = [[]]

    def close_folder() -> None:
        trees.append(_packed("tree", b"".join(rows.pop())))
        rows[-1].append(f"40000 {names.pop()}\0".encode() + trees[-1].name)

    for file in tracked:
        *folders, name = file.path.split("/")
        while names != folders[: len(names)]:
            close_folder()
        for folder in folders[len(names) :]:
            names.append(folder)
            rows.append([])
        rows[-1].append(f"{_REGULAR | file.mode:o} {name}\0".encode() + file.blob.name)
    while names:
        close_folder()
    return [*trees, _packed("tree", b"".join(rows[0]))]


def _pack(repeated: Iterable[Packed]) -> tuple[bytes, bytes]:
    objects = sorted(set(repeated))
    head = b"PACK" + struct.pack(">II", 2, len(objects))
    pack = _sealed([head, *(packed.entry for packed in objects)])
    offsets = accumulate((len(packed.entry) for packed in objects[:-1]), initial=len(head))
    first_bytes = Counter(packed.name[0] for packed in objects)
    lookup = [
        b"\xfftOc" + struct.pack(">257I", 2, *accumulate(first_bytes[n] for n in range(256))),
        *(packed.name for packed in objects),
        struct.pack(f">{len(objects)}I", *(packed.checksum for packed in objects)),
        struct.pack(f">{len(objects)}I", *offsets),
        pack[-20:],
    ]
    return pack, _sealed(lookup)


def _index(tracked: Sequence[Tracked]) -> bytes:
    parts = [b"DIRC" + struct.pack(">II", 2, len(tracked))]
    for file in tracked:
        path = file.path.encode()
        status = (0, 0, file.time, 0, 0, 0, _REGULAR | file.mode, 0, 0, file.size)
        entry = struct.pack(">10I20sH", *status, file.blob.name, min(len(path), 0xFFF)) + path
        parts.append(entry + bytes(8 - len(entry) % 8))
    return _sealed(parts)


def _sealed(parts: list[bytes]) -> bytes:
    data = b"".join(parts)
    return data + _sha1(data)


def _sha1(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()
