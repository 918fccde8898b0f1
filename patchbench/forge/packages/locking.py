"""Settles a project's Python and the exact versions of its packages."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from patchbench.errors import InputError
from patchbench.forge.packages.choice import Choice
from patchbench.venvs import uv
from patchbench.venvs.lock import Lock, OwnDistribution, canonical
from patchbench.venvs.resolve import resolve
from patchbench.venvs.wheels import UnbuildableError

OUR_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def admits_our_python(requires_python: str) -> bool:
    try:
        return SpecifierSet(requires_python).contains(f"{OUR_PYTHON}.{sys.version_info.micro}")
    except InvalidSpecifier:
        return True


def python_for(requires_python: str) -> str:
    """Ours if the project allows it, or else the first one found that it does allow."""
    if admits_our_python(requires_python):
        return OUR_PYTHON
    program = uv.find_python(f"{SpecifierSet(requires_python) & '>=3.8'}")
    command = [program, "-I", "-S", "-c", "import sys; print(*sys.version_info[:2], sep='.')"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def lock_for(
    python: str,
    own: OwnDistribution,
    choice: Choice,
    added: Sequence[Requirement],
    announce: Callable[[str], None],
    *,
    before: date | None = None,
    preferred: Sequence[str] = (),
) -> Lock:
    """What the user `added` overrides what the project says of the same package.

    A project's lists can be stale, or meant for another Python. So a requirement of its tests that
    cannot be met loses its versions, and failing that is left out.
    """
    overridden = {canonical(r.name) for r in added}
    runtime, for_tests = (
        [r for r in part if canonical(r.name) not in overridden]
        for part in (choice.runtime, choice.for_tests)
    )
    attempt = partial(resolve, python, without=own.name, before=before, preferred=preferred)

    def pins_or_error(requirements: Sequence[Requirement]) -> tuple[str, ...] | Exception:
        try:
            return attempt(requirements)
        except UnbuildableError as error:
            return error
        except uv.UvError as error:
            if not error.no_solution:
                raise
            return error

    wanted = [Requirement("pytest"), *runtime, *added]
    if isinstance(pins := pins_or_error([*wanted, *for_tests]), tuple):
        return Lock(python, pins, own)
    if not isinstance(pins := pins_or_error(wanted), tuple):
        raise InputError(
            f"What {own.name} needs cannot be installed for Python {python}: "
            f"{str(pins).rstrip('.')}. Check the names and pip's index (`pip config list`), give "
            "a version that can be had with --with 'NAME==VERSION', or try another --python."
        )
    for requirement in for_tests:
        loose = Requirement(str(requirement))
        loose.specifier = SpecifierSet()
        for candidate in dict.fromkeys([requirement, loose]):
            if isinstance(found := pins_or_error([*wanted, candidate]), tuple):
                wanted, pins = [*wanted, candidate], found
                if candidate is not requirement:
                    announce(f"{requirement} cannot be met, so another version is taken")
                break
        else:
            announce(f"going on without {requirement}, which cannot be installed: {found}")
    return Lock(python, pins, own)
