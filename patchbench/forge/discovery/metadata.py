"""What a project's configuration files say. They are read as data, never run."""

import ast
import configparser
import email.parser
import re
import shlex
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patchbench.errors import InputError
from patchbench.syntax import parse

LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|unlicense)([-._].*)?", re.IGNORECASE)
_LINES = ("markers", "filterwarnings")
_WORDS = {"testpaths", "pythonpath", "norecursedirs", "usefixtures", "addopts", "required_plugins"}
_WORDS |= {"python_files", "python_classes", "python_functions"}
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
    info = email.parser.HeaderParser().parsestr(_text(root / "PKG-INFO"))
    pyproject = _toml(root / "pyproject.toml")
    tables = [
        {key.lower(): value for key, value in info.items()},
        pyproject.get("project", {}),
        pyproject.get("tool", {}).get("poetry", {}),
        _ini(root / "setup.cfg", "metadata") or {},
        _setup_keywords(root / "setup.py"),
    ]

    def stated(*keys: str) -> str:
        for value in (table.get(key) for table in tables for key in keys):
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
            text = " ".join(_text(path).lower().split())
            found = [(text.find(k), name) for k, name in _LICENCE_PHRASES.items() if k in text]
            return f"{min(found)[1]} (see {path.name})" if found else f"see {path.name}"
    return "not stated"


def pytest_options(root: Path) -> dict[str, Any]:
    """The ini options that pytest would use in `root`, with every list as a list."""
    tool = _toml(root / "pyproject.toml").get("tool", {}).get("pytest")
    candidates = [
        _toml(root / "pytest.toml").get("pytest"),
        _toml(root / ".pytest.toml").get("pytest"),
        _ini(root / "pytest.ini", "pytest"),
        _ini(root / ".pytest.ini", "pytest"),
        tool and tool.get("ini_options", tool),
        _ini(root / "tox.ini", "pytest"),
        _ini(root / "setup.cfg", "tool:pytest"),
    ]
    options = dict(next((table for table in candidates if table is not None), {}))
    for name, value in options.items():
        if isinstance(value, str) and name in _LINES:
            options[name] = [line.strip() for line in value.splitlines() if line.strip()]
        elif isinstance(value, str) and name in _WORDS:
            try:
                options[name] = shlex.split(value)
            except ValueError as error:
                raise InputError(f"pytest's option {name} cannot be read: {error}.") from error
    return options


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.is_file() else ""


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error


def _ini(path: Path, section: str) -> dict[str, str] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(_text(path), path.name)
    except configparser.Error as error:
        raise InputError(f"{path} cannot be read: {' '.join(str(error).split())}") from error
    return dict(parser[section]) if parser.has_section(section) else None


def _setup_keywords(path: Path) -> dict[str, Any]:
    tree = parse(_text(path))
    return {
        keyword.arg: keyword.value.value
        for call in (ast.walk(tree) if tree else ())
        if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("setup")
        for keyword in call.keywords
        if keyword.arg and isinstance(keyword.value, ast.Constant)
    }
