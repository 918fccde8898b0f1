"""What a file holds once it is unpacked. Archives are known by their content, not their names."""

import bz2
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from patchbench import limits

_DEPTH = 3
_STREAMS = 2000
# Git keeps its objects, packs and bundles as zlib streams.
_ZLIB_START = re.compile(rb"\x78[\x01\x5e\x9c\xda]")
_GIT_PACK = re.compile(rb"(?s)(# v\d git bundle\n.*?)?PACK\0\0\0")
_BROKEN = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError)


def contents(data: bytes) -> Iterator[bytes]:
    """The data and all that is packed in it, up to a limit. A tar file can be read as it is."""
    pending, room = [(data, 0)], limits.UNPACKED_BYTES
    for content, depth in pending:
        yield content
        for member in _members(content) if depth < _DEPTH and room > 0 else ():
            pending.append((member, depth + 1))
            room -= len(member)
            if room <= 0:
                break


def _members(data: bytes) -> Iterator[bytes]:
    most = limits.UNPACKED_BYTES
    with suppress(*_BROKEN, zipfile.BadZipFile):
        if data.startswith(b"\x1f\x8b"):
            yield zlib.decompressobj(wbits=31).decompress(data, most)
        elif data.startswith(b"BZh"):
            yield bz2.BZ2Decompressor().decompress(data, most)
        elif data.startswith((b"\xfd7zXZ", b"\x5d\0\0")):
            yield lzma.LZMADecompressor(memlimit=limits.MEMORY_BYTES).decompress(data, most)
        elif _ZLIB_START.match(data) or _GIT_PACK.match(data):
            for start in islice(_ZLIB_START.finditer(data), _STREAMS):
                with suppress(zlib.error):
                    yield zlib.decompressobj().decompress(memoryview(data)[start.start() :], most)
        elif b"PK\x05\x06" in data:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for entry in archive.infolist()[:_STREAMS]:
                    with suppress(*_BROKEN, zipfile.BadZipFile), archive.open(entry) as member:
                        yield member.read(most)
