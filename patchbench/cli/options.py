"""The options of the commands that make tasks from a stranger's project."""

import argparse
import os
from pathlib import Path

from patchbench.errors import InputError

RESUME = "Interrupted. The same command goes on from here."


def add_environment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--python", metavar="X.Y", help="an installed Python, from 3.8 on, to run the tests in"
    )
    parser.add_argument(
        "--with",
        dest="added",
        action="extend",
        nargs="+",
        default=[],
        metavar="REQUIREMENT",
        help="install this too, such as pyyaml or 'numpy<2'; may be repeated",
    )


def check_count(count: int | None) -> None:
    if count is not None and count < 1:
        raise InputError(f"--count must be 1 or more, not {count}.")


def check_out(out: Path, source: str | None = None) -> None:
    out = out.resolve()
    nearest = next(path for path in (out, *out.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"--out needs a folder that can be written, and {nearest} is not one.")
    if source and out == Path(source).resolve():
        raise InputError("--out is the project's own folder. Choose another.")
