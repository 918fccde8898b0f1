"""Say where the cache of virtual environments is and what it holds, or empty it."""

import argparse
import json

from patchbench import limits
from patchbench.errors import InputError
from patchbench.text import one_line
from patchbench.venvs import cache
from patchbench.venvs.lock import Lock
from patchbench.venvs.venv import RECORD


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clear", action="store_true", help="empty it; what is needed again is built again"
    )


def run(args: argparse.Namespace) -> int:
    root = cache.root()
    total = _megabytes(cache.disk_bytes(root / part for part in cache.PARTS))
    if args.clear:
        cache.clear()
        print(f"Cleared {root}, which held {total}.")
        return 0
    rows = []
    for record in (root / cache.VENVS).glob(f"*/{RECORD}"):
        try:
            lock = Lock.from_json(json.loads(record.read_bytes())["lock"])
        except (InputError, OSError, ValueError, LookupError, TypeError):
            continue
        name = f"{lock.own.name} {lock.own.version}" if lock.own else "(no project)"
        size = _megabytes(cache.disk_bytes([record.parent]))
        holds = f"Python {lock.python:5} {len(lock.packages):4} packages"
        rows.append(f"  {one_line(name, 40):30} {holds} {size:>10}")
    print(root)
    noun = "virtual environment" if len(rows) == 1 else "virtual environments"
    print(f"{len(rows)} {noun}, in {total} with the files that they share")
    for row in sorted(rows):
        print(row)
    return 0


def _megabytes(size: int) -> str:
    return f"{size / limits.MIB:.1f} MiB"
