"""One row of SWE-bench, SWE-Gym or SWE-rebench. Its hints and shell commands are not kept."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from patchbench.errors import InputError
from patchbench.text import normalised
from patchbench.venvs.resolve import as_requirement

_SHAPES = {
    "instance_id": (r"[A-Za-z0-9][\w.+-]{0,199}", "a name such as owner__name-123"),
    "repo": (r"[A-Za-z0-9][\w.-]*/\w[\w.-]*", "owner/name"),
    "base_commit": (r"[0-9a-fA-F]{7,64}", "the hash of a commit"),
    "patch": (r"(?s).*\S.*", "a diff"),
    "test_patch": (r"(?s).*", "a diff"),
    "problem_statement": (r"(?s).*\S.*", "some text"),
}
_DIFFICULTIES = {
    "<15 min fix": "easy",
    "15 min - 1 hour": "medium",
    "1-4 hours": "hard",
    ">4 hours": "hard",
}
_PIN = re.compile(r"(?m)^[A-Za-z0-9][\w.-]*==\d[\w.]*$")


@dataclass(frozen=True, slots=True)
class Instance:
    id: str
    repo: str
    base_commit: str
    patch: str
    test_patch: str
    statement: str
    fail_to_pass: tuple[str, ...]
    pass_to_pass: tuple[str, ...]
    day: date | None = None
    version: str = ""
    difficulty: str = "unknown"
    # The rest is from SWE-rebench's `install_config` and `requirements`.
    python: str | None = None
    packages: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    pins: tuple[str, ...] = ()


def read_instance(row: Mapping[str, Any]) -> Instance:
    for key, (pattern, wanted) in _SHAPES.items():
        if key not in row:
            raise InputError(f"it has no {key}")
        if not (isinstance(row[key], str) and re.fullmatch(pattern, row[key], re.ASCII)):
            raise InputError(f"its {key} must be {wanted}, not {row[key]!r:.60}")
    name, repo, commit, patch, test_patch, statement = (row[key] for key in _SHAPES)
    config = _decoded(row.get("install_config"))
    config = config if isinstance(config, dict) else {}
    python = re.match(r"[23]\.\d{1,2}(?!\d)", str(config.get("python")))
    packages = [*_words(config.get("pip_packages")), *_words(config.get("packages"))]
    extras = re.findall(r"\.\[([\w ,.-]+)\]", str(config.get("install")))
    return Instance(
        *(name, repo, commit, patch, test_patch),
        normalised(statement).encode(errors="replace").decode().strip(),
        _tests(row, "FAIL_TO_PASS"),
        _tests(row, "PASS_TO_PASS"),
        _day(row.get("created_at")),
        str(row.get("version") or ""),
        _DIFFICULTIES.get(str(row.get("difficulty")), "unknown"),
        python[0] if python else None,
        tuple(
            p for p in packages if as_requirement(p) and not p.endswith((".txt", ".yml", ".yaml"))
        ),
        tuple(f".[{names}]" for names in extras),
        tuple(_PIN.findall(normalised(str(row.get("requirements"))))),
    )


def _decoded(value: Any) -> Any:
    """Lists and objects often come as JSON in a string."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value


def _words(value: Any) -> list[str]:
    items = value.split() if isinstance(value, str) else value if isinstance(value, list) else []
    return [item.strip("'\"") for item in items if isinstance(item, str)]


def _tests(row: Mapping[str, Any], key: str) -> tuple[str, ...]:
    if key not in row:
        raise InputError(f"it has no {key}")
    names = _decoded(row[key]) or []
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError(f"its {key} must be a list of tests, not {row[key]!r:.60}")
    return tuple(dict.fromkeys(name.encode(errors="replace").decode() for name in names))


def _day(value: Any) -> date | None:
    """`Dataset.to_json` writes a time as milliseconds."""
    try:
        if isinstance(value, str):
            found = date.fromisoformat(value[:10])
        else:
            found = datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC).date()
    except (TypeError, ValueError, OverflowError, OSError):
        return None
    return min(found, date.today())
