"""Reads back a list of tasks: the table or the JSON of `tasks list`, or one id a line."""

import json
import os
import sys

from patchbench.errors import InputError
from patchbench.tasks.files import as_text, read_bytes


def read_task_list(path: str | os.PathLike[str]) -> list[str]:
    """`-` is standard input."""
    name = os.fspath(path)
    text = as_text(sys.stdin.buffer.read() if name == "-" else read_bytes(name), name).strip()
    if text.startswith("["):
        try:
            ids = [row if isinstance(row, str) else str(row["id"]) for row in json.loads(text)]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(f"{name} is not what `patchbench tasks list --json` prints") from None
    else:
        rows = [line.split() for line in text.split("\n")]
        ids = [row[0] for row in rows if row and row[:2] != ["id", "split"]]
    if not ids:
        raise InputError(f"{name} lists no task")
    return ids
