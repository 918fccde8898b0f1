"""Putting any task on the project backend, in a virtual environment that holds only pytest."""

import sys
from dataclasses import replace
from functools import cache

from packaging.requirements import Requirement

from patchbench.grading.grader import Grader
from patchbench.venvs.lock import Lock
from patchbench.venvs.resolve import resolve

THIS_PYTHON = "{}.{}".format(*sys.version_info)


@cache
def lock_of(*requirements, python=THIS_PYTHON):
    return Lock(python, resolve(python, [Requirement(r) for r in requirements or ["pytest"]]))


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
