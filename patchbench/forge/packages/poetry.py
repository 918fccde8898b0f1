"""Writes the dependency tables of Poetry and Pipenv as ordinary requirements."""

import re
from collections.abc import Mapping
from typing import Any


def requirements(packages: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """The required and the optional ones."""
    required: list[str] = []
    optional: list[str] = []
    for name, value in packages.items():
        for choice in value if isinstance(value, list) else [value]:
            details = choice if isinstance(choice, dict) else {"version": choice}
            if name != "python":
                (optional if details.get("optional") else required).append(_line(name, details))
    return required, optional


def _line(name: str, details: Mapping[str, Any]) -> str:
    # The index's package of that name may be anybody's, so this stays a link, and is passed over.
    if place := next((details[key] for key in ("git", "path", "url") if key in details), None):
        return f"{name} @ {place}"
    extras = details.get("extras")
    wanted = f"[{','.join(map(str, extras))}]" if isinstance(extras, list) else ""
    pythons = re.findall(r"([<>=!~]+)([^,]+)", versions(details.get("python")))
    markers = [f"python_version {operator} '{version}'" for operator, version in pythons]
    markers += [f"({details['markers']})"] if "markers" in details else []
    markers += [f"sys_platform == '{details['platform']}'"] if "platform" in details else []
    line = f"{name}{wanted}{versions(details.get('version'))}"
    return f"{line}; {' and '.join(markers)}" if markers else line


def versions(constraint: Any) -> str:
    """For example, `>=1.2,<2` for `^1.2`. Of alternatives, the last is taken."""
    last = constraint.rpartition("|")[2] if isinstance(constraint, str) else ""
    clauses = []
    for operator, version in re.findall(r"([<>=!~^]*)\s*(\d[\w.*+]*)", last):
        numbers = [int(part) for part in re.findall(r"\d+", re.split(r"[^\d.]", version)[0])]
        if operator in ("^", "~"):
            first = next((i for i, number in enumerate(numbers) if number), len(numbers) - 1)
            at = first if operator == "^" else min(1, len(numbers) - 1)
            ceiling = ".".join(map(str, [*numbers[:at], numbers[at] + 1]))
            clauses.append(f">={version},<{ceiling}")
        else:
            clauses.append(("==" if operator in ("", "=") else operator) + version)
    return ",".join(clauses)
