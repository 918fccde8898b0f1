"""Reads the rows of a data file: JSON Lines, a JSON list, or a JSON object of rows by their id."""

import codecs
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from patchbench.errors import InputError
from patchbench.text import one_line

Row = TypeVar("Row")
ID = "instance_id"


def read_rows(path: Path, read: Callable[[dict[str, Any]], Row]) -> tuple[list[Row], list[str]]:
    """What `read` makes of each row, and a sentence for each one that raised InputError."""
    rows, problems = [], []
    for where, value in _values(path):
        try:
            if isinstance(value, Exception):
                raise InputError(f"it is not valid JSON ({getattr(value, 'msg', value)})")
            if not isinstance(value, dict):
                raise InputError("it is not a JSON object")
            rows.append(read(value))
        except InputError as error:
            problems.append(f"{path}, {where}: {one_line(str(error))}")
    if not rows:
        raise InputError(problems[0] if problems else f"{path} holds no rows")
    return rows, problems


def _values(path: Path) -> Iterator[tuple[str, Any]]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data.startswith(b"PAR1"):
        raise InputError(f"{path} is Parquet; save it as JSON Lines, as `Dataset.to_json` does")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    whole = _parsed(data)
    if isinstance(whole, list):
        yield from ((f"row {number}", row) for number, row in enumerate(whole, 1))
    elif isinstance(whole, dict) and ID not in whole:
        for key, row in whole.items():
            yield f"row {key!a:.80}", {ID: key, **row} if isinstance(row, dict) else row
    elif isinstance(whole, dict):
        yield "line 1", whole
    elif data.lstrip().partition(b"\n")[0].strip() in (b"[", b"{", b"[{"):
        raise InputError(f"{path} is not valid JSON: {whole}")
    else:
        lines = enumerate(data.splitlines(), 1)
        yield from ((f"line {number}", _parsed(line)) for number, line in lines if line.strip())


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        return error
