"""Turns requirements into exact versions."""

import tempfile
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from patchbench.venvs import uv
from patchbench.venvs.wheels import with_built_wheels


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
        before: Take only the releases from before this day.
        preferred: Versions to stay with where they will do, as `name==version`.
    """
    with tempfile.TemporaryDirectory(prefix="patchbench-resolve-") as scratch:
        wanted, excluded = Path(scratch, "wanted.in"), Path(scratch, "excluded.in")
        wanted.write_text("".join(f"{requirement}\n" for requirement in requirements), "utf-8")
        excluded.write_text(without or "")
        options = [str(wanted), "--excludes", str(excluded), "--python", uv.find_python(python)]
        Path(scratch, "pins.txt").write_text("\n".join(preferred))
        options += ["--output-file", f"{scratch}/pins.txt", "--no-header", "--no-annotate"]
        options += ["--exclude-newer", before.isoformat()] if before else []
        pins = with_built_wheels(python, lambda wheels: uv.pip("compile", *options, wheels=wheels))
    return tuple(pins.split())
