"""Locks the Python and the packages that a written project asks for in project.json."""

from contextlib import suppress
from pathlib import Path

from patchbench.errors import TaskError
from patchbench.tasks.locks import read_lock, write_lock
from patchbench.tasks.options import SETTINGS, read_options
from patchbench.venvs.lock import Lock


def lock_if_needed(folder: Path) -> None:
    """A lock that still fits is kept, so building again never moves a version."""
    options = read_options(folder)
    with suppress(TaskError):
        read_lock(folder, options)
        return
    from patchbench.venvs.resolve import as_requirement, resolve  # slow to import
    from patchbench.venvs.uv import UvError

    requirements = []
    for text in ("pytest", *options.get("packages", ())):
        if not (requirement := as_requirement(text)):
            raise TaskError(
                f"{folder / SETTINGS}: {text!r:.80} is not a requirement such as numpy or "
                "numpy>=1.24; a URL, a path or an option cannot be locked"
            )
        requirements.append(requirement)
    try:
        pins = resolve(options["python"], requirements)
    except UvError as error:
        step = "mend its packages" if error.no_solution else "check that pip reaches its index"
        raise TaskError(f"{folder / SETTINGS} cannot be locked: {error}; {step}") from None
    write_lock(folder, options, Lock(options["python"], pins))
