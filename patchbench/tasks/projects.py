"""Reading a project in either task format, and storing one."""

from pathlib import Path

from patchbench.tasks.hashed import read_hashed
from patchbench.tasks.hashed import write_hashed as write_project
from patchbench.tasks.options import HASHED, format_of, read_options
from patchbench.tasks.task import Project
from patchbench.tasks.written import read_written

__all__ = ["read_project", "write_project"]


def read_project(folder: Path) -> Project:
    options = read_options(folder)
    read = read_hashed if format_of(options, folder) == HASHED else read_written
    return read(folder, options)
