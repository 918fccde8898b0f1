"""Putting any task on the project backend, in a virtual environment that holds only pytest."""

import os
import shutil
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from patchbench.grading.grader import Grader
from patchbench.venvs.lock import Lock
from patchbench.venvs.resolve import resolve

THIS_PYTHON = "{}.{}".format(*sys.version_info)


@cache
def lock_of(*requirements, python=THIS_PYTHON):
    return Lock(python, resolve(python, [Requirement(r) for r in requirements or ["pytest"]]))


def use_python(version, monkeypatch):
    """Take it from the PATH or from pyenv, or skip the test."""
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    for folder in versions.glob(f"{version}.*/bin"):
        monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    if not shutil.which(f"python{version}"):
        pytest.skip(f"Python {version} is not installed")
    return version


@cache
def _locked(project):
    return replace(project, lock=project.lock or lock_of())


class OnProjectBackend(Grader):
    @classmethod
    @cache
    def shared(cls):
        return cls()

    def grade(self, task, *arguments, **options):
        return super().grade(replace(task, project=_locked(task.project)), *arguments, **options)
