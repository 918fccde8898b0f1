"""Telling a fault of the host from a fault of the patch, by signs that a patch cannot give."""

import os
from collections.abc import Iterable

from patchbench import limits
from patchbench.errors import SandboxError

# With less than this free, any failure may be the disk's, even if the code hid the error.
_FULL_BYTES = 256 * limits.KIB
_FULL_FILES = 16


def check_disk(folder: str, complained: bool) -> None:
    """Raise SandboxError if a failure may be due to the disk that `folder` is on.

    A check that `complained` of a full disk is believed if a patch's allowance would not fit.
    """
    try:
        disk = os.statvfs(folder)
    except OSError:
        raise SandboxError("the grader's temp folder was removed") from None
    bytes_needed = limits.DISK_BYTES if complained else _FULL_BYTES
    files_needed = limits.DISK_FILES if complained else _FULL_FILES
    # A file system that has no such limit reports a total of zero.
    if (disk.f_blocks and disk.f_bavail * disk.f_frsize < bytes_needed) or (
        disk.f_files and disk.f_favail < files_needed
    ):
        raise SandboxError("the temp directory's disk is full; free some space, or set TMPDIR")


def any_removed(folder: str, paths: Iterable[str]) -> bool:
    return not all(os.access(f"{folder}/{path}", os.F_OK) for path in paths)
