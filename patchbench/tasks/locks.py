"""lock.json: the exact versions that building chose for a written project's `python`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from patchbench.errors import InputError
from patchbench.tasks import files
from patchbench.tasks.options import WRITTEN, format_of
from patchbench.venvs.lock import Lock

LOCK = "lock.json"


def _asked(options: Mapping[str, Any]) -> dict[str, Any]:
    return {"python": options["python"], "packages": sorted(options.get("packages", ()))}


def read_lock(folder: Path, options: Mapping[str, Any]) -> Lock | None:
    """None if the project asks for no Python of its own."""
    if "python" not in options:
        return None
    if not (folder / LOCK).exists():
        raise files.stale(folder, f"has no {LOCK}")
    try:
        document = files.read_object(folder / LOCK)
    except InputError:
        raise files.stale(folder, f"has a damaged {LOCK}") from None
    format_of(document, folder / LOCK)
    if document.get("asked") != _asked(options):
        raise files.stale(folder, "asks for another Python or other packages than it has locked")
    try:
        return Lock.from_json(document.get("lock"))
    except InputError as error:
        raise files.stale(folder, f"has a damaged {LOCK} ({error})") from None


def write_lock(folder: Path, options: Mapping[str, Any], lock: Lock) -> None:
    document = {"format": WRITTEN, "asked": _asked(options), "lock": lock.to_json()}
    files.write_object(folder / LOCK, document)
