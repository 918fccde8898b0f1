"""What a project's configuration files say. They are read as data, never run."""

import ast
import configparser
import email.parser
import re
import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patchbench.errors import InputError
from patchbench.forge.newer_syntax import parse

LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|unlicense)([-._].*)?", re.IGNORECASE)
SETTINGS_FILES = {"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml"}
SETTINGS_FILES |= {"tox.ini", "setup.cfg"}
_LINES = ("markers", "filterwarnings")
_WORDS = {"testpaths", "pythonpath", "norecursedirs", "usefixtures", "addopts", "required_plugins"}
_WORDS |= {"python_files", "python_classes", "python_functions"}
_SCRIPT_GROUPS = (("scripts", "console_scripts"), ("gui-scripts", "gui_scripts"))
_LICENCE_PHRASES = {
    "permission is hereby granted, free of charge": "MIT",
    "apache license": "Apache-2.0",
    "mozilla public license": "MPL",
    "gnu lesser general public license": "LGPL",
    "gnu affero general public license": "AGPL",
    "gnu general public license": "GPL",
    "redistribution and use in source and binary forms": "BSD",
    "permission to use, copy, modify, and": "ISC",
}


@dataclass(frozen=True, slots=True)
class Identity:
    name: str
    version: str
    licence: str


def identify(root: Path) -> Identity:
    """The project's name, version and licence, from the first file that states each."""
    info = email.parser.HeaderParser().parsestr(text_of(root / "PKG-INFO"))
    pyproject = read_toml(root / "pyproject.toml")
    tables = [
        {key.lower(): value for key, value in info.items()},
        table(pyproject, "project"),
        table(pyproject, "tool", "poetry"),
        read_ini(root / "setup.cfg", "metadata") or {},
        {k: literal(v) for k, v in setup_arguments(root / "setup.py").items()},
    ]

    def stated(*keys: str) -> str:
        for value in (part.get(key) for part in tables for key in keys):
            value = value.get("text") if isinstance(value, dict) else value
            short = isinstance(value, str) and re.fullmatch(r"[^:\n]{1,60}", value.strip())
            if short and value != "UNKNOWN":
                return short[0]
        return ""

    licence = stated("license-expression", "license") or _licence_by_text(root)
    return Identity(stated("name") or root.name, stated("version"), licence)


def _licence_by_text(root: Path) -> str:
    for path in sorted(root.iterdir()):
        if LICENCE_FILE.fullmatch(path.name) and path.is_file():
            text = " ".join(text_of(path).lower().split())
            found = [(text.find(k), name) for k, name in _LICENCE_PHRASES.items() if k in text]
            return f"{min(found)[1]} (see {path.name})" if found else f"see {path.name}"
    return "not stated"


def pytest_options(root: Path) -> dict[str, Any]:
    """The ini options that pytest would use in `root`, with every list as a list."""
    tool = table(read_toml(root / "pyproject.toml"), "tool", "pytest") or None
    candidates = [
        read_toml(root / "pytest.toml").get("pytest"),
        read_toml(root / ".pytest.toml").get("pytest"),
        read_ini(root / "pytest.ini", "pytest"),
        read_ini(root / ".pytest.ini", "pytest"),
        tool and tool.get("ini_options", tool),
        read_ini(root / "tox.ini", "pytest"),
        read_ini(root / "setup.cfg", "tool:pytest"),
    ]
    options = dict(table(next((found for found in candidates if found is not None), {})))
    for name, value in options.items():
        if isinstance(value, str) and name in _LINES:
            options[name] = [line.strip() for line in value.splitlines() if line.strip()]
        elif isinstance(value, str) and name in _WORDS:
            try:
                options[name] = shlex.split(value)
            except ValueError as error:
                raise InputError(f"pytest's option {name} cannot be read: {error}.") from error
        elif name in (*_LINES, *_WORDS):
            options[name] = list(map(str, value if isinstance(value, list) else [value]))
    return options


def entry_points(root: Path) -> list[tuple[str, str, str]]:
    """The group, name and target of each one that is stated as data."""
    pyproject = read_toml(root / "pyproject.toml")
    project, poetry = table(pyproject, "project"), table(pyproject, "tool", "poetry")
    groups = [
        *((group, table(part, key)) for part in (project, poetry) for key, group in _SCRIPT_GROUPS),
        *table(project, "entry-points").items(),
        *table(poetry, "plugins").items(),
    ]
    found = [(group, *entry) for group, entries in groups for entry in table(entries).items()]
    listed: dict[str, Any] = read_ini(root / "setup.cfg", "options.entry_points") or {}
    listed |= table(literal(setup_arguments(root / "setup.py").get("entry_points")))
    for group, lines in listed.items():
        text = "\n".join(map(str, lines)) if isinstance(lines, list | tuple) else str(lines)
        found += [(group, a, b) for a, b in re.findall(r"(\S+?) *= *(\S+)", text)]
    return [entry for entry in found if all(isinstance(part, str) for part in entry)]


def table(value: Any, *keys: str) -> Mapping[str, Any]:
    """The table at these keys; an empty one if anything else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def literal(node: ast.expr | None) -> Any:
    try:
        return node and ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return None


def is_own_file(path: Path) -> bool:
    """Whether a file in the project's top folder is there, and is no link to one of the user's."""
    return path.is_file() and path.resolve().is_relative_to(path.parent.resolve())


def text_of(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if is_own_file(path) else ""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text_of(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error


def read_sections(path: Path) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text_of(path), path.name)
    except configparser.Error as error:
        raise InputError(f"{path} cannot be read: {' '.join(str(error).split())}") from error
    return {section: dict(parser[section]) for section in parser.sections()}


def read_ini(path: Path, section: str) -> dict[str, str] | None:
    return read_sections(path).get(section)


def setup_arguments(path: Path) -> dict[str, ast.expr]:
    """The keyword arguments of `setup()`. A variable is looked up among the file's own."""
    tree = parse(text_of(path)) or ast.Module([], [])
    variables = {ast.unparse(s.targets[0]): s.value for s in tree.body if isinstance(s, ast.Assign)}
    return {
        keyword.arg: variables.get(getattr(keyword.value, "id", ""), keyword.value)
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("setup")
        for keyword in call.keywords
        if keyword.arg
    }
