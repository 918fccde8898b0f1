"""A virtual environment that is built, and what a confined command needs in order to use it."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

# The record lies beside the environment and not in it, where a package could overwrite it.
RECORD, PREFIX = "record.json", "venv"
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


@dataclass(frozen=True, slots=True)
class Venv:
    prefix: str
    interpreter_paths: tuple[str, ...]  # the base interpreter's program, then its folders

    @classmethod
    def found_in(cls, folder: Path) -> Self | None:
        """None if nothing is built there, or if its interpreter has been removed since."""
        try:
            paths = json.loads((folder / RECORD).read_bytes())["interpreter_paths"]
        except (OSError, ValueError, LookupError, TypeError):
            return None
        venv = cls(str(folder / PREFIX), tuple(paths))
        return venv if os.path.exists(venv.python) else None

    @property
    def python(self) -> str:
        return f"{self.prefix}/bin/python"

    @property
    def readable(self) -> tuple[str, ...]:
        """The paths that a jail must let a command read and run."""
        return (self.prefix, *self.interpreter_paths)

    @property
    def site_packages(self) -> Path:
        return next(Path(self.prefix).glob("lib/python*/site-packages"))

    def module_names(self) -> set[str]:
        """The top-level names that the installed packages provide."""
        return {re.split(r"[.-]", name)[0] for name in os.listdir(self.site_packages)}

    def variables(self, testbed: str, pythonpath: Sequence[str]) -> dict[str, str]:
        """Makes `python` this one, and the files in `testbed` the ones that it imports."""
        roots = (os.path.normpath(os.path.join(testbed, root)) for root in pythonpath)
        return {
            "PATH": f"{self.prefix}/bin:{SYSTEM_PATH}",
            "VIRTUAL_ENV": self.prefix,
            "PYTHONPATH": os.pathsep.join(roots),
            "PYTHONNOUSERSITE": "1",
        }
