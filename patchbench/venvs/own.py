"""The project's own metadata: read from its wheel, and installed as a wheel that holds no code."""

import configparser
import email.parser
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from patchbench.errors import InputError
from patchbench.venvs.lock import OwnDistribution, canonical

_ROOTS_SCRIPT = Path(__file__).with_name("scripts") / "project_roots.py"
_WHEEL = "Wheel-Version: 1.0\nGenerator: patchbench\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_LONG_FIELDS = ("description", "dynamic", "license-file")


def described(
    name: str,
    version: str,
    entry_points: Iterable[tuple[str, str, str]],
    fields: Iterable[tuple[str, str]],
) -> OwnDistribution:
    """A distribution with those of the entry points and metadata fields that a lock can hold."""
    try:
        version = str(Version(version))
    except InvalidVersion:
        version = "0"
    own = OwnDistribution(re.sub(r"[^A-Za-z0-9._-]+", "-", name).strip("._-") or "project", version)
    for group, label, target in entry_points:
        with suppress(InputError):
            entry = (group, label, re.sub(r"\s|\[.*", "", target))
            own = replace(own, entry_points=(*own.entry_points, entry))
    for field, value in fields:
        if field.lower() not in _LONG_FIELDS:
            with suppress(InputError):
                own = replace(own, metadata=(*own.metadata, (field, value)))
    return own


def from_metadata(metadata: str, entry_points: str) -> OwnDistribution:
    """Given the texts of a wheel's METADATA and entry_points.txt."""
    fields = email.parser.HeaderParser().parsestr(metadata)
    parser = configparser.RawConfigParser(delimiters=("=",), strict=False)
    parser.optionxform = str  # type: ignore[assignment, method-assign]
    with suppress(configparser.Error):
        parser.read_string(entry_points)
    entries = [(group, *entry) for group in parser.sections() for entry in parser.items(group)]
    pairs = [(field, str(value)) for field, value in fields.items()]
    return described(fields.get("Name", ""), fields.get("Version", ""), entries, pairs)


def write_wheel(own: OwnDistribution, folder: Path) -> Path:
    """Installing this makes the dist-info folder and the console scripts."""
    stem = f"{canonical(own.name).replace('-', '_')}-{own.version}"
    fields = [("Metadata-Version", "2.4"), ("Name", own.name), ("Version", own.version)]
    groups = defaultdict(list)
    for group, name, target in own.entry_points:
        groups[group].append(f"{name} = {target}\n")
    info = {
        "METADATA": "".join(f"{field}: {value}\n" for field, value in (*fields, *own.metadata)),
        "WHEEL": _WHEEL,
        "entry_points.txt": "".join(f"[{g}]\n{''.join(lines)}\n" for g, lines in groups.items()),
        "top_level.txt": "".join(f"{module}\n" for module in own.modules),
    }
    files = {f"{stem}.dist-info/{name}": text for name, text in info.items()}
    files["_project_roots.py"] = _ROOTS_SCRIPT.read_text()
    files["_project_roots.pth"] = f"import _project_roots; _project_roots.add(*{own.roots!a})\n"
    record = f"{stem}.dist-info/RECORD"
    files[record] = "".join(f"{name},,\n" for name in [*files, record])
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return path
