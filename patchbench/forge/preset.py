"""Real libraries that forge well. They are downloaded on the user's machine, pinned by hash."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from patchbench.forge.discovery.found import FoundProject, open_source


class Library(NamedTuple):
    tasks: int  # at most
    on_fork_server: bool
    sha256: str


def _listed() -> dict[str, Library]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {pin: Library(int(tasks), where == "fork", sha256) for pin, tasks, where, sha256 in rows}


LIBRARIES = _listed()


def open_library(pin: str) -> FoundProject:
    source = open_source(pin, sha256=LIBRARIES[pin].sha256)
    if not LIBRARIES[pin].on_fork_server:
        return source
    needed = ("packaging",) if "packaging" in source.layout.imports else ()  # It comes with pytest.
    return replace(source, fork_server_packages=needed)
