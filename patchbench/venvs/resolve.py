"""Turns requirements into exact versions."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from patchbench.venvs import uv
from patchbench.venvs.wheels import with_built_wheels

_TOO_EARLY = re.compile(
    r"`([\w.-]+)` was filtered by `exclude-newer|Wheels are required for `([\w.-]+)`"
)
_LATER = timedelta(days=366)


def as_requirement(text: object) -> Requirement | None:
    """None for anything but a name with extras, versions and a marker: a URL, path or option."""
    try:
        requirement = Requirement(text) if isinstance(text, str) else None
    except InvalidRequirement:
        return None
    archive = (".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
    if requirement is None or requirement.url or requirement.name.endswith(archive):
        return None
    # `===` compares strings, so anything at all may follow it.
    return None if any(s.operator == "===" for s in requirement.specifier) else requirement


def resolve(
    python: str,
    requirements: Iterable[Requirement],
    without: str | None = None,
    before: date | None = None,
    preferred: Iterable[str] = (),
) -> tuple[str, ...]:
    """A `name==version` for each package that is needed. Raises `uv.UvError` if there is none.

    Args:
        python: A version such as 3.11.
        without: The project's name. A plugin that depends on it must not bring in a clean copy.
        before: Take the releases from before this day, or a later one of a package that had none
            to install by then.
        preferred: Versions to stay with where they will do, as `name==version`.
    """
    with tempfile.TemporaryDirectory(prefix="patchbench-resolve-") as scratch:
        wanted, excluded = Path(scratch, "wanted.in"), Path(scratch, "excluded.in")
        wanted.write_text("".join(f"{requirement}\n" for requirement in requirements), "utf-8")
        excluded.write_text(without or "")
        options = [str(wanted), "--excludes", str(excluded), "--python", uv.find_python(python)]
        Path(scratch, "pins.txt").write_text("\n".join(preferred))
        options += ["--output-file", f"{scratch}/pins.txt", "--no-header", "--no-annotate"]
        pins = with_built_wheels(python, partial(_compile, options, before, {}))
    return tuple(pins.split())


def _compile(
    options: Sequence[str], before: date | None, later: dict[str, date], wheels: Sequence[Path]
) -> str:
    """`later` holds the packages that have a day of their own, and gains those that need one."""
    while True:
        days = [f"--exclude-newer={before}"] if before else []
        days += [f"--exclude-newer-package={name}={day}" for name, day in later.items()]
        try:
            return uv.pip("compile", *options, *days, wheels=wheels)
        except uv.UvError as error:
            named = {"".join(match) for match in _TOO_EARLY.findall(error.output)}
            moved = {n: later.get(n, before) + _LATER for n in named} if before else {}
            moved = {name: day for name, day in moved.items() if day < date.today() + _LATER}
            if not moved:
                raise
            later |= moved
