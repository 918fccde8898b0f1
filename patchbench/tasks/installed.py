"""The top-level modules that a project's code can import from outside the project."""

import re
import sys
from collections.abc import Iterable

from patchbench.tasks.task import Project

_PYTEST = "pytest _pytest py pluggy iniconfig packaging pygments tomli exceptiongroup attr attrs"
_ALWAYS_THERE = "patchbench pyseccomp tzdata setuptools pkg_resources pip __main__"
# A project's Python may be older or newer than this one.
_IN_OTHER_PYTHONS = "annotationlib asynchat asyncore compression distutils imp test"
_AFTER_NAME = re.compile(r"[^\w.-].*")


def installed_names(project: Project) -> set[str]:
    """The standard library, pytest, and the project's packages with all that they require."""
    names = {*sys.stdlib_module_names, *f"{_PYTEST} {_ALWAYS_THERE} {_IN_OTHER_PYTHONS}".split()}
    names |= {plugin.partition(".")[0] for plugin in project.settings.plugins}
    lock = project.lock
    for requirement in (*project.settings.packages, *(lock.packages if lock else ())):
        names |= _likely_modules(_distribution(requirement))
    return names if lock else names | _modules_on_this_host(project.settings.packages)


def _distribution(requirement: str) -> str:
    return _AFTER_NAME.sub("", requirement).lower().replace("-", "_")


def _likely_modules(distribution: str) -> set[str]:
    """A lock names no modules, but PyYAML gives `yaml`, and python-dateutil `dateutil`."""
    name = distribution.partition(".")[0]
    return {name, name.removeprefix("python_").removeprefix("py").removesuffix("_py")}


def _modules_on_this_host(requirements: Iterable[str]) -> set[str]:
    from importlib import metadata  # It is slow to import and seldom needed.

    names, pending = set(), list(map(_distribution, requirements))
    for wanted in pending:
        for found in metadata.distributions(name=wanted):
            names |= {file.parts[0].partition(".")[0] for file in found.files or ()}
            needed = {_distribution(r) for r in found.requires or () if "extra ==" not in r}
            pending += needed - set(pending)
    return names
