"""Reads every list of requirements that a project keeps. The files are data, and never run.

The lists hold the project's own lines. `.[name]` stands for one of its extras, and `group:name` for
one of its dependency groups.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from patchbench.forge.discovery.metadata import literal, read_ini, read_toml, setup_arguments, table
from patchbench.forge.packages import poetry, requirement_files


@dataclass
class Declared:
    runtime: list[str] = field(default_factory=list)
    extras: dict[str, list[str]] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)
    # Other lists, each under a name that says what it is for, such as "requirements/tests".
    lists: list[tuple[str, list[str]]] = field(default_factory=list)
    requires_python: str = ""


def read_declared(root: Path, paths: Sequence[str]) -> Declared:
    pyproject = read_toml(root / "pyproject.toml")
    project, tool = table(pyproject, "project"), table(pyproject, "tool")
    options = read_ini(root / "setup.cfg", "options") or {}
    setup = {name: literal(value) for name, value in setup_arguments(root / "setup.py").items()}

    found = Declared()
    for lines in (
        project.get("dependencies"),
        *(t.get("install_requires") for t in (options, setup)),
    ):
        found.runtime += _lines(lines)
    for extras in (
        table(project, "optional-dependencies"),
        table(tool, "flit", "metadata", "requires-extra"),
        read_ini(root / "setup.cfg", "options.extras_require") or {},
        table(setup, "extras_require"),
    ):
        found.extras |= {str(name): _lines(lines) for name, lines in extras.items()}
    found.groups = {name: _lines(v) for name, v in table(pyproject, "dependency-groups").items()}
    found.lists += [("tests", _lines(part.get("tests_require"))) for part in (options, setup)]
    found.lists += _tool_lists(tool, read_toml(root / "hatch.toml"), read_toml(root / "tox.toml"))
    found.lists += requirement_files.in_files(root, paths)
    found.lists += requirement_files.in_tox_ini(root, paths)

    for name, packages in _poetry_tables(table(tool, "poetry"), read_toml(root / "Pipfile")):
        required, optional = poetry.requirements(packages)
        found.lists += [("optional", optional), (name, required if name else [])]
        found.runtime += [] if name else required
    stated = (
        project.get("requires-python"),
        options.get("python_requires"),
        setup.get("python_requires"),
        poetry.versions(table(tool, "poetry", "dependencies").get("python")),
    )
    found.requires_python = next((text for text in stated if text and isinstance(text, str)), "")
    found.lists = [(name, lines) for name, lines in found.lists if lines]
    return found


def _tool_lists(tool: Any, hatch: Any, tox: Any) -> Iterator[tuple[str, list[str]]]:
    yield "dev", _lines(table(tool, "uv").get("dev-dependencies"))
    yield "dev", _lines(table(tool, "rye").get("dev-dependencies"))
    for name, lines in table(tool, "pdm", "dev-dependencies").items():
        yield name, _lines(lines)
    for name, env in {**table(tool, "hatch", "envs"), **table(hatch, "envs")}.items():
        label = {"default": "dev", "hatch-test": "test"}.get(name, name)
        yield label, _environment(env, ("dependencies", "extra-dependencies"), "features")
    for config in (table(tool, "tox"), tox):
        for name, env in {"test": table(config, "env_run_base"), **table(config, "env")}.items():
            yield name, _environment(env, ("deps",), "extras")


def _environment(env: Any, keys: Sequence[str], extras_key: str) -> list[str]:
    env = table(env)
    groups = _lines(env.get("dependency_groups") or env.get("dependency-groups"))
    return [
        *(line for key in keys for line in _lines(env.get(key))),
        *(f".[{extra}]" for extra in _lines(env.get(extras_key))),
        *(f"group:{group}" for group in groups),
    ]


def _poetry_tables(tables: Any, pipfile: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each table of packages under its name, which is empty for what the code itself needs."""
    yield from (("", table(tables, "dependencies")), ("", table(pipfile, "packages")))
    yield from (("dev", table(tables, "dev-dependencies")), ("dev", table(pipfile, "dev-packages")))
    for name in table(tables, "group"):
        yield name, table(tables, "group", name, "dependencies")


def _lines(value: Any) -> list[str]:
    if isinstance(value, str):
        lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in value.splitlines())
        return list(filter(None, lines))
    if isinstance(value, dict):
        return [f"group:{value['include-group']}"] if "include-group" in value else []
    items = value if isinstance(value, list | tuple) else ()
    return [line for item in items for line in _lines(item)]
