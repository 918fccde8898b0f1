"""The memory of a process and all its descendants, with shared pages counted once."""

from contextlib import suppress
from pathlib import Path


def family(pid: int) -> list[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    members = [pid]
    for member in members:
        members += [child for child, parent in parents.items() if parent == member]
    return members


def mebibytes(pid: int) -> float:
    total = 0
    for member in family(pid):
        with suppress(OSError, IndexError):
            total += int(
                Path(f"/proc/{member}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
            )
    return total / 1024
